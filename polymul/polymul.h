/* The multiplier interface.
 *
 * A multiplier is a constant table for one ring and one back end. A product has four steps, so that
 * a caller can reuse prepared operands and pay for one `finish` per dot product. All steps run in
 * constant time, and need no memory beyond their arguments and the stack.
 *
 * Polynomials are arrays of `ring->padded` coefficients, constant term first, aligned to 16 bytes.
 * Coefficients from n on are zero, in operands and in results.
 *
 *                q a power of two             q odd
 *   full operand any values, taken modulo q   |a[i]| < q
 *   result       right modulo q; the higher   |c[i]| < q
 *                bits are arbitrary
 *
 * A small operand holds true signed values within the ring's `max_small`. */
#ifndef KR_POLYMUL_H
#define KR_POLYMUL_H

#include "common/stack.h"

/* Polynomials modulo q and one of degree n, and the products that its schemes need. */
struct kr_ring {
    const char *name;
    unsigned n, padded, q;
    int wrap;            /* x^n, if that is 1 or -1, and otherwise 0 */
    unsigned max_terms;  /* the longest dot product */
    unsigned max_small;  /* the largest |coefficient| of a small operand; 0 if there is none */
    unsigned max_weight; /* the largest (terms × largest |coefficient|) of small operands */
    bool needs_full;     /* whether schemes multiply two full operands */
    struct {
        unsigned exponent;
        int sign;
    } tail[2]; /* x^n is the sum of sign * x^exponent; a sign may be 0 */
};

/* One way to compute a dot product. Prepared operands and accumulators have private layouts, and
 * are KR_ALIGNED. Their sizes are multiples of KR_ALIGNMENT, so arrays of them are contiguous. */
struct kr_product {
    size_t lhs_bytes, rhs_bytes, acc_bytes;
    /* The full operand. */
    void (*prepare_lhs)(void *lhs, const int16_t *a);
    /* The small operand, if there is one. Schemes reuse this side, so costly work belongs here. */
    void (*prepare_rhs)(void *rhs, const int16_t *b);
    /* acc = lhs[0]*rhs[0] + ... over 1 <= terms <= max_terms consecutive prepared operands. */
    void (*dot)(void *acc, const void *lhs, const void *rhs, unsigned terms);
    /* Writes the result, and may destroy acc. */
    void (*finish)(int16_t *out, void *acc);
};

/* The prepared operands and the accumulator of one dot product. */
KR_INLINE size_t kr_product_bytes(const struct kr_product *product, size_t terms)
{
    return terms * (product->lhs_bytes + product->rhs_bytes) + product->acc_bytes;
}

struct kr_ntt_domain;

struct kr_multiplier {
    const char *name;   /* as in an id */
    const char *method; /* for people, such as "T4.K2.K2.S16" */
    const struct kr_ring *ring;
    const struct kr_product *small; /* full by small */
    const struct kr_product *full;  /* full by full; may be NULL unless the ring needs it */
    /* Kyber's ring only: direct products of data in the FIPS 203 NTT domain. A multiplier that
     * leaves this NULL is reached through the adapter in kyber_domain/. */
    const struct kr_ntt_domain *ntt_domain;
    /* The most stack that one step takes for buffers and large spills. See common/stack.h. */
    size_t stack_bytes;
    /* Whether a dot product of one term may take its `lhs` as `acc` too, and so destroy it. */
    bool dots_in_place;
};

/* Declares stack space for `count` prepared operands or accumulators of `bytes` each. Mark the
 * function KR_VARIABLE_FRAME. */
#define KR_SCRATCH(name, bytes, count) KR_ALIGNED uint8_t name[kr_variable_bytes((bytes) * (count))]

#endif
