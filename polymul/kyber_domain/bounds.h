/* Asserts the bounds of transform.h and domain.h. See common/bounds.h. */
#ifndef KR_KYBER_DOMAIN_BOUNDS_H
#define KR_KYBER_DOMAIN_BOUNDS_H

#include "common/bounds.h"
#include "polymul/kyber_domain/domain.h"
#include "polymul/kyber_domain/transform.h"

#if KR_ASSERTS

#define KYBER_MAX_12_BITS ((1 << 12) - 1)

static inline bool kyber_sums_fit(const int16_t *a, const int16_t *b)
{
    bool fit = true;
    for (size_t i = 0; i < KR_N; i++)
        fit &= a[i] + b[i] == (int16_t)(a[i] + b[i]);
    return fit;
}

#define KYBER_CHECKED_TRANSFORM(name, low, high, result)                                           \
    static inline void checked_##name(int16_t *out, const int16_t *in)                             \
    {                                                                                              \
        assert(kr_between(in, KR_N, low, high));                                                   \
        kyber_##name(out, in);                                                                     \
        assert(kr_within(out, KR_N, result));                                                      \
    }

KYBER_CHECKED_TRANSFORM(forward, -KYBER_MAX_12_BITS, KYBER_MAX_12_BITS, KYBER_LAZY_BOUND)
KYBER_CHECKED_TRANSFORM(forward_noise, -KR_MAX_SMALL, KR_MAX_SMALL, KYBER_LAZY_BOUND)
KYBER_CHECKED_TRANSFORM(forward_noise_scaled, -KR_MAX_SMALL, KR_MAX_SMALL, KYBER_LAZY_BOUND)
KYBER_CHECKED_TRANSFORM(inverse, -KYBER_TIGHT_BOUND, KYBER_TIGHT_BOUND, KR_Q - 1)
KYBER_CHECKED_TRANSFORM(inverse_unscaled, -KYBER_TIGHT_BOUND, KYBER_TIGHT_BOUND, KYBER_LAZY_BOUND)
KYBER_CHECKED_TRANSFORM(inverse_standard, 0, KYBER_MAX_12_BITS, KR_Q - 1)
KYBER_CHECKED_TRANSFORM(to_standard, -KYBER_LAZY_BOUND, KYBER_LAZY_BOUND, KYBER_TIGHT_BOUND)

static inline void checked_add(int16_t *a, const int16_t *b)
{
    assert(kyber_sums_fit(a, b));
    kyber_add(a, b);
}

static inline bool is_matrix(const int16_t *matrix, unsigned rows, unsigned k)
{
    return k >= 1 && k <= KR_MAX_TERMS && kr_between(matrix, rows * k * KR_N, 0, KYBER_MAX_12_BITS);
}

static inline void checked_key_product(const struct kr_multiplier *self, int16_t *s, int16_t *e,
                                       const int16_t *matrix, unsigned k, unsigned first,
                                       unsigned end)
{
    assert(first < end && end <= k && is_matrix(matrix, end, k));
    assert(first > 0 || kr_within(s, k * KR_N, KR_MAX_SMALL));
    assert(kr_within(e + first * KR_N, (k - first) * KR_N, KR_MAX_SMALL));
    kyber_domain_of(self)->key_product(self, s, e, matrix, k, first, end);
}

static inline void checked_noise_product(const struct kr_multiplier *self, int16_t *y,
                                         const void *matrix, unsigned k, bool prepared)
{
    assert((prepared || is_matrix(matrix, k + 1, k)) && kr_within(y, k * KR_N, KR_MAX_SMALL));
    kyber_domain_of(self)->noise_product(self, y, matrix, k, prepared);
    assert(kr_within(y, (k + 1) * KR_N, KYBER_LAZY_BOUND));
}

static inline void checked_full_product(const struct kr_multiplier *self, int16_t *u,
                                        const void *row, unsigned k, bool prepared)
{
    assert((prepared || is_matrix(row, 1, k)) && kr_within(u, k * KR_N, KR_Q - 1));
    kyber_domain_of(self)->full_product(self, u, row, k, prepared);
    assert(kr_within(u, KR_N, KR_Q - 1));
}

static inline void checked_prepare(const struct kr_multiplier *self, void *out,
                                   const int16_t *entries, unsigned count, bool full)
{
    assert(kr_aligned(out, KR_ALIGNMENT) && is_matrix(entries, count, 1));
    kyber_domain_of(self)->prepare(self, out, entries, count, full);
}

static inline const struct kr_ntt_domain *checked_domain_of(const struct kr_multiplier *multiplier)
{
    static const struct kr_ntt_domain domain = {checked_key_product, checked_noise_product,
                                                checked_full_product, checked_prepare};
    (void)multiplier;
    return &domain;
}

#undef kyber_forward
#define kyber_forward checked_forward
#undef kyber_forward_noise
#define kyber_forward_noise checked_forward_noise
#undef kyber_forward_noise_scaled
#define kyber_forward_noise_scaled checked_forward_noise_scaled
#undef kyber_inverse
#define kyber_inverse checked_inverse
#undef kyber_inverse_unscaled
#define kyber_inverse_unscaled checked_inverse_unscaled
#undef kyber_inverse_standard
#define kyber_inverse_standard checked_inverse_standard
#undef kyber_to_standard
#define kyber_to_standard checked_to_standard
#define kyber_add checked_add
#define kyber_domain_of checked_domain_of

#endif
#endif
