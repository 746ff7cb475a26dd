/* The comparisons across lanes of x86_wasm/sort.c, on x86. */
#ifndef KR_TERNARY_X86_COLUMNS_H
#define KR_TERNARY_X86_COLUMNS_H

#include "schemes/ternary/vector/network.h"

/* Interleaves two rows within each group of lanes. x gets the first half of each result. */
KR_INLINE void zip(kr_s32v *x, kr_s32v *y, int group)
{
    const kr_xv a = (kr_xv)*x, b = (kr_xv)*y;
#if KR_X86 == 512
    if (group != 4) {
        const kr_s32v lane = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        const kr_s32v from = (lane & -group) + ((lane & (group - 1)) >> 1) + (lane & 1) * 16;
        *x = (kr_s32v)_mm512_permutex2var_epi32(a, (kr_xv)from, b);
        *y = (kr_s32v)_mm512_permutex2var_epi32(a, (kr_xv)(from + (group >> 1)), b);
        return;
    }
#else
    (void)group; /* AVX2 has only groups of four. */
#endif
    *x = (kr_s32v)KR_X(unpacklo_epi32)(a, b);
    *y = (kr_s32v)KR_X(unpackhi_epi32)(a, b);
}

/* Zipping rotates the bits of a word's place, so each bit of its lane in turn selects its row. */
#if KR_X86 == 512

KR_INLINE void cross_columns(kr_s32v *x, kr_s32v *y, int columns)
{
    zip(x, y, columns);
    *y = ~*y;
    KR_UNROLL
    for (int layer = 0; layer < __builtin_ctz(columns); layer++) {
        compare_exchange(x, y);
        zip(x, y, columns);
    }
}

#else

KR_INLINE void unzip(kr_s32v *x, kr_s32v *y)
{
    const __m256 a = (__m256)*x, b = (__m256)*y;
    *x = (kr_s32v)_mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0));
    *y = (kr_s32v)_mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1));
}

KR_INLINE void transpose_halves(kr_s32v *x, kr_s32v *y)
{
    const kr_xv a = (kr_xv)*x, b = (kr_xv)*y;
    *x = (kr_s32v)_mm256_permute2x128_si256(a, b, 0x20);
    *y = (kr_s32v)_mm256_permute2x128_si256(a, b, 0x31);
}

KR_INLINE void cross_columns(kr_s32v *x, kr_s32v *y, int columns)
{
    if (columns == 2)
        unzip(x, y);
    else if (columns == 4)
        zip(x, y, 4);
    else
        transpose_halves(x, y);
    *y = ~*y;
    KR_UNROLL
    for (int layer = 0; layer < __builtin_ctz(columns); layer++) {
        compare_exchange(x, y);
        zip(x, y, 4);
    }
    if (columns == 8)
        transpose_halves(x, y);
}

#endif

#endif
