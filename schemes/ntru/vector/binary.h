/* Polynomials modulo (2, x^n - 1), one bit a coefficient. */
#ifndef KR_NTRU_BINARY_H
#define KR_NTRU_BINARY_H

#include "schemes/ntru/poly.h"

#define NTRU_BIT_VECTORS KR_CEIL_DIV(KR_N, 128)

/* A symmetric polynomial has a(1/x) = a(x), so its first half determines it. */
#define NTRU_HALF_BITS ((KR_N + 1) / 2)
#define NTRU_HALF_VECTORS KR_CEIL_DIV(NTRU_HALF_BITS, 128)

/* Little-endian. The bits from n on are zero. */
struct ntru_bits {
    KR_ALIGNED uint64_t words[2 * NTRU_BIT_VECTORS];
};

/* x mod n, for x < n^2. The quotient is exact because n^3 < 2^32. */
KR_INLINE unsigned mod_n(unsigned x)
{
    _Static_assert((uint64_t)KR_N * KR_N * KR_N <= UINT32_MAX, "the reciprocal is too coarse");
    return x - KR_N * (unsigned)(x * KR_CEIL_DIV((uint64_t)1 << 32, KR_N) >> 32);
}

#define ntru_to_bits KR_SET_NAME(to_bits)
#define ntru_from_bits KR_SET_NAME(from_bits)
#define ntru_multiply_bits KR_SET_NAME(multiply_bits)
#define ntru_multiply_to_symmetric KR_SET_NAME(multiply_to_symmetric)
#define ntru_conjugate_bits KR_SET_NAME(conjugate_bits)
#define ntru_mirror_bits KR_SET_NAME(mirror_bits)

/* Takes the low bit of each coefficient. */
void ntru_to_bits(struct ntru_bits *out, const struct ntru_bytes *a);
/* Out: values 0 and 1, reduced modulo Phi. */
void ntru_from_bits(struct ntru_bytes *out, const struct ntru_bits *a);
/* `out` may be an operand. */
void ntru_multiply_bits(struct ntru_bits *out, const struct ntru_bits *a,
                        const struct ntru_bits *b);
/* The same at half the cost, where the product is known to be symmetric. */
void ntru_multiply_to_symmetric(struct ntru_bits *out, const struct ntru_bits *a,
                                const struct ntru_bits *b);
/* out = a(1/x) */
void ntru_conjugate_bits(struct ntru_bits *out, const struct ntru_bits *a);
/* Completes a symmetric polynomial from its first half. */
void ntru_mirror_bits(struct ntru_bits *a);

#endif
