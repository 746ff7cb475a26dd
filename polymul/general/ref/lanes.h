/* lanes.h in portable C, with one lane. */
#ifndef KR_GENERAL_REF_LANES_H
#define KR_GENERAL_REF_LANES_H

#include "common/base.h"

#define KR_LANES 1
typedef int16_t kr_lanes;
typedef uint32_t kr_wide;
typedef const int16_t *kr_factors;

#define kr_get(p) (*(p))
#define kr_put(p, x) (*(p) = (x))
#define kr_every(x) ((kr_lanes)(x))
#define kr_factors_at(p) (p)
#define kr_plus(a, b) ((kr_lanes)((a) + (b)))
#define kr_minus(a, b) ((kr_lanes)((a) - (b)))
#define kr_less_multiple(x, t, m) ((kr_lanes)((x) - (t) * (m)))
#define kr_halve(x, bits) ((kr_lanes)((x) >> (bits)))
#define kr_centre(x, bits) kr_halve((kr_lanes)((uint32_t)(x) << (bits)), bits)

KR_INLINE kr_lanes kr_rounded(int32_t x, int bits)
{
    return (kr_lanes)((x + (1 << (bits - 1))) >> bits);
}

#define kr_quotient(x, v, bits) kr_rounded(kr_rounded((x) * (v), 15), bits)
#define KR_TIMES(x, k, i) ((kr_lanes)((x) * (k)[i]))
#define KR_ADD_TIMES(c, x, k, i) ((kr_lanes)((c) + (x) * (k)[i]))
#define KR_HIGH(x, k, i) kr_rounded((x) * (k)[i], 15)

#define kr_no_sum() 0U
#define KR_ADD_ONE(w, x, k, i) ((w) + (kr_wide)((x) * (k)[i]))
#define KR_ADD_TWO(w, x, k, i, y, l, j) KR_ADD_ONE(KR_ADD_ONE(w, x, k, i), y, l, j)
#define kr_as_column(x) (x)
#define kr_low(w) ((kr_lanes)(w))

KR_INLINE kr_wide kr_add_windows(kr_wide w, const int16_t *t, const int16_t *a)
{
    return KR_ADD_TWO(KR_ADD_TWO(w, t[0], a, 0, t[-1], a, 1), t[-2], a, 2, t[-3], a, 3);
}

KR_INLINE kr_wide kr_shrink(kr_wide w, int16_t r)
{
    return (w & 0xffff) + (kr_wide)(((int32_t)w >> 16) * r);
}

KR_INLINE kr_lanes kr_montgomery(kr_wide w, int16_t m, int16_t v)
{
    return (kr_lanes)((w - (kr_wide)(kr_low(w * (kr_wide)v) * m)) >> 16);
}

#endif
