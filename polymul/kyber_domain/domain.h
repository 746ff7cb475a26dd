/* Kyber's products, whose matrix is defined in the FIPS 203 NTT domain.
 *
 * Vectors and matrices are consecutive polynomials, aligned to 16 bytes. A matrix goes row by row,
 * has k <= KR_MAX_TERMS columns, and holds NTT values in [0, 2^12) in the standard's order. Noise
 * is a small operand of the ring. Everything runs in constant time. */
#ifndef KR_KYBER_DOMAIN_H
#define KR_KYBER_DOMAIN_H

#include "polymul/ring.h"

struct kr_ntt_domain {
    /* Key generation. In: k polynomials of noise in each of s and e.
     * Out: s = NTT(s) and e = matrix∘NTT(s) + NTT(e), both in transform.h's private order.
     * A call takes the rows from `first` up to `end`. Successive calls take all k in order, and
     * leave s in a form of their own until the last. */
    void (*key_product)(const struct kr_multiplier *self, int16_t *s, int16_t *e,
                        const int16_t *matrix, unsigned k, unsigned first, unsigned end);
    /* Encryption. In: k polynomials of noise in y, which has room for k + 1.
     * Out: y = InvNTT(matrix∘NTT(y)) for k + 1 rows, with |y[i]| <= KYBER_LAZY_BOUND. */
    void (*noise_product)(const struct kr_multiplier *self, int16_t *y, const void *matrix,
                          unsigned k, bool prepared);
    /* Decryption. In: k polynomials in u, with |u[i]| < q.
     * Out: the first is InvNTT(row∘NTT(u)), with |u[i]| < q, and the others are destroyed. */
    void (*full_product)(const struct kr_multiplier *self, int16_t *u, const void *row, unsigned k,
                         bool prepared);
    /* Makes the `prepared` form of a matrix for noise_product, or if `full` of a row for
     * full_product. Each entry takes the `lhs_bytes` of the small or the full product. */
    void (*prepare)(const struct kr_multiplier *self, void *out, const int16_t *entries,
                    unsigned count, bool full);
};

/* Leaves the NTT domain, and multiplies with the `small` and `full` products of `self`. */
#define kyber_adapter KR_RING_NAME(adapter)
extern const struct kr_ntt_domain kyber_adapter;

static inline const struct kr_ntt_domain *kyber_domain_of(const struct kr_multiplier *multiplier)
{
    return multiplier->ntt_domain ? multiplier->ntt_domain : &kyber_adapter;
}

#ifdef KR_N /* The harness includes this without a ring. */
/* The stack that these products take. Direct ones hold k prepared operands beside what their
 * multiplier declares, and the others the buffers of adapter.c. */
static inline size_t kyber_domain_stack(const struct kr_multiplier *multiplier, unsigned k)
{
    const struct kr_product *small = multiplier->small, *full = multiplier->full;
    if (multiplier->ntt_domain)
        return k * small->rhs_bytes + multiplier->stack_bytes;
    const size_t polynomial = KR_N * sizeof(int16_t), transform = 2 * polynomial, frames = 512;
    return frames + (KR_MAX_TERMS + 1) * polynomial +
           kr_larger(kr_product_bytes(small, k), kr_product_bytes(full, k)) +
           kr_larger(multiplier->stack_bytes, transform);
}
#endif

#endif
