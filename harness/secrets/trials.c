#include "harness/secrets/trials.h"

#include <string.h>

#include "common/cpu.h"
#include "harness/secrets/subject.h"

#define STACK_BYTES ((size_t)512 << 10)
#define PAINT 0x5a

static const kemrank_kem *kem;
static enum kr_operation operation;
static unsigned trial;
static int status;
static struct kr_buffers b, kept[2]; /* the outputs of trials 0 and 1 */
static KR_ALIGNED uint8_t prepared[KR_PREPARED_ROOM];

/* Every trial gets the same public bytes. */
void kr_make_public(uint8_t *memory, size_t bytes)
{
    kr_fill(memory, bytes, 0xffff);
}

bool kr_trials_open(const char *id)
{
    kem = kr_subject_open(id);
    return kem != NULL;
}

/* The plain operation that has the same inputs. */
static enum kr_operation plain(enum kr_operation which)
{
    if (which == KR_ENCAPS_PREPARED)
        return KR_ENCAPS;
    return which > KR_DECAPS ? KR_DECAPS : which;
}

/* Random bytes, apart from the two extremes. */
static void vary(uint8_t *secret, size_t bytes, unsigned number)
{
    if (number == 2 || number == 3)
        memset(secret, number == 2 ? 0 : 0xff, bytes);
    else
        kr_fill(secret, bytes, number << 2 | plain(operation));
}

enum { VALID, FIRST_BIT, OTHER_KEY, OTHER_MESSAGE, LAST_BIT, MALFORMED_KEY };

KR_NOINLINE void kr_trials_load(enum kr_operation next, unsigned number)
{
    const struct kr_scheme *scheme = kem->scheme;
    operation = next;
    if (operation == KR_PREPARE_SK && number > 0) /* the trials that differ in their keys */
        number = number == 1 ? OTHER_KEY : number - 2 + MALFORMED_KEY;
    trial = number;
    if (operation == KR_KEYGEN) {
        vary(b.coins, scheme->keygen_coin_bytes, number);
    } else if (plain(operation) == KR_ENCAPS) {
        vary(b.coins, scheme->encaps_coin_bytes, number);
        memcpy(b.pk, kept[0].pk, scheme->pk_bytes);
    } else {
        memcpy(b.sk, kept[number == OTHER_KEY].sk, scheme->sk_bytes);
        memcpy(b.ct, kept[number == OTHER_MESSAGE].ct, scheme->ct_bytes);
        b.ct[0] ^= number == FIRST_BIT;
        b.ct[scheme->ct_bytes - 1] ^= (uint8_t)((number == LAST_BIT) << 7);
        if (number >= MALFORMED_KEY)
            vary(b.sk, scheme->sk_bytes, number - MALFORMED_KEY + 2);
        const struct kr_span known = kr_public_part_of_secret_key(kem);
        memcpy(b.sk + known.start, kept[0].sk + known.start, known.bytes);
    }
    /* If this fails, so does the trial. */
    if (operation == KR_ENCAPS_PREPARED)
        kemrank_prepare_public_key(kem, prepared, b.pk);
    if (operation == KR_DECAPS_PREPARED)
        kemrank_prepare_secret_key(kem, prepared, b.sk);
}

KR_NOINLINE void kr_trials_run(void)
{
    if (operation == KR_KEYGEN)
        status = kemrank_keygen_derand(kem, b.pk, b.sk, b.coins);
    else if (operation == KR_ENCAPS)
        status = kemrank_encaps_derand(kem, b.ct, b.ss, b.pk, b.coins);
    else if (operation == KR_DECAPS)
        status = kemrank_decaps(kem, b.ss, b.ct, b.sk);
    else if (operation == KR_PREPARE_SK)
        status = kemrank_prepare_secret_key(kem, prepared, b.sk);
    else if (operation == KR_ENCAPS_PREPARED)
        status = kemrank_encaps_prepared_derand(kem, b.ct, b.ss, prepared, b.coins);
    else
        status = kemrank_decaps_prepared(kem, b.ss, b.ct, prepared);
}

KR_NOINLINE bool kr_trials_finish(void)
{
    if (operation == KR_PREPARE_SK)
        return !status;
    if (operation == KR_ENCAPS_PREPARED)
        return !status && (trial >= KR_COUNT(kept) || !memcmp(b.ss, kept[trial].ss, sizeof b.ss));
    if (plain(operation) == KR_DECAPS) {
        const bool accepted = !memcmp(b.ss, kept[trial == OTHER_MESSAGE].ss, sizeof b.ss);
        return !status && accepted == (trial == VALID || trial == OTHER_MESSAGE);
    }
    if (trial < KR_COUNT(kept) && operation == KR_KEYGEN) {
        memcpy(kept[trial].pk, b.pk, kem->scheme->pk_bytes);
        memcpy(kept[trial].sk, b.sk, kem->scheme->sk_bytes);
    } else if (trial < KR_COUNT(kept)) {
        memcpy(kept[trial].ct, b.ct, kem->scheme->ct_bytes);
        memcpy(kept[trial].ss, b.ss, sizeof b.ss);
    }
    return !status && (operation != KR_KEYGEN || kr_seed_was_published(b.pk));
}

/* Copies out the dead stack below the caller, and paints it. */
static KR_NOINLINE void sweep(uint8_t *copy)
{
    uint8_t dead[STACK_BYTES];
    __asm__ volatile("" : "=m"(dead));
    memcpy(copy, dead, sizeof dead);
    memset(dead, PAINT, sizeof dead);
    __asm__ volatile("" : : "m"(dead));
}

/* Any later function may push the general registers that a call need not preserve. This does. */
KR_INLINE void push_scratch_registers(void)
{
#if defined(__x86_64__)
    __asm__ volatile(".irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n"
                     "push %\\r\n"
                     ".endr\n"
                     "add $72, %rsp");
#elif defined(__aarch64__)
    __asm__ volatile(".irp r, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17\n"
                     "str x\\r, [sp, #-16]!\n"
                     ".endr\n"
                     "add sp, sp, #288");
#endif
}

/* Keeps the operation clear of the saved registers at the top of sweep's frame. */
static KR_NOINLINE void run_lower(void)
{
    uint8_t gap[256];
    __asm__ volatile("" : : "r"(gap) : "memory");
    kr_trials_run();
    push_scratch_registers();
    __asm__ volatile("" : : "r"(gap) : "memory");
}

static size_t residue_on_this_path(enum kr_operation next)
{
    static uint8_t stacks[2][STACK_BYTES];
    /* The library saves its caller's registers, so none of them may tell the runs apart. That is
     * why this is volatile, and why nothing that the loop calls is inlined. */
    static volatile unsigned run;
    for (run = 0; run < 2; run++) {
        /* Another key makes every value of decapsulation differ. */
        kr_trials_load(next,
                       next == KR_DECAPS || next == KR_DECAPS_PREPARED ? run * OTHER_KEY : run);
        sweep(stacks[run]);
        run_lower();
        sweep(stacks[run]);
        kr_trials_finish();
    }
    if (memcmp(stacks[0], stacks[1], STACK_BYTES) == 0)
        return 0;
    size_t first = 0, last = STACK_BYTES - 1;
    while (stacks[0][first] == stacks[1][first])
        first++;
    while (stacks[0][last] == stacks[1][last])
        last--;
    return last - first + 1;
}

size_t kr_trials_residue(enum kr_operation next)
{
    size_t most = 0;
    for (unsigned path = 0; kr_cpu_choose_path(path); path++) {
        const size_t bytes = residue_on_this_path(next);
        most = bytes > most ? bytes : most;
    }
    return most;
}

/* Copies of the subject's tables. */
static struct kr_scheme scheme_copy;
static struct kr_prepared_forms forms_copy;

/* Makes those afresh, and finds where they declare the operation's memory. */
static kr_memory_needs **needs_of(enum kr_operation which)
{
    static kr_memory_needs **const needs[] = {
        &scheme_copy.keygen_memory,    &scheme_copy.encaps_memory, &scheme_copy.decaps_memory,
        &forms_copy.prepare_sk_memory, &forms_copy.encaps_memory,  &forms_copy.decaps_memory};
    scheme_copy = *kem->scheme;
    forms_copy = *kr_prepared_forms_of(kem);
    scheme_copy.prepared = &forms_copy;
    return needs[which];
}

size_t kr_trials_declared(enum kr_operation which)
{
    return (*needs_of(which))(kem).stack_bytes;
}

static kr_memory_needs *own_needs;
static size_t tried_bytes;

static struct kr_memory tried_needs(const kemrank_kem *checked)
{
    return (struct kr_memory){own_needs(checked).open_bytes, tried_bytes};
}

size_t kr_trials_needed(enum kr_operation next)
{
    static kemrank_kem variant;
    const kemrank_kem *own = kem;
    kr_memory_needs **needs = needs_of(next);
    own_needs = *needs;
    *needs = tried_needs;
    variant = *own;
    variant.scheme = &scheme_copy;
    kem = &variant;

    size_t too_few = 0;
    for (size_t step = STACK_BYTES / 4; step >= KR_ALIGNMENT; step /= 2) {
        tried_bytes = too_few + step;
        too_few += kr_trials_residue(next) ? step : 0;
    }
    tried_bytes = too_few + KR_ALIGNMENT;
    const size_t needed = kr_trials_residue(next) ? 0 : tried_bytes;
    kem = own;
    return needed;
}
