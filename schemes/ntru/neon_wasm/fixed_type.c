/* The sampler FixedType. */
#include "schemes/ntru/sort.h"
#include "schemes/ntru/vector/arithmetic.h"

#if !NTRU_HRSS

/* A group is four keys in 15 bytes, and makes one vector of words. */
#define GROUP_BYTES (KR_LANES32 * NTRU_SORT_KEY_BITS / 8)
#define GROUPS (NTRU_DEGREE / KR_LANES32)
_Static_assert(NTRU_DEGREE % KR_LANES32 == 0, "keys come in whole groups");

KR_INLINE kr_u32v digits_of_group(size_t group)
{
    const kr_u32v index = (kr_u32v){0, 1, 2, 3} + (uint32_t)(KR_LANES32 * group);
    return ((kr_u32v)(index < 2 * NTRU_HALF_WEIGHT) & 2) + (kr_u32v)(index < NTRU_HALF_WEIGHT);
}

/* Key k starts 2k bits before lane k. Bits of other keys end below bit 2 or beyond bit 31. */
KR_INLINE kr_u32v words_of_group(kr_u8v bytes, kr_u32v digits)
{
    const kr_u32v own = (kr_u32v)bytes, previous = KR_WINDOW(own, own, 12);
    kr_u32v scale = {1 << 2, 1 << 4, 1 << 6, 1 << 8};
#if KR_NEON
    const kr_u32v borrowed = vshlq_u32(previous, (kr_s32v){-30, -28, -26, -24});
#else
    scale = (kr_u32v)kr_hide_factor((kr_u16v)scale);
    const kr_u32v borrowed = kr_multiply_pairs((kr_s16v)(previous >> 24), (kr_s16v)scale) >> 8;
#endif
    return ((borrowed & ~3U) | digits) + own * scale;
}

/* In: groups that have the same digits, and a readable byte after them. */
KR_INLINE void make_words(int32_t *words, const uint8_t *bytes, size_t first, size_t end)
{
    const kr_u32v digits = digits_of_group(first);
    _Pragma("GCC unroll 4") for (size_t i = first; i < end; i++) kr_store_u32(
        &words[KR_LANES32 * i], words_of_group(kr_load_u8(&bytes[GROUP_BYTES * i]), digits));
}

/* Digits 1 and 2 give 1 and -1. The padding's digit is 3, which gives 0. */
KR_INLINE kr_u8v coefficients_of(kr_u8v digits)
{
#if KR_NEON
    return (kr_u8v)vrshrq_n_s8((kr_s8v)(digits << 6), 7);
#else
    return (digits & 1) + kr_test_u8(digits, kr_splat_u8(2));
#endif
}

#if KR_NEON

/* The low bytes of the sorted words at 16 places. */
KR_INLINE kr_u8v narrow_places(const int32_t *words)
{
    return kr_low_bytes(vtrn1q_u16(kr_load_u16(words), kr_load_u16(words + 4)),
                        vtrn1q_u16(kr_load_u16(words + 8), kr_load_u16(words + 12)));
}

KR_INLINE void read_digits(struct ntru_ternary *out, const int32_t *words)
{
    kr_u8v digits = narrow_places(words);
#pragma GCC unroll 4
    for (size_t i = 0; i < KR_PADDED; i += KR_LANES8) {
        const kr_u8v next = narrow_places(&words[i + KR_LANES8]);
        kr_store_u8(&out->c[i], coefficients_of(KR_WINDOW(digits, next, NTRU_SORT_LEAD)));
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
KR_INLINE void read_rows(struct ntru_ternary *out, const int32_t *words, size_t row)
{
    kr_u8v x[4];
    KR_UNROLL
    for (size_t i = 0; i < 4; i++)
        x[i] = narrow_rows(&words[KR_LANES32 * (row + 4 * i)]);

    KR_UNROLL
    for (size_t column = 0; column < 4; column++) {
        const kr_u8v digits =
            unzip(unzip(x[0], x[1], column & 1), unzip(x[2], x[3], column & 1), column >> 1);
        const size_t rank = column * NTRU_SORT_ROWS + row;
        if (rank < KR_PADDED)
            kr_store_u8(&out->c[rank], coefficients_of(digits));
    }
}

KR_INLINE void read_digits(struct ntru_ternary *out, const int32_t *words)
{
    for (size_t row = 0; row < NTRU_SORT_ROWS; row += KR_LANES8)
        read_rows(out, words, row);
}

#endif

void ntru_sample_fixed_type(struct ntru_ternary *restrict out,
                            const uint8_t bytes[restrict NTRU_FIXED_TYPE_BYTES])
{
    KR_ALIGNED int32_t words[NTRU_SORT_WORDS];

    /* The digits change within these two groups. */
    const size_t twos = NTRU_HALF_WEIGHT / KR_LANES32, zeros = 2 * NTRU_HALF_WEIGHT / KR_LANES32;
    make_words(words, bytes, 0, twos);
    make_words(words, bytes, twos, twos + 1);
    make_words(words, bytes, twos + 1, zeros);
    make_words(words, bytes, zeros, zeros + 1);
    make_words(words, bytes, zeros + 1, GROUPS - 1);

    const kr_u8v end = kr_load_u8(&bytes[NTRU_FIXED_TYPE_BYTES - KR_LANES8]);
    kr_store_u32(&words[NTRU_DEGREE - KR_LANES32],
                 words_of_group(KR_WINDOW(end, end, 1), digits_of_group(GROUPS - 1)));
    for (size_t i = NTRU_DEGREE; i < NTRU_SORT_WORDS; i += KR_LANES32)
        kr_store_s32(&words[i], kr_splat_s32(INT32_MAX));

    ntru_sort(words);
    read_digits(out, words);
}

#endif
