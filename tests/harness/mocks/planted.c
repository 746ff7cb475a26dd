/* The library's tables, with wrappers that charge the imaginary processor and plant one fault.
 *
 *   MOCK_VICTIM  an implementation's id.
 *   MOCK_FAULT   one of the names below, for the victim and for the kernel mock/tuned:first */
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "common/kernel.h"
#include "tests/harness/mocks/mock.h"

#define kr_implementations real_implementations
#include "schemes/table.c" /* NOLINT(bugprone-suspicious-include): to wrap it under a new name */
#undef kr_implementations

#define COUNT KR_COUNT(real_implementations)
#define KERNEL_BYTES 64

enum { KEYGEN_PRICE = 1000, ENCAPS_PRICE = 2000, DECAPS_PRICE = 3000, KERNEL_PRICE = 40 };

struct kemrank_kem kr_implementations[COUNT];
static struct kr_scheme schemes[COUNT];
static const kemrank_kem *victim;

static bool planted(const char *fault)
{
    return mock_is("FAULT", fault);
}

static const struct kr_scheme *real(const kemrank_kem *kem)
{
    return real_implementations[kem->scheme - schemes].scheme;
}

static bool is_victim(const kemrank_kem *kem)
{
    return victim && kem->id == victim->id;
}

/* What may befall the processor or the process during a call. */
static void mishap(void)
{
    static unsigned calls;
    mock_processor.unscheduled += planted("multiplexing");
    mock_processor.efficiency_cycles += planted("efficiency-core");
    mock_processor.core += planted("migration");
    mock_processor.fails_next_read = planted("failed-read");
    if (planted("wrap-around"))
        mock_processor.cycles = 0;
    if (planted("stall")) /* The next read gives what the last one did. */
        mock_processor.cycles -= ENCAPS_PRICE + MOCK_READ_CYCLES;
    if (planted("outliers") && ++calls % 8 == 0)
        mock_processor.cycles += 1000000;
    if (planted("crash"))
        raise(SIGSEGV);
    if (planted("illegal-instruction"))
        raise(SIGILL);
    if (planted("hang")) {
        if (alarm(0)) /* Hastens the watchdog, if there is one. */
            alarm(1);
        for (;;)
            pause();
    }
}

__attribute__((noinline)) static void use_stack(void)
{
    volatile uint8_t deep[200000];
    deep[0] = 0;
    (void)deep[0];
}

static int keygen(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, const uint8_t *coins,
                  void *open)
{
    mock_processor.cycles += KEYGEN_PRICE;
    if (planted("log-coins"))
        mock_log("%s %02x%02x%02x%02x", kem->id, coins[0], coins[1], coins[2], coins[3]);
    return real(kem)->keygen(kem, pk, sk, coins, open);
}

static int encaps(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                  const uint8_t *coins, void *open)
{
    static unsigned calls;
    mock_processor.cycles += ENCAPS_PRICE;
    const int status = real(kem)->encaps(kem, ct, ss, pk, coins, open);
    if (!is_victim(kem))
        return status;
    mishap();
    if (planted("deep-stack"))
        use_stack();
    if (planted("wrong-ct") || (planted("wrong-late") && ++calls == 50))
        ct[0] ^= 1;
    if (planted("overflow"))
        ct[kem->scheme->ct_bytes] ^= 1;
    if (planted("changed-input"))
        *(uint8_t *)pk ^= 1;
    if (planted("not-zeroed") && status)
        ss[0] = 1;
    return planted("no-key-check") ? 0 : planted("error") ? 2 : status;
}

static int decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                  void *open)
{
    mock_processor.cycles += DECAPS_PRICE;
    const int status = real(kem)->decaps(kem, ss, ct, sk, open);
    const size_t last = kem->scheme->ct_bytes - 1;
    if (is_victim(kem) && planted("wrong-rejection") && (ct[0] & ct[1] & ct[last]) == 0xff)
        ss[0] ^= 1;
    return status;
}

static int decaps_prepared(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const void *key,
                           void *open)
{
    const int status = real(kem)->prepared->decaps(kem, ss, ct, key, open);
    const size_t last = kem->scheme->ct_bytes - 1;
    if (planted("prepared-rejection") && (ct[0] & ct[1] & ct[last]) == 0xff)
        ss[0] ^= 1;
    if (planted("prepared-changed"))
        ((uint8_t *)key)[0] ^= 1;
    return status;
}

static int prepare_pk(const kemrank_kem *kem, void *key, const uint8_t *pk, void *open)
{
    const int status = real(kem)->prepared->prepare_pk(kem, key, pk, open);
    if (planted("prepared-overflow"))
        ((uint8_t *)key)[real(kem)->prepared->pk_bytes(kem)] ^= 1;
    return planted("prepared-unchecked") ? 0 : status;
}

static void wrap_prepared(struct kr_scheme *scheme)
{
    static struct kr_prepared_forms forms;
    forms = *scheme->prepared;
    forms.prepare_pk = prepare_pk;
    forms.decaps = decaps_prepared;
    scheme->prepared = &forms;
}

static void hash(const struct kr_hash_job *jobs, size_t count)
{
    mock_processor.cycles += planted("dear-hash") ? 1000000000 : 0;
    victim->hash(jobs, count);
}

static void finish(const struct kr_product *product, int16_t *out, void *acc)
{
    product->finish(out, acc);
    mock_processor.cycles += planted("dear-product") ? 1000000000 : 0;
    if (planted("wrong-product"))
        out[victim->multiplier->ring->n - 1]++;
}

static void finish_small(int16_t *out, void *acc)
{
    finish(victim->multiplier->small, out, acc);
}

static void finish_full(int16_t *out, void *acc)
{
    finish(victim->multiplier->full, out, acc);
}

static void setup(void *work, const uint8_t *random)
{
    memcpy(work, random, KERNEL_BYTES);
}

static size_t result(uint8_t *out, const void *work)
{
    memcpy(out, work, KERNEL_BYTES);
    return KERNEL_BYTES;
}

static void run_sound(void *work)
{
    mock_processor.cycles += KERNEL_PRICE;
    ++*(uint8_t *)work;
}

static void run_faulty(void *work)
{
    static uint8_t calls;
    uint8_t *bytes = work;
    run_sound(work);
    mishap();
    bytes[KERNEL_BYTES - 1] += planted("wrong-kernel");
    bytes[1] += planted("unrepeatable") ? calls++ : 0;
    if (planted("overflow"))
        bytes[KERNEL_BYTES] ^= 1;
}

static const struct kr_kernel reference[] = {
    {"first", NULL, KERNEL_BYTES, setup, run_sound, result},
    {"second", NULL, KERNEL_BYTES, setup, run_sound, result},
    {.name = NULL},
};
static const struct kr_kernel tuned[] = {
    {"first", NULL, KERNEL_BYTES, setup, run_faulty, result},
    {"second", NULL, KERNEL_BYTES, setup, run_sound, result},
    {"orphan", NULL, KERNEL_BYTES, setup, run_sound, result},
    {.name = NULL},
};
const struct kr_kernel_list kr_kernel_lists[] = {
    {"mock", "ref", "", 0, reference, reference},
    {"mock", "tuned", "", 0, tuned, reference},
    {.kernels = NULL},
};

static void wrap_parts(struct kemrank_kem *kem)
{
    static struct kr_multiplier multiplier;
    static struct kr_product small, full;
    multiplier = *kem->multiplier;
    small = *multiplier.small;
    small.finish = finish_small;
    multiplier.small = &small;
    if (multiplier.full) {
        full = *multiplier.full;
        full.finish = finish_full;
        multiplier.full = &full;
    }
    kem->multiplier = &multiplier;
    kem->hash = hash;
}

__attribute__((constructor)) static void wrap_library(void)
{
    for (size_t i = 0; real_implementations[i].id; i++) {
        struct kemrank_kem *kem = &kr_implementations[i];
        *kem = real_implementations[i];
        schemes[i] = *kem->scheme;
        schemes[i].keygen = keygen;
        schemes[i].encaps = encaps;
        schemes[i].decaps = decaps;
        kem->scheme = &schemes[i];
        if (mock_is("VICTIM", kem->id)) {
            victim = &real_implementations[i];
            wrap_parts(kem);
            wrap_prepared(&schemes[i]);
        }
    }
}
