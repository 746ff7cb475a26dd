/* Inversion in a ring that is a field, by Bernstein and Yang's division steps (IACR ePrint
 * 2019/266). Like narrow/, it serves the scheme whatever multiplier that names. */
#ifndef KR_INVERSE_H
#define KR_INVERSE_H

#include "polymul/ring.h"

/* out = 1 / a, in constant time. Both are polynomials as in polymul.h, and may be the same.
 * In: |a[i]| < q, and a is not zero. Out: |out[i]| < q. */
void KR_RING_NAME(invert)(int16_t *out, const int16_t *a);

/* The most stack that it takes. See common/stack.h. */
extern const size_t KR_RING_NAME(invert_stack);

#endif
