/* AArch64's callee-saved registers come back from every function that holds assembly: each step of
 * each multiplier, NTRU's byte products, the permutations, and the harness's kernels.
 *
 * Each is called directly, since a caller that saves a register would hide its loss.
 * test_assembly.py reads the assembly itself, and also rules out x18. */
#include <string.h>

#include "common/cpu.h"
#include "common/kernel.h"
#include "schemes/kem.h"
#include "tests/support/check.h"

static const char *const names[] = {"x29", "sp",  "x19", "x20", "x21", "x22", "x23",
                                    "x24", "x25", "x26", "x27", "x28", "d8",  "d9",
                                    "d10", "d11", "d12", "d13", "d14", "d15"};

typedef void function(void);

uint64_t watched_before[KR_COUNT(names)], watched_after[KR_COUNT(names)];
void call_watched(function *called, const uintptr_t arguments[5]);
function spoil_x19, spoil_x28, spoil_x29, spoil_sp, spoil_d8, spoil_d15;

static uint64_t seed = 1;
static unsigned calls;

/* Zeros suit every operand. */
static KR_ALIGNED uint8_t zeros[1 << 17], lhs[sizeof zeros], rhs[sizeof zeros], out[sizeof zeros];

/* The first register that the call changes, or "". */
static const char *changed_by(function *called, const uintptr_t arguments[5])
{
    test_fill(&seed, watched_before, sizeof watched_before);
    call_watched(called, arguments);
    for (size_t i = 0; i < KR_COUNT(names); i++)
        if (watched_before[i] != watched_after[i])
            return names[i];
    return "";
}

static void watch(const char *owner, const char *name, function *called,
                  const uintptr_t arguments[5])
{
    const char *changed = changed_by(called, arguments);
    EXPECT(!*changed, "%s: %s changes %s", owner, name, changed);
    calls++;
}

#define WATCH(owner, called, ...)                                                                  \
    watch(owner, #called, (function *)(called), (const uintptr_t[5]){__VA_ARGS__})
#define AT(pointer) ((uintptr_t)(pointer))

static bool can_run(unsigned features)
{
    return !(features & ~kr_cpu_features());
}

static void watch_product(const kemrank_kem *kem, const struct kr_product *product)
{
    const unsigned max_terms = kem->multiplier->ring->max_terms;
    EXPECT(max_terms * (product->lhs_bytes + product->rhs_bytes + product->acc_bytes) <= sizeof out,
           "%s is too large for this test", kem->id);
    for (unsigned terms = 1; terms <= max_terms; terms++) {
        WATCH(kem->id, product->prepare_lhs, AT(lhs + (terms - 1) * product->lhs_bytes), AT(zeros));
        WATCH(kem->id, product->prepare_rhs, AT(rhs + (terms - 1) * product->rhs_bytes), AT(zeros));
        WATCH(kem->id, product->dot, AT(out), AT(lhs), AT(rhs), terms);
        WATCH(kem->id, product->finish, AT(out + product->acc_bytes), AT(out));
    }
}

static void watch_multipliers(void)
{
    for (const kemrank_kem *kem = kr_implementations; kem->id; kem++) {
        const struct kr_multiplier *m = kem->multiplier;
        const kemrank_kem *first = kr_implementations;
        while (first->multiplier != m)
            first++;
        if (first != kem || !(kem->cpu_features & KR_CPU_NEON) || !can_run(kem->cpu_features))
            continue;
        watch_product(kem, m->small);
        if (m->full && m->full != m->small)
            watch_product(kem, m->full);
    }
}

static void watch_kernels(void)
{
    static uint8_t random[KR_KERNEL_RANDOM_BYTES];
    test_fill(&seed, random, sizeof random);
    for (const struct kr_kernel_list *list = kr_kernel_lists; list->kernels; list++) {
        if (!(list->cpu_features & KR_CPU_NEON) || !can_run(list->cpu_features))
            continue;
        for (const struct kr_kernel *kernel = list->kernels; kernel->name; kernel++) {
            EXPECT(kernel->work_bytes <= sizeof out, "%s is too large for this test", kernel->name);
            kernel->setup(out, random);
            watch(list->scope, kernel->name, (function *)kernel->run, (uintptr_t[5]){AT(out)});
        }
    }
}

#define DECLARED(owner, name, ...)                                                                 \
    do {                                                                                           \
        extern function name;                                                                      \
        WATCH(owner, name, __VA_ARGS__);                                                           \
    } while (0)

/* Meson lists these, as ROWS. */
#define ROW(ring, backend, features)                                                               \
    if (can_run(features)) {                                                                       \
        for (uintptr_t bits = 1; bits <= 7; bits++)                                                \
            DECLARED(#ring, kr_##ring##_##backend##_multiply_bytes, AT(out), AT(zeros), AT(zeros), \
                     bits);                                                                        \
        DECLARED(#ring, kr_##ring##_##backend##_multiply_trits, AT(out), AT(zeros), AT(zeros), 1); \
    }
#define KECCAK(backend, features, name)                                                            \
    if (can_run(features))                                                                         \
        DECLARED("keccak", kr_common_##backend##_keccak_##name, ARGUMENTS_##name);
#define ARGUMENTS_x1 AT(out), AT(zeros), AT(lhs), 2 * (uintptr_t)KR_SHAKE256_RATE, KR_SHAKE256_RATE
#define ARGUMENTS_short AT(zeros), AT(out), 2 * KR_SHAKE256_RATE - 8, KR_SHAKE256_RATE
#define ARGUMENTS_x2 AT(out)
#define ARGUMENTS_x3 AT(out)
#define ARGUMENTS_staggered AT(out), AT(lhs), 1

#define EXPECT_CAUGHT(name)                                                                        \
    EXPECT(strcmp(changed_by(spoil_##name, (uintptr_t[5]){0}), #name) == 0,                        \
           "a planted change of " #name " passes")

int main(void)
{
    EXPECT_CAUGHT(x19);
    EXPECT_CAUGHT(x28);
    EXPECT_CAUGHT(x29);
    EXPECT_CAUGHT(sp);
    EXPECT_CAUGHT(d8);
    EXPECT_CAUGHT(d15);

    watch_multipliers();
    watch_kernels();
    ROWS;
    EXPECT(calls > 0, "nothing was called");
    printf("%u calls keep the callee-saved registers\n", calls);
    return 0;
}
