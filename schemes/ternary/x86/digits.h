/* Reads the digits, the low two bits of sorted words, as coefficients. */
#ifndef KR_TERNARY_X86_DIGITS_H
#define KR_TERNARY_X86_DIGITS_H

#include <string.h>

#include "common/vector/vector.h"
#include "schemes/ternary/sort.h"

/* The sampler defines this.  The padding's digit is 3, which must give 0. */
KR_INLINE kr_u8v coefficients_of(kr_u8v digits);

/* Every shuffle stays within 128 bits, a part of a vector. */
enum { PARTS = KR_VECTOR_BYTES / 16 };

_Static_assert(KR_SORT_WORDS >= KR_PADDED, "the sorted words also give the padding");

/* Four words, repeated in every part. */
KR_INLINE kr_u32v in_each_part(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
#if KR_X86 == 512
    return (kr_u32v){a, b, c, d, a, b, c, d, a, b, c, d, a, b, c, d};
#else
    return (kr_u32v){a, b, c, d, a, b, c, d};
#endif
}

KR_INLINE kr_u32v shuffle(kr_u32v bytes, kr_u32v order)
{
    return (kr_u32v)KR_X(shuffle_epi8)((kr_xv)bytes, (kr_xv)order);
}

/* The coefficients of four rows of sorted words. Each word of the result holds a column's four. */
KR_INLINE kr_xv read_four_rows(const int32_t *words)
{
    kr_xv x[4];
    KR_UNROLL
    for (size_t i = 0; i < 4; i++)
        x[i] = (kr_xv)(kr_load_u32(&words[KR_LANES32 * i]) & 3);
    const kr_u32v by_row =
        (kr_u32v)KR_X(packus_epi16)(KR_X(packus_epi32)(x[0], x[1]), KR_X(packus_epi32)(x[2], x[3]));
    const kr_u32v transpose = in_each_part(0, 1, 2, 3) * 0x01010101 + 0x0c080400;
    return (kr_xv)coefficients_of((kr_u8v)shuffle(by_row, transpose));
}

/* Turns 16 rows of sorted words into 16 coefficients of each column. */
KR_INLINE void read_rows(int8_t *out, const int32_t *words, size_t row)
{
    kr_xv x[4];
    KR_UNROLL
    for (size_t i = 0; i < 4; i++)
        x[i] = read_four_rows(&words[KR_LANES32 * (row + 4 * i)]);

    KR_UNROLL
    for (size_t column = 0; column < 4; column++) {
        const kr_xv top =
            column < 2 ? KR_X(unpacklo_epi32)(x[0], x[1]) : KR_X(unpackhi_epi32)(x[0], x[1]);
        const kr_xv bottom =
            column < 2 ? KR_X(unpacklo_epi32)(x[2], x[3]) : KR_X(unpackhi_epi32)(x[2], x[3]);
        const kr_xv parts =
            column & 1 ? KR_X(unpackhi_epi64)(top, bottom) : KR_X(unpacklo_epi64)(top, bottom);
        KR_UNROLL
        for (size_t part = 0; part < PARTS; part++) {
            const size_t rank = (4 * part + column) * KR_SORT_ROWS + row;
            if (rank < KR_PADDED)
                memcpy(&out[rank], (const uint8_t *)&parts + 16 * part, 16);
        }
    }
}

KR_INLINE void read_digits(int8_t *out, const int32_t *words)
{
    for (size_t row = 0; row < KR_SORT_ROWS; row += 16)
        read_rows(out, words, row);
}

#endif
