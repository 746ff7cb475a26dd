/* What the generated multipliers ask of a back end. Every one gives the same results.
 *
 * A kr_lanes holds KR_LANES signed 16-bit values, and a kr_wide as many 32-bit sums. Both wrap, and
 * the generator proves that no value does unless q is a power of two. A factor is written `k, i`:
 * entry i, a constant below 8, of the kr_factors k.
 *
 *   kr_get, kr_put, kr_every(x), kr_plus, kr_minus, kr_factors_at(p)
 *   kr_less_multiple(x, t, m)   x - t*m
 *   kr_centre(x, bits)          the low 16 - bits bits of x, as a signed value
 *   kr_halve(x, bits)           x / 2^bits, rounded down
 *   kr_quotient(x, v, bits)     x*v / 2^15, rounded, and then / 2^bits, rounded; 1 <= bits <= 14
 *   KR_TIMES(x, k, i)           x*k
 *   KR_ADD_TIMES(c, x, k, i)    c + x*k
 *   KR_HIGH(x, k, i)            x*k / 2^15, rounded
 *
 *   kr_no_sum()                 zeros
 *   KR_ADD_ONE(w, x, k, i)      w + x*k
 *   KR_ADD_TWO(w, x, k, i, y, l, j)  w + x*k + y*l
 *   kr_add_two(w, x, k, y, l)   the same, for numbers k and l; not in `ref`
 *   kr_add_windows(w, t, a)     lane i gains t[i - j]*a[j], for j from 0 to 3. The array a must
 *                               have been stored from kr_as_column(x).
 *   kr_shrink(w, r)             the low half of w, unsigned, plus its high half times r
 *   kr_low(w)                   the low halves
 *   kr_montgomery(w, m, v)      (w - m * low(w*v)) / 2^16, where m*v = 1 modulo 2^16 */
#ifndef KR_GENERAL_LANES_H
#define KR_GENERAL_LANES_H

#if KR_NEON
#include "polymul/general/neon/lanes.h"
#elif KR_X86 || KR_WASM
#include "polymul/general/x86_wasm/lanes.h"
#else
#include "polymul/general/ref/lanes.h"
#endif

#include "common/bounds.h"

#define KR_ROLLED _Pragma("GCC unroll 1")

/* Stores x. A debug build holds it to the bound that the generator proved. */
KR_INLINE void kr_put_within(int16_t *p, kr_lanes x, int bound)
{
    kr_put(p, x);
    (void)bound;
#if KR_ASSERTS
    assert(kr_range_s16(p, KR_LANES, -bound, bound));
#endif
}

#endif
