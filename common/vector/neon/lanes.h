/* lanes.h on NEON. */
#ifndef KR_VECTOR_NEON_LANES_H
#define KR_VECTOR_NEON_LANES_H

#include "common/vector/neon_wasm/lanes.h"

KR_INLINE kr_u8v kr_low_bytes(kr_u16v first, kr_u16v second)
{
    return vuzp1q_u8((kr_u8v)first, (kr_u8v)second);
}

KR_INLINE kr_s16v kr_widen(kr_s8v x, bool upper)
{
    return upper ? vmovl_high_s8(x) : vmovl_s8(vget_low_s8(x));
}

KR_INLINE void kr_add_scaled(int16_t *a, kr_s8v x, kr_s8v sign)
{
    kr_store_s16(a, vmlal_s8(kr_load_s16(a), vget_low_s8(x), vget_low_s8(sign)));
    kr_store_s16(a + KR_LANES16, vmlal_high_s8(kr_load_s16(a + KR_LANES16), x, sign));
}

KR_INLINE kr_u16v kr_load_wide(const uint8_t *p)
{
    return vmovl_u8(vld1_u8(p));
}

#define KR_LOAD_SHIFTED(p, bits) vshll_n_u8(vld1_u8(p), bits)

KR_INLINE void kr_store_narrow(uint8_t *p, kr_u16v x)
{
    vst1_u8(p, vmovn_u16(x));
}

KR_INLINE kr_u8v kr_interleave(const uint8_t *even, const uint8_t *odd, size_t i)
{
    return vzipq_u8(kr_load_u8(even), kr_load_u8(odd)).val[i];
}

KR_INLINE kr_s8v kr_reverse_s8(kr_s8v x)
{
    x = vrev64q_s8(x);
    return vextq_s8(x, x, KR_LANES8 / 2);
}

KR_INLINE kr_s16v kr_reverse_s16(kr_s16v x)
{
    x = vrev64q_s16(x);
    return vextq_s16(x, x, KR_LANES16 / 2);
}

KR_INLINE kr_s8v kr_splat_last(kr_s8v x)
{
    return vdupq_laneq_s8(x, KR_LANES8 - 1);
}

KR_INLINE int16_t kr_sum_lanes(kr_s8v x)
{
    return vaddlvq_s8(x);
}

KR_INLINE int8_t kr_sum_lanes_narrow(kr_s8v x)
{
    return vaddvq_s8(x);
}

KR_INLINE kr_u8v kr_min_u8(kr_u8v a, kr_u8v b)
{
    return vminq_u8(a, b);
}

KR_INLINE kr_u16v kr_max_u16(kr_u16v a, kr_u16v b)
{
    return vmaxq_u16(a, b);
}

KR_INLINE uint16_t kr_max_lane(kr_u16v x)
{
    return vmaxvq_u16(x);
}

#endif
