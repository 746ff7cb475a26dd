/* The base product of the Toeplitz multiplier on x86 and Wasm. Its side is a vector's lanes.
 *
 * One instruction multiplies a window of the diagonals by two entries of the vector, which gives
 * every second row its share of two columns. The two entries are one 32-bit broadcast, which costs
 * only a load. On AVX2 the diagonals fill one cache line, so no window straddles two. */
#ifndef KR_TMVP_X86_WASM_LEAF_H
#define KR_TMVP_X86_WASM_LEAF_H

#include <string.h>

#include "common/vector/vector.h"

/* A leaf takes its vector with each two neighbours exchanged. */
KR_INLINE kr_u16v swap_pairs(kr_u16v x)
{
    kr_u32v pairs = (kr_u32v)x;
    return (kr_u16v)(pairs << 16 | pairs >> 16);
}

/* The diagonals from `start` on. AVX2 would be short of loads, so shuffles make some windows. */
KR_INLINE kr_s16v window(const kr_u16v matrix[2], size_t start)
{
    const uint16_t *t = (const uint16_t *)matrix;
#if KR_X86 == 256
    const kr_xv middle = (kr_xv)kr_load_u16(t + 8), high = (kr_xv)matrix[1];
    if (start == 9)
        return (kr_s16v)_mm256_alignr_epi8(high, middle, 2);
    if (start == 11)
        return (kr_s16v)_mm256_alignr_epi8(high, middle, 6);
    if (start == 13)
        return (kr_s16v)_mm256_alignr_epi8(high, middle, 10);
    if (start == 15)
        return (kr_s16v)_mm256_alignr_epi8(high, middle, 14);
#endif
    return kr_load_s16(t + start);
}

/* matrix * vector modulo 2^16, where word KR_LANES16 + k of the matrix is the diagonal t[k]. */
KR_INLINE kr_u16v leaf(const kr_u16v matrix[2], const kr_u16v *vector)
{
    kr_u32v even = {0}, odd = {0};

    KR_UNROLL
    for (size_t j = 0; j < KR_LANES16; j += 2) {
        uint32_t pair;
        memcpy(&pair, (const uint16_t *)vector + j, sizeof pair);
        const kr_s16v entries = (kr_s16v)kr_splat_u32(pair);
        even = kr_add_pairs(even, window(matrix, KR_LANES16 - 1 - j), entries);
        odd = kr_add_pairs(odd, window(matrix, KR_LANES16 - j), entries);
    }
#if KR_X86 == 512
    return (kr_u16v)((even & 0xffff) | odd << 16);
#else
    return (kr_u16v)kr_weave(even, odd << 16);
#endif
}

#endif
