/* The portable arithmetic of this ring, its schoolbook product and its chain. */
#ifndef KR_TOOM_REF_CHAIN_H
#define KR_TOOM_REF_CHAIN_H

#include <string.h>

#include "polymul/toom/toom.h"

#if KR_LOG_Q

/* Everything wraps modulo 2^16. */
typedef uint16_t coefficient;
typedef uint16_t sum;

static inline sum multiply_add(sum total, coefficient a, coefficient b)
{
    return (sum)(total + (uint32_t)a * b);
}

/* total / 2^shift, whose top `shift` bits are lost. */
static inline coefficient reduce(sum total, unsigned shift)
{
    return (coefficient)(total >> shift);
}

#else

/* Coefficients stay below q in size. The longest sum is of a dot product of 16×16 products. */
typedef int16_t coefficient;
typedef int32_t sum;
_Static_assert((int64_t)(KR_MAX_TERMS * TOOM_BASE) * KR_Q * KR_Q < 1U << 30U, "sums must fit");

static inline sum multiply_add(sum total, coefficient a, coefficient b)
{
    return total + a * b;
}

/* Barrett reduction. In: |total| < 2^30, so the quotient is off by at most 1/2 + 1/8. Out: below q
 * in size. Two has an inverse modulo q, so no matrix needs a shift. */
static inline coefficient reduce(sum total, unsigned shift)
{
    const int64_t reciprocal = ((1ULL << 32U) + KR_Q / 2) / KR_Q;
    (void)shift;
    // NOLINTNEXTLINE(bugprone-signed-bitwise): GCC and Clang shift signed values arithmetically
    int32_t quotient = (int32_t)(((int64_t)total * reciprocal + INT32_MAX) >> 32);
    return (coefficient)(total - quotient * KR_Q);
}

#endif

/* c = a·b + ..., over `terms` pairs of 16 coefficients that lie `stride` apart. c has 32. */
static inline void schoolbook(coefficient *c, const coefficient *a, const coefficient *b,
                              size_t terms, size_t stride)
{
    sum totals[2 * TOOM_BASE] = {0};
    for (size_t term = 0; term < terms; term++, a += stride, b += stride) {
        coefficient padded[3 * TOOM_BASE] = {0}; /* b, between zeros */
        memcpy(padded + TOOM_BASE, b, TOOM_BASE * sizeof *b);
        for (size_t i = 0; i < TOOM_BASE; i++)
            for (size_t k = 0; k < KR_COUNT(totals); k++)
                totals[k] = multiply_add(totals[k], a[i], padded[TOOM_BASE + k - i]);
    }
    for (size_t k = 0; k < KR_COUNT(totals); k++)
        c[k] = reduce(totals[k], 0);
}

#define MAX_POINTS 15

/* The linear combination (factors[0]·x0 + factors[1]·x1 + ...) / 2^shift. */
struct row {
    unsigned shift;
    int16_t factors[MAX_POINTS];
};

struct split {
    unsigned ways, points;
    const struct row *evaluation;    /* from the parts to each point */
    const struct row *interpolation; /* from the points to each of 2·ways - 1 parts */
};

struct level {
    const struct split *split;
    size_t part; /* the length of its parts */
};

/* Defines `chain`, an array of levels. */
#include TOOM_HEADER(ref)

#endif
