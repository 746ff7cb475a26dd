/* The scalar reduction modulo an odd q. */
#ifndef KR_POLYMUL_BARRETT_H
#define KR_POLYMUL_BARRETT_H

#include "polymul/ring.h"

/* In: |x| < 2^34. Out: below q in size, and so 0 for a multiple of q, since the quotient is off by
 * less than 1/2 from rounding and 2^34 / 2^38 from the reciprocal. */
KR_INLINE int16_t kr_barrett_wide(int64_t x)
{
    enum { SHIFT = 38, RECIPROCAL = (INT64_C(1) << SHIFT) / KR_Q };
    const int64_t quotient = (x * RECIPROCAL + (INT64_C(1) << (SHIFT - 1))) >> SHIFT;
    return (int16_t)(x - quotient * KR_Q);
}

#endif
