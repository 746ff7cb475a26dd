/* A scheme hashes and multiplies only through its kemrank_kem, so a copy of that with timing
 * proxies splits an operation's time without any change to the scheme. */
#include "harness/timing/profile.h"
#include "harness/workloads/backend.h"
#include "harness/workloads/workload.h"
#include "harness/workloads/workload_kinds.h"

/* The proxies' signatures leave no room for a context. */
static struct {
    const kemrank_kem *kem;
    const struct kr_ntt_domain *domain;
    kr_hash_runner *shake;
    const struct kr_stopwatch *stopwatch;
    double *parts;
    uint64_t last;
    bool went_back;
} real;

volatile sig_atomic_t kr_in_scheme;

/* Gives `part` the count since the last read. */
static void charge(enum kr_part part)
{
    const uint64_t now = real.stopwatch->read(real.stopwatch->counter);
    real.parts[part] += (double)(now - real.last) - real.stopwatch->read_cost;
    real.went_back |= now < real.last;
    real.last = now;
}

#define TIMED(part, call)                                                                          \
    (kr_in_scheme = 0, charge(KR_PART_REST), (call), charge(part), kr_in_scheme = 1)
#define MULTIPLYING(call) TIMED(KR_PART_MULTIPLYING, call)

static void hash(const struct kr_hash_job *jobs, size_t count)
{
    TIMED(KR_PART_HASHING, real.kem->hash(jobs, count));
}

static void shake(const struct kr_hash_job *jobs, size_t count)
{
    TIMED(KR_PART_HASHING, real.shake(jobs, count));
}

#define PRODUCT_PROXY(which)                                                                       \
    static void which##_lhs(void *lhs, const int16_t *a)                                           \
    {                                                                                              \
        MULTIPLYING(real.kem->multiplier->which->prepare_lhs(lhs, a));                             \
    }                                                                                              \
    static void which##_rhs(void *rhs, const int16_t *b)                                           \
    {                                                                                              \
        MULTIPLYING(real.kem->multiplier->which->prepare_rhs(rhs, b));                             \
    }                                                                                              \
    static void which##_dot(void *acc, const void *lhs, const void *rhs, unsigned terms)           \
    {                                                                                              \
        MULTIPLYING(real.kem->multiplier->which->dot(acc, lhs, rhs, terms));                       \
    }                                                                                              \
    static void which##_finish(int16_t *out, void *acc)                                            \
    {                                                                                              \
        MULTIPLYING(real.kem->multiplier->which->finish(out, acc));                                \
    }                                                                                              \
    static const struct kr_product *which##_proxy(const struct kr_product *product)                \
    {                                                                                              \
        static struct kr_product proxy;                                                            \
        if (!product)                                                                              \
            return NULL;                                                                           \
        proxy = *product;                                                                          \
        proxy.prepare_lhs = which##_lhs;                                                           \
        proxy.prepare_rhs = which##_rhs;                                                           \
        proxy.dot = which##_dot;                                                                   \
        proxy.finish = which##_finish;                                                             \
        return &proxy;                                                                             \
    }
PRODUCT_PROXY(small)
PRODUCT_PROXY(full)

/* These hand on the real multiplier, so the adapter's transforms count once, as multiplying. */
static void key_product(const struct kr_multiplier *proxy, int16_t *s, int16_t *e,
                        const int16_t *matrix, unsigned k, unsigned first, unsigned end)
{
    (void)proxy;
    MULTIPLYING(real.domain->key_product(real.kem->multiplier, s, e, matrix, k, first, end));
}

static void noise_product(const struct kr_multiplier *proxy, int16_t *y, const void *matrix,
                          unsigned k, bool prepared)
{
    (void)proxy;
    MULTIPLYING(real.domain->noise_product(real.kem->multiplier, y, matrix, k, prepared));
}

static void full_product(const struct kr_multiplier *proxy, int16_t *u, const void *row, unsigned k,
                         bool prepared)
{
    (void)proxy;
    MULTIPLYING(real.domain->full_product(real.kem->multiplier, u, row, k, prepared));
}

static void prepare(const struct kr_multiplier *proxy, void *out, const int16_t *entries,
                    unsigned count, bool full)
{
    (void)proxy;
    MULTIPLYING(real.domain->prepare(real.kem->multiplier, out, entries, count, full));
}

static const struct kr_ntt_domain domain_proxy = {key_product, noise_product, full_product,
                                                  prepare};

int kr_time_parts(double parts[KR_PARTS], void *memory, const struct kr_stopwatch *stopwatch)
{
    struct kr_workload workload = *(struct kr_workload *)memory;
    real.kem = workload.task.kem;
    real.domain = kr_ntt_domain_of(real.kem);
    real.stopwatch = stopwatch;
    real.parts = parts;
    real.went_back = false;

    struct kr_multiplier multiplier = *real.kem->multiplier;
    multiplier.small = small_proxy(multiplier.small);
    multiplier.full = full_proxy(multiplier.full);
    multiplier.ntt_domain = real.domain ? &domain_proxy : NULL;
    kemrank_kem kem = *real.kem;
    kem.multiplier = &multiplier;
    kem.hash = hash;
    workload.task.kem = &kem;
    real.shake = workload.shake;
    workload.shake = workload.shake ? shake : NULL;

    for (int part = 0; part < KR_PARTS; part++)
        parts[part] = 0;
    real.last = stopwatch->read(stopwatch->counter);
    kr_in_scheme = 1;
    const int failed = kr_workload_run(&workload);
    kr_in_scheme = 0;
    charge(KR_PART_REST);
    return failed || real.went_back;
}
