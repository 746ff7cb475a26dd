/* The one movement between lanes that the transforms of x86 and Wasm need. */
#ifndef KR_NTT_X86_WASM_EXCHANGE_H
#define KR_NTT_X86_WASM_EXCHANGE_H

#include "common/vector/vector.h"

#if KR_WASM
#include "common/vector/neon_wasm/moves.h"
#endif

/* Cuts both vectors into pieces of `words` 32-bit lanes, and swaps the odd pieces of a with the
 * even pieces of b. In: `words` is a constant power of two below KR_LANES32. */
KR_INLINE void ntt_exchange(kr_s32v *a, kr_s32v *b, int words)
{
#if KR_WASM
    const kr_u64v x = (kr_u64v)*a, y = (kr_u64v)*b;
    if (words == 2) {
        *a = (kr_s32v)kr_zip_low_u64(x, y);
        *b = (kr_s32v)kr_zip_high_u64(x, y);
    } else {
        *a = (kr_s32v)wasm_i32x4_shuffle((v128_t)x, (v128_t)(y << 32), 0, 5, 2, 7);
        *b = (kr_s32v)wasm_i32x4_shuffle((v128_t)(x >> 32), (v128_t)y, 0, 5, 2, 7);
    }
#else
    const kr_xv x = (kr_xv)*a, y = (kr_xv)*b;
    if (words == 2) {
        *a = (kr_s32v)KR_X(unpacklo_epi64)(x, y);
        *b = (kr_s32v)KR_X(unpackhi_epi64)(x, y);
        return;
    }
#if KR_X86 == 512
    const kr_s32v lane = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const kr_s32v index = lane + (((lane & words) != 0) & (KR_LANES32 - words));
    *a = (kr_s32v)_mm512_permutex2var_epi32(x, (kr_xv)index, y);
    *b = (kr_s32v)_mm512_permutex2var_epi32(x, (kr_xv)(index + words), y);
#else
    if (words == 1) {
        *a = (kr_s32v)_mm256_blend_epi32(x, _mm256_slli_epi64(y, 32), 0xaa);
        *b = (kr_s32v)_mm256_blend_epi32(_mm256_srli_epi64(x, 32), y, 0xaa);
    } else {
        *a = (kr_s32v)_mm256_permute2x128_si256(x, y, 0x20);
        *b = (kr_s32v)_mm256_permute2x128_si256(x, y, 0x31);
    }
#endif
#endif
}

#endif
