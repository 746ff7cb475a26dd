/* The part of lanes.h that is windows, and so the same on NEON and Wasm. */
#ifndef KR_VECTOR_NEON_WASM_LANES_H
#define KR_VECTOR_NEON_WASM_LANES_H

#include "common/vector/neon_wasm/moves.h"

KR_INLINE kr_u16v kr_low_words(kr_u32v first, kr_u32v second)
{
    return kr_unzip_even_u16((kr_u16v)first, (kr_u16v)second);
}

KR_INLINE void kr_store_pairs(void *p, kr_u16v even, kr_u16v odd)
{
    kr_store_u8(p, (kr_u8v)kr_zip_low_u16(even, odd));
    kr_store_u8((uint8_t *)p + KR_VECTOR_BYTES, (kr_u8v)kr_zip_high_u16(even, odd));
}

KR_INLINE kr_s8v kr_shift_in_s8(kr_s8v previous, kr_s8v x)
{
    return KR_WINDOW(previous, x, KR_VECTOR_BYTES - 1);
}

KR_INLINE kr_u16v kr_shift_in_u16(kr_u16v previous, kr_u16v x)
{
    return KR_WINDOW(previous, x, KR_VECTOR_BYTES - 2);
}

KR_INLINE kr_s8v kr_running_sums(kr_s8v x)
{
    const kr_s8v zero = kr_splat_s8(0);
    x += KR_WINDOW(zero, x, KR_LANES8 - 1);
    x += KR_WINDOW(zero, x, KR_LANES8 - 2);
    x += KR_WINDOW(zero, x, KR_LANES8 - 4);
    return x + KR_WINDOW(zero, x, KR_LANES8 - 8);
}

#endif
