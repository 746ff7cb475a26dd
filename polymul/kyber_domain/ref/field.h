/* Arithmetic modulo q, in constant time. */
#ifndef KR_KYBER_REF_FIELD_H
#define KR_KYBER_REF_FIELD_H

#include "polymul/ring.h"

/* x / q, rounded to the nearest integer. In: |x| <= 2^30.
 * The reciprocal errs by at most 2^-43, so the quotient errs by at most 2^-13. No fraction with the
 * odd denominator q comes that close to a half. */
KR_INLINE int32_t kyber_quotient(int32_t x)
{
    enum { SHIFT = 42, RECIPROCAL = (((int64_t)1 << SHIFT) + KR_Q / 2) / KR_Q };
    return (int32_t)(((int64_t)x * RECIPROCAL + ((int64_t)1 << (SHIFT - 1))) >> SHIFT);
}

/* In: |x| <= 2^30. Out: the centred residue, below q/2 in magnitude. */
KR_INLINE int16_t kyber_reduce(int32_t x)
{
    return (int16_t)(x - kyber_quotient(x) * KR_Q);
}

/* In: any value. Out: the residue in [0, q). */
KR_INLINE int16_t kyber_canonical(int16_t x)
{
    return (int16_t)(x - kyber_quotient(x - KR_Q / 2) * KR_Q);
}

#endif
