/* Rows of 16 lanes, and their transposition, on AVX2 and AVX-512.
 *
 * A row holds 16 neighbouring coefficients of one polynomial or, once transposed, one coefficient
 * of each polynomial in a batch. An AVX-512 vector holds two consecutive rows. Batches of 32 would
 * leave half the lanes idle in the rings with 15 products, and double their stack. */
#ifndef KR_TOOM_X86_TRANSPOSE_H
#define KR_TOOM_X86_TRANSPOSE_H

#include "common/vector/vector.h"

enum { ROW_LANES = 16, VECTOR_ROWS = KR_LANES16 / ROW_LANES };

typedef struct {
    int16_t lane[ROW_LANES];
} row;

KR_INLINE __m256i load_row(const void *from)
{
    return _mm256_loadu_si256(from);
}

KR_INLINE __m256i zero_row(void)
{
    return _mm256_setzero_si256();
}

KR_INLINE void store_row(void *to, __m256i x)
{
    _mm256_storeu_si256(to, x);
}

/* Interleaves two vectors, within every 128 bits. */
KR_INLINE kr_s16v interleave(kr_s16v a, kr_s16v b, bool upper)
{
    const kr_xv x = (kr_xv)a, y = (kr_xv)b;
    return (kr_s16v)(upper ? KR_X(unpackhi_epi16)(x, y) : KR_X(unpacklo_epi16)(x, y));
}

/* The low or high halves of 32-bit lanes, back in the order from before `interleave`. */
KR_INLINE kr_s16v collect(kr_u32v lower, kr_u32v upper, bool high)
{
    return (kr_s16v)(high ? KR_X(packus_epi32)((kr_xv)(lower >> 16), (kr_xv)(upper >> 16))
                          : KR_X(packus_epi32)((kr_xv)(lower & 0xffffU), (kr_xv)(upper & 0xffffU)));
}

/* Transposes 8×8 lanes of 16 bits, within every 128 bits of the vectors. */
KR_INLINE void transpose_8x8(kr_xv x[8])
{
    kr_xv y[8], z[8];
    KR_UNROLL
    for (int i = 0; i < 4; i++) {
        y[i] = KR_X(unpacklo_epi16)(x[2 * i], x[2 * i + 1]);
        y[i + 4] = KR_X(unpackhi_epi16)(x[2 * i], x[2 * i + 1]);
    }
    KR_UNROLL
    for (int i = 0; i < 4; i++) {
        z[i] = KR_X(unpacklo_epi32)(y[2 * i], y[2 * i + 1]);
        z[i + 4] = KR_X(unpackhi_epi32)(y[2 * i], y[2 * i + 1]);
    }
    KR_UNROLL
    for (int i = 0; i < 4; i++) {
        int column = i % 2 * 4 + i / 2 * 2;
        x[column] = KR_X(unpacklo_epi64)(z[2 * i], z[2 * i + 1]);
        x[column + 1] = KR_X(unpackhi_epi64)(z[2 * i], z[2 * i + 1]);
    }
}

/* Each width defines:
 *
 *   load_rows, store_rows  move `count` rows, which is 1 or VECTOR_ROWS
 *   repeat_row             fills a vector with one row
 *   load_window            loads a vector from row `start` of `length`, with zeros outside them
 *   transpose_rows         writes its rows `stride` apart */
#if KR_X86 == 512

KR_INLINE kr_s16v join_rows(__m256i low, __m256i high)
{
    return (kr_s16v)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

KR_INLINE kr_s16v repeat_row(const row *from)
{
    return (kr_s16v)_mm512_broadcast_i64x4(load_row(from));
}

KR_INLINE kr_u16v load_rows(const row *from, size_t count)
{
    return count == 1 ? (kr_u16v)repeat_row(from) : kr_load_u16(from);
}

KR_INLINE void store_rows(row *to, size_t count, kr_u16v x)
{
    if (count == 1)
        store_row(to, _mm512_castsi512_si256((kr_xv)x));
    else
        kr_store_u16(to, x);
}

KR_INLINE kr_s16v load_window(const row *rows, int length, int start)
{
    if (start >= 0 && start + 1 < length)
        return kr_load_s16(rows + start);
    return join_rows(start == length - 1 ? load_row(rows + start) : _mm256_setzero_si256(),
                     start == -1 ? load_row(rows) : _mm256_setzero_si256());
}

KR_INLINE void transpose_rows(row *out, size_t stride, const row *in)
{
    kr_xv x[8];
    KR_UNROLL
    for (size_t i = 0; i < 8; i++)
        x[i] = (kr_xv)join_rows(load_row(in + i), load_row(in + i + 8));
    transpose_8x8(x);
    KR_UNROLL
    for (size_t i = 0; i < 8; i++) {
        kr_xv both = _mm512_permutexvar_epi64(_mm512_set_epi64(7, 6, 3, 2, 5, 4, 1, 0), x[i]);
        store_row(out + i * stride, _mm512_castsi512_si256(both));
        store_row(out + (i + 8) * stride, _mm512_extracti64x4_epi64(both, 1));
    }
}

#else

KR_INLINE kr_s16v repeat_row(const row *from)
{
    return kr_load_s16(from);
}

KR_INLINE kr_u16v load_rows(const row *from, size_t count)
{
    (void)count;
    return kr_load_u16(from);
}

KR_INLINE void store_rows(row *to, size_t count, kr_u16v x)
{
    (void)count;
    kr_store_u16(to, x);
}

KR_INLINE kr_s16v load_window(const row *rows, int length, int start)
{
    return start >= 0 && start < length ? kr_load_s16(rows + start) : kr_splat_s16(0);
}

KR_INLINE void transpose_rows(row *out, size_t stride, const row *in)
{
    KR_UNROLL
    for (size_t lane = 0; lane < ROW_LANES; lane += 8) {
        kr_xv x[8];
        KR_UNROLL
        for (size_t i = 0; i < 8; i++)
            x[i] = _mm256_loadu2_m128i((const void *)&in[i + 8].lane[lane],
                                       (const void *)&in[i].lane[lane]);
        transpose_8x8(x);
        KR_UNROLL
        for (size_t i = 0; i < 8; i++)
            store_row(out + (lane + i) * stride, x[i]);
    }
}

#endif

#endif
