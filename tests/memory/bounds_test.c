/* A debug build ends an operation in which a multiplier or a kernel breaks its stated bounds.
 *
 * The planted faults show that the library's own calls go through the assertions. The linker sends
 * calls of the kernels below to wrappers here, each of which can spoil its first output. */
#include "common/bounds.h"
#include "tests/memory/exchange.h"
#include "tests/memory/planted.h"

_Static_assert(KR_ASSERTS, "this test needs a debug build");

static const char *spoilt = "";
/* Beyond every bound, in 8, 16 or 32 bits, yet a kernel that adds it cannot overflow. */
static const int32_t too_large = 0x307f7f7f;

/* No wrapped kernel has more than five arguments, and all are integers or pointers. */
#define WRAP(kernel, symbol)                                                                       \
    uintptr_t __real_##symbol(void *, uintptr_t, uintptr_t, uintptr_t, uintptr_t);                 \
    uintptr_t __wrap_##symbol(void *out, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d)       \
    {                                                                                              \
        const uintptr_t result = __real_##symbol(out, a, b, c, d);                                 \
        if (strcmp(spoilt, #symbol) == 0)                                                          \
            memcpy(out, &too_large, sizeof too_large);                                             \
        return result;                                                                             \
    }
// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names
WRAPPED
#undef WRAP

static struct exchange valid[16];

static void complete_all(void)
{
    size_t i = 0;
    FOR_EACH_CHOSEN (kem) {
        EXPECT(i < KR_COUNT(valid), "too many implementations are chosen");
        complete(&valid[i], kem, 1);
        repeat_prepared(&valid[i++], kem);
    }
}

/* Key generation comes last, since its kernels call others, whose faults they would report. */
static void repeat_all(const kemrank_kem *unused)
{
    (void)unused;
    for (int operation = DECAPS; operation >= KEYGEN; operation--) {
        size_t i = 0;
        FOR_EACH_CHOSEN (kem)
            perform(kem, operation, &valid[i++]);
    }
}

static const struct kr_scheme *sound;
static int breach;

enum { LARGE_SMALL, HEAVY_SMALL, DIRTY_PADDING, MISALIGNED, NO_TERMS, LATE_JOB, BREACHES };

/* A scheme that misuses what it is given. */
static int misuse(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, const uint8_t *coins,
                  void *open)
{
    static KR_ALIGNED int16_t a[2048];
    static KR_ALIGNED uint8_t prepared[1 << 17];
    const struct kr_ring *ring = kem->multiplier->ring;
    const struct kr_product *product = kem->multiplier->small;

    a[0] = (int16_t)(ring->max_small + (breach == LARGE_SMALL));
    a[ring->n] = (int16_t)(breach == DIRTY_PADDING);
    product->prepare_rhs(prepared, a + (breach == MISALIGNED));
    if (breach == HEAVY_SMALL || breach == NO_TERMS)
        product->dot(prepared, prepared, prepared, breach == NO_TERMS ? 0 : ring->max_terms);
    kem->hash(&(struct kr_hash_job){.after = KR_AFTER(0)}, breach == LATE_JOB);
    return sound->keygen(kem, pk, sk, coins, open);
}

static void misuse_one(const kemrank_kem *kem)
{
    static struct exchange exchange;
    struct kr_scheme scheme = *kem->scheme;
    kemrank_kem faulty = *kem;
    sound = kem->scheme;
    scheme.keygen = misuse;
    faulty.scheme = &scheme;
    complete(&exchange, &faulty, 1);
}

static void expect_misuse_caught(const kemrank_kem *kem)
{
    static const char *const messages[BREACHES] = {"max_small", "max_weight", "is_padded",
                                                   "is_padded", "terms >= 1", "KR_AFTER"};
    const struct kr_ring *ring = kem->multiplier->ring;
    for (breach = 0; breach < BREACHES; breach++)
        if ((breach != DIRTY_PADDING || ring->padded > ring->n) &&
            (breach != HEAVY_SMALL || ring->max_terms * ring->max_small > ring->max_weight))
            expect_caught(misuse_one, kem, messages[breach]);
}

/* Goes around the multiplier's own assertions, to reach those of the generated routines. */
static void overfill_toom(const kemrank_kem *kem)
{
    static KR_ALIGNED int16_t a[256], prepared[1 << 14];
    a[KR_COUNT(a) - 1] = (int16_t)kem->multiplier->ring->q;
    kem->multiplier->full->prepare_lhs(prepared, a);
}

int main(int argc, char **argv)
{
    unsigned kernels = 0;
    choose(argc, argv, 1);
    complete_all();

    const struct kr_ring *ring = NULL;
    FOR_EACH_CHOSEN (kem) {
        if (!ring || kem->multiplier->ring != ring)
            expect_misuse_caught(kem);
        ring = kem->multiplier->ring;
        if (strcmp(ring->name, "kyber") == 0 && strstr(kem->id, "/toom") && kem->cpu_features)
            expect_caught(overfill_toom, kem, "at[n]");
    }
#define WRAP(kernel, symbol)                                                                       \
    spoilt = #symbol;                                                                              \
    expect_caught(repeat_all, NULL, "checked_" #kernel);                                           \
    kernels++;
    WRAPPED
    printf("%u spoilt kernels are caught\n", kernels);
    return 0;
}
