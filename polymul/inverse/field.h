/* What every back end's division steps share.
 *
 * They start from f, the modulus polynomial reversed, and g, the operand reversed. One step cancels
 * g's constant term with f, and divides g by x. Before that, f takes g's place if `delta` is
 * positive and that term is not zero. After 2n - 1 steps g is zero, and f is a constant. */
#ifndef KR_INVERSE_FIELD_H
#define KR_INVERSE_FIELD_H

#include "common/ct.h"
#include "polymul/barrett.h"
#include "polymul/inverse/inverse.h"

/* In: |x| < 2^30. Out: below q in size, and 0 for a multiple of q. */
KR_INLINE int16_t reduce(int32_t x)
{
    return kr_barrett_wide(x);
}

/* x^(q - 2). In and out: below q in size. */
KR_INLINE int16_t reciprocal(int16_t x)
{
    int16_t power = 1;
    for (unsigned exponent = KR_Q - 2; exponent > 0; exponent >>= 1, x = reduce(x * x))
        if (exponent & 1)
            power = reduce(power * x);
    return power;
}

/* Sets the first n + 1 coefficients of f, and the first n of g. Both must be zero. */
KR_INLINE void start_steps(int16_t *f, int16_t *g, const int16_t *a)
{
    f[0] = 1;
    for (size_t i = 0; i < KR_COUNT(kr_this_ring.tail); i++)
        if (kr_this_ring.tail[i].sign)
            f[KR_N - kr_this_ring.tail[i].exponent] = (int16_t)-kr_this_ring.tail[i].sign;
    for (size_t i = 0; i < KR_N; i++)
        g[i] = a[KR_N - 1 - i];
}

/* All ones if f takes g's place in this step. It also moves `delta` on. In: |g0| < q. */
KR_INLINE int16_t exchanges(int32_t *delta, int16_t g0)
{
    const int32_t mask = (int32_t)kr_opaque((uint32_t)((-*delta & -(uint16_t)g0) >> 31));
    *delta = (*delta ^ mask) - mask + 1;
    return (int16_t)mask;
}

#endif
