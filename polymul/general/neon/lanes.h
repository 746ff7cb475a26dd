/* lanes.h on NEON. Factors are lanes of a register, and a kr_wide is the low and the high half. */
#ifndef KR_GENERAL_NEON_LANES_H
#define KR_GENERAL_NEON_LANES_H

#include "common/vector/vector.h"

#define KR_LANES 8
typedef int16x8_t kr_lanes, kr_factors;
typedef struct {
    int32x4_t low, high;
} kr_wide;

#define kr_get kr_load_s16
#define kr_put kr_store_s16
#define kr_every kr_splat_s16
#define kr_factors_at(p) kr_load_s16(kr_hide(p)) /* or each factor would fill a register */
#define kr_plus(a, b) ((kr_lanes)((kr_u16v)(a) + (kr_u16v)(b)))
#define kr_minus(a, b) ((kr_lanes)((kr_u16v)(a) - (kr_u16v)(b)))
#define kr_less_multiple(x, t, m) kr_mls_s16(x, t, kr_every(m))
#define kr_halve(x, bits) ((x) >> (bits))
#define kr_centre(x, bits) kr_halve((kr_lanes)((kr_u16v)(x) << (bits)), bits)
#define kr_quotient(x, v, bits) vrshrq_n_s16(kr_mulhi_round_s16(x, kr_every(v)), bits)

#define KR_TIMES(x, k, i) ((kr_lanes)vmulq_laneq_u16((kr_u16v)(x), (kr_u16v)(k), i))
#define KR_ADD_TIMES(c, x, k, i)                                                                   \
    ((kr_lanes)vmlaq_laneq_u16((kr_u16v)(c), (kr_u16v)(x), (kr_u16v)(k), i))
#define KR_HIGH vqrdmulhq_laneq_s16

#define kr_no_sum() ((kr_wide){{0}, {0}})
#define KR_ADD_ONE(w, x, k, i)                                                                     \
    ((kr_wide){vmlal_laneq_s16((w).low, vget_low_s16(x), k, i),                                    \
               vmlal_high_laneq_s16((w).high, x, k, i)})
#define KR_ADD_TWO(w, x, k, i, y, l, j) KR_ADD_ONE(KR_ADD_ONE(w, x, k, i), y, l, j)
#define kr_as_column(x) (x)

KR_INLINE kr_wide kr_add_two(kr_wide w, kr_lanes x, int16_t k, kr_lanes y, int16_t l)
{
    return (kr_wide){vmlal_n_s16(vmlal_n_s16(w.low, vget_low_s16(x), k), vget_low_s16(y), l),
                     vmlal_high_n_s16(vmlal_high_n_s16(w.high, x, k), y, l)};
}

#define KR_ADD_WINDOW(j)                                                                           \
    w.low = vmlal_lane_s16(w.low, vget_low_s16(kr_get(t - (j))), column, j);                       \
    w.high = vmlal_high_lane_s16(w.high, kr_get(t - (j)), column, j)

KR_INLINE kr_wide kr_add_windows(kr_wide w, const int16_t *t, const int16_t *a)
{
    const int16x4_t column = vld1_s16(a);
    KR_ADD_WINDOW(0);
    KR_ADD_WINDOW(1);
    KR_ADD_WINDOW(2);
    KR_ADD_WINDOW(3);
    return w;
}

KR_INLINE kr_wide kr_shrink(kr_wide w, int16_t r)
{
    return (kr_wide){vmlal_n_s16(w.low & 0xffff, vshrn_n_s32(w.low, 16), r),
                     vmlal_n_s16(w.high & 0xffff, vshrn_n_s32(w.high, 16), r)};
}

KR_INLINE kr_lanes kr_low(kr_wide w)
{
    return vuzp1q_s16((kr_lanes)w.low, (kr_lanes)w.high);
}

KR_INLINE kr_lanes kr_montgomery(kr_wide w, int16_t m, int16_t v)
{
    const kr_lanes t = kr_mul_s16(kr_low(w), kr_every(v)), modulus = kr_every(m);
    return vuzp2q_s16((kr_lanes)vmlsl_s16(w.low, vget_low_s16(t), vget_low_s16(modulus)),
                      (kr_lanes)vmlsl_high_s16(w.high, t, modulus));
}

#endif
