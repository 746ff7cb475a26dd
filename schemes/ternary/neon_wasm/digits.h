/* Reads the digits, the low two bits of sorted words, as coefficients. */
#ifndef KR_TERNARY_NEON_WASM_DIGITS_H
#define KR_TERNARY_NEON_WASM_DIGITS_H

#include "common/vector/lanes.h"
#include "schemes/ternary/sort.h"

/* The sampler defines this. It must ignore the higher bits. The padding's digit is 3, which must
 * give 0. */
KR_INLINE kr_u8v coefficients_of(kr_u8v digits);

#if KR_NEON

/* The low bytes of the sorted words at 16 places. */
KR_INLINE kr_u8v narrow_places(const int32_t *words)
{
    return kr_low_bytes(vtrn1q_u16(kr_load_u16(words), kr_load_u16(words + 4)),
                        vtrn1q_u16(kr_load_u16(words + 8), kr_load_u16(words + 12)));
}

KR_INLINE void read_digits(int8_t *out, const int32_t *words)
{
    kr_u8v digits = narrow_places(words);
#pragma GCC unroll 4
    for (size_t i = 0; i < KR_PADDED; i += KR_LANES8) {
        const kr_u8v next = narrow_places(&words[i + KR_LANES8]);
        kr_store_u8(&out[i], coefficients_of(KR_WINDOW(digits, next, KR_SORT_LEAD)));
        digits = next;
    }
}

#else

/* The low bytes of four rows of sorted words, row by row. */
KR_INLINE kr_u8v narrow_rows(const int32_t *words)
{
    return kr_low_bytes(kr_unzip_even_u16(kr_load_u16(words), kr_load_u16(words + 4)),
                        kr_unzip_even_u16(kr_load_u16(words + 8), kr_load_u16(words + 12)));
}

KR_INLINE kr_u8v unzip(kr_u8v a, kr_u8v b, bool odd)
{
    return odd ? kr_unzip_odd_u8(a, b) : kr_unzip_even_u8(a, b);
}

/* Turns 16 rows of sorted words into 16 coefficients of each column. */
KR_INLINE void read_rows(int8_t *out, const int32_t *words, size_t row)
{
    kr_u8v x[4];
    KR_UNROLL
    for (size_t i = 0; i < 4; i++)
        x[i] = narrow_rows(&words[KR_LANES32 * (row + 4 * i)]);

    KR_UNROLL
    for (size_t column = 0; column < 4; column++) {
        const kr_u8v digits =
            unzip(unzip(x[0], x[1], column & 1), unzip(x[2], x[3], column & 1), column >> 1);
        const size_t rank = column * KR_SORT_ROWS + row;
        if (rank < KR_PADDED)
            kr_store_u8(&out[rank], coefficients_of(digits));
    }
}

KR_INLINE void read_digits(int8_t *out, const int32_t *words)
{
    for (size_t row = 0; row < KR_SORT_ROWS; row += KR_LANES8)
        read_rows(out, words, row);
}

#endif

#endif
