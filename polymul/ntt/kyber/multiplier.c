/* The `ntt` multiplier of Kyber's ring: the standard's own transform and base multiplication. */
#include <string.h>

#include "polymul/ntt/kyber/bounds.h"

typedef void transform(int16_t *out, const int16_t *in);

/* Transforms k polynomials in place, and caches them. */
KR_INLINE void prepare_vector(struct kyber_cache *cache, int16_t *vector, unsigned k,
                              transform *forward)
{
    for (unsigned j = 0; j < k; j++) {
        forward(vector + j * KR_N, vector + j * KR_N);
        kyber_base_cache(&cache[j], vector + j * KR_N);
    }
}

static KR_VARIABLE_FRAME void key_product(const struct kr_multiplier *self, int16_t *s, int16_t *e,
                                          const int16_t *matrix, unsigned k, unsigned first,
                                          unsigned end)
{
    struct kyber_cache cache[k];
    KR_ALIGNED int16_t product[KR_N];
    (void)self;

    for (unsigned j = 0; j < k; j++) {
        if (first == 0)
            kyber_forward_noise(s + j * KR_N, s + j * KR_N);
        kyber_base_cache(&cache[j], s + j * KR_N);
    }
    for (unsigned i = first * KR_N; i < end * KR_N; i += KR_N) {
        kyber_base_dot(product, matrix + i * k, cache, k);
        kyber_forward_noise(e + i, e + i);
        kyber_add(e + i, product);
    }
}

/* The k forward transforms absorb the scaling of the k + 1 inverse ones. */
static KR_VARIABLE_FRAME void noise_product(const struct kr_multiplier *self, int16_t *y,
                                            const void *matrix, unsigned k, bool prepared)
{
    struct kyber_cache cache[k];
    (void)self, (void)prepared;

    prepare_vector(cache, y, k, kyber_forward_noise_scaled);
    for (unsigned i = 0; i <= k * KR_N; i += KR_N) {
        kyber_base_dot(y + i, (const int16_t *)matrix + i * k, cache, k);
        kyber_inverse_unscaled(y + i, y + i);
    }
}

static KR_VARIABLE_FRAME void full_product(const struct kr_multiplier *self, int16_t *u,
                                           const void *row, unsigned k, bool prepared)
{
    struct kyber_cache cache[k];
    (void)self, (void)prepared;

    prepare_vector(cache, u, k, kyber_forward);
    kyber_base_dot(u, row, cache, k);
    kyber_inverse(u, u);
}

/* The base multiplication takes the entries just as they are. */
static void prepare_entries(const struct kr_multiplier *self, void *out, const int16_t *entries,
                            unsigned count, bool full)
{
    (void)self, (void)full;
    memcpy(out, entries, count * sizeof(int16_t[KR_N]));
}

static const struct kr_ntt_domain domain = {key_product, noise_product, full_product,
                                            prepare_entries};

/* The ordinary products, from and to the normal domain. */

static void prepare_lhs(void *lhs, const int16_t *a)
{
    kyber_forward(lhs, a);
    kyber_to_standard(lhs, lhs);
}

KR_INLINE void prepare_rhs(void *rhs, const int16_t *b, transform *forward)
{
    KR_ALIGNED int16_t values[KR_N];
    forward(values, b);
    kyber_base_cache(rhs, values);
}

static void prepare_small(void *rhs, const int16_t *b)
{
    prepare_rhs(rhs, b, kyber_forward_noise);
}

static void prepare_full(void *rhs, const int16_t *b)
{
    prepare_rhs(rhs, b, kyber_forward);
}

static void dot(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    kyber_base_dot(acc, lhs, rhs, terms);
}

static void finish(int16_t *out, void *acc)
{
    kyber_inverse(out, acc);
}

#define PRODUCT(prepare)                                                                           \
    {                                                                                              \
        .lhs_bytes = KR_N * sizeof(int16_t),                                                       \
        .rhs_bytes = sizeof(struct kyber_cache),                                                   \
        .acc_bytes = KR_N * sizeof(int16_t),                                                       \
        .prepare_lhs = prepare_lhs,                                                                \
        .prepare_rhs = (prepare),                                                                  \
        .dot = dot,                                                                                \
        .finish = finish,                                                                          \
    }

static const struct kr_product small = PRODUCT(prepare_small), full = PRODUCT(prepare_full);

const struct kr_multiplier KR_RING_NAME(ntt) = {
    .name = "ntt",
    .method = "16-bit NTT modulo 3329, 7 layers",
    .ring = &kr_this_ring,
    .small = &small,
    .full = &full,
    .ntt_domain = &domain,
    /* One polynomial, and spills */
    .stack_bytes = KR_N * sizeof(int16_t) + (KR_X86 ? 384 : 128),
};
