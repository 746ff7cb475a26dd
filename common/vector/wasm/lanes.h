/* lanes.h on Wasm. */
#ifndef KR_VECTOR_WASM_LANES_H
#define KR_VECTOR_WASM_LANES_H

#include "common/vector/neon_wasm/lanes.h"

KR_INLINE kr_u8v kr_multiply_u8(kr_u8v a, kr_u8v b)
{
    const kr_u16v x = (kr_u16v)a, y = (kr_u16v)b;
    return (kr_u8v)((x * y & 0xff) | (x & 0xff00) * (y >> 8));
}

KR_INLINE kr_u8v kr_low_bytes(kr_u16v first, kr_u16v second)
{
    return (kr_u8v)wasm_u8x16_narrow_i16x8((v128_t)(first & 0xff), (v128_t)(second & 0xff));
}

KR_INLINE kr_s16v kr_widen(kr_s8v x, bool upper)
{
    return (kr_s16v)(upper ? wasm_i16x8_extend_high_i8x16((v128_t)x)
                           : wasm_i16x8_extend_low_i8x16((v128_t)x));
}

KR_INLINE void kr_add_scaled(int16_t *a, kr_s8v x, kr_s8v sign)
{
    const kr_s16v factor = kr_widen(sign, false);
    kr_store_s16(a, kr_mla_s16(kr_load_s16(a), kr_widen(x, false), factor));
    kr_store_s16(a + KR_LANES16,
                 kr_mla_s16(kr_load_s16(a + KR_LANES16), kr_widen(x, true), factor));
}

KR_INLINE kr_u16v kr_load_wide(const uint8_t *p)
{
    return (kr_u16v)wasm_u16x8_load8x8(p);
}

#define KR_LOAD_SHIFTED(p, bits) (kr_load_wide(p) << (bits))

KR_INLINE void kr_store_narrow(uint8_t *p, kr_u16v x)
{
    wasm_v128_store64_lane(p, (v128_t)kr_low_bytes(x, x), 0);
}

KR_INLINE kr_u8v kr_interleave(const uint8_t *even, const uint8_t *odd, size_t i)
{
    return (kr_u8v)(kr_load_wide(&even[KR_LANES16 * i]) | kr_load_wide(&odd[KR_LANES16 * i]) << 8);
}

KR_INLINE kr_s8v kr_reverse_s8(kr_s8v x)
{
    return (kr_s8v)kr_look_up((kr_u8v)x, KR_BYTE_NUMBERS ^ 15);
}

KR_INLINE kr_s16v kr_reverse_s16(kr_s16v x)
{
    return (kr_s16v)kr_look_up((kr_u8v)x, KR_BYTE_NUMBERS ^ 14);
}

KR_INLINE kr_s8v kr_splat_last(kr_s8v x)
{
    return (kr_s8v)kr_look_up((kr_u8v)x, kr_splat_u8(KR_LANES8 - 1));
}

KR_INLINE int16_t kr_sum_lanes(kr_s8v x)
{
    const v128_t twos = wasm_i16x8_extadd_pairwise_i8x16((v128_t)x);
    const kr_s32v fours = (kr_s32v)wasm_i32x4_extadd_pairwise_i16x8(twos);
    return (int16_t)(fours[0] + fours[1] + fours[2] + fours[3]);
}

KR_INLINE int8_t kr_sum_lanes_narrow(kr_s8v x)
{
    return (int8_t)kr_sum_lanes(x);
}

KR_INLINE kr_u8v kr_min_u8(kr_u8v a, kr_u8v b)
{
    return (kr_u8v)wasm_u8x16_min((v128_t)a, (v128_t)b);
}

KR_INLINE kr_u16v kr_max_u16(kr_u16v a, kr_u16v b)
{
    return (kr_u16v)wasm_u16x8_max((v128_t)a, (v128_t)b);
}

KR_INLINE uint16_t kr_max_lane(kr_u16v x)
{
    x = kr_max_u16(x, KR_WINDOW(x, x, 8));
    x = kr_max_u16(x, KR_WINDOW(x, x, 4));
    return kr_max_u16(x, KR_WINDOW(x, x, 2))[0];
}

#endif
