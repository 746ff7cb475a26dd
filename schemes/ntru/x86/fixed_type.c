/* The sampler FixedType. Every shuffle stays within 128 bits, a part of a vector. */
#include <string.h>

#include "common/vector/vector.h"
#include "schemes/ntru/poly.h"
#include "schemes/ntru/sort.h"

#if !NTRU_HRSS

enum {
    PARTS = KR_VECTOR_BYTES / 16,
    /* A group is four keys in 15 bytes, and makes one part of a row. */
    GROUP_BYTES = 4 * NTRU_SORT_KEY_BITS / 8,
    ROW_BYTES = PARTS * GROUP_BYTES,
    /* These rows have a byte after them, which their loads touch. */
    EARLY_ROWS = (NTRU_FIXED_TYPE_BYTES - 1) / ROW_BYTES,
};

_Static_assert(NTRU_DEGREE % 4 == 0, "keys come in whole groups");
_Static_assert(NTRU_SORT_WORDS >= KR_PADDED, "the sorted words also give the padding");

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

KR_INLINE __m256i load_two_groups(const uint8_t *bytes)
{
    return _mm256_loadu2_m128i((const void *)(bytes + GROUP_BYTES), (const void *)bytes);
}

/* Key k starts 2k bits before word k of its group, so it borrows from the byte before. */
KR_INLINE kr_u32v load_keys(const uint8_t *bytes)
{
#if KR_X86 == 512
    const kr_u32v own = (kr_u32v)_mm512_inserti64x4(_mm512_castsi256_si512(load_two_groups(bytes)),
                                                    load_two_groups(bytes + 2 * GROUP_BYTES), 1);
#else
    const kr_u32v own = (kr_u32v)load_two_groups(bytes);
#endif
    const kr_u32v before = shuffle(own, in_each_part(~0U, ~0xffU | 3, ~0xffU | 7, ~0xffU | 11));
    return own << in_each_part(2, 4, 6, 8) | (before >> in_each_part(6, 4, 2, 0) & ~3U);
}

/* A mask of the words of a row that lie among the first `count`. */
KR_INLINE kr_u32v among_first(size_t count, size_t row)
{
    kr_u32v mask = {0};
    KR_UNROLL
    for (size_t lane = 0; lane < KR_LANES32; lane++)
        mask[lane] = KR_LANES32 * row + lane < count ? UINT32_MAX : 0;
    return mask;
}

/* In: rows that have the same digits. */
KR_INLINE void make_words(int32_t *words, const uint8_t *bytes, size_t first, size_t end)
{
    const kr_u32v digits =
        (among_first(2 * NTRU_HALF_WEIGHT, first) & 2) + among_first(NTRU_HALF_WEIGHT, first);
#pragma GCC unroll 2
    for (size_t row = first; row < end; row++)
        kr_store_u32(&words[KR_LANES32 * row], load_keys(&bytes[ROW_BYTES * row]) | digits);
}

/* The coefficients of four rows of sorted words. Each word of the result holds a column's four.
 * The padding's digit is 3, which gives 0. */
KR_INLINE kr_xv read_four_rows(const int32_t *words)
{
    kr_xv x[4];
    KR_UNROLL
    for (size_t i = 0; i < 4; i++)
        x[i] = (kr_xv)(kr_load_u32(&words[KR_LANES32 * i]) & 3);
    const kr_u32v by_row =
        (kr_u32v)KR_X(packus_epi16)(KR_X(packus_epi32)(x[0], x[1]), KR_X(packus_epi32)(x[2], x[3]));
    const kr_u32v transpose = in_each_part(0, 1, 2, 3) * 0x01010101 + 0x0c080400;
    return (kr_xv)shuffle(kr_splat_u32(0x00ff0100), shuffle(by_row, transpose));
}

/* Turns 16 rows of sorted words into 16 coefficients of each column. */
KR_INLINE void read_digits(struct ntru_ternary *out, const int32_t *words, size_t row)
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
            const size_t rank = (4 * part + column) * NTRU_SORT_ROWS + row;
            if (rank < KR_PADDED)
                memcpy(&out->c[rank], (const uint8_t *)&parts + 16 * part, 16);
        }
    }
}

void ntru_sample_fixed_type(struct ntru_ternary *restrict out,
                            const uint8_t bytes[restrict NTRU_FIXED_TYPE_BYTES])
{
    KR_ALIGNED int32_t words[NTRU_SORT_WORDS];
    uint8_t end[ROW_BYTES + 1] = {0};
    memcpy(end, &bytes[ROW_BYTES * EARLY_ROWS], NTRU_FIXED_TYPE_BYTES - ROW_BYTES * EARLY_ROWS);

    /* The digits change within these two rows. */
    const size_t twos = NTRU_HALF_WEIGHT / KR_LANES32, zeros = 2 * NTRU_HALF_WEIGHT / KR_LANES32;
    make_words(words, bytes, 0, twos);
    make_words(words, bytes, twos, twos + 1);
    make_words(words, bytes, twos + 1, zeros);
    make_words(words, bytes, zeros, zeros + 1);
    make_words(words, bytes, zeros + 1, EARLY_ROWS);

    const kr_u32v padding = kr_splat_u32(INT32_MAX);
    kr_store_u32(&words[KR_LANES32 * EARLY_ROWS],
                 load_keys(end) | (padding & ~among_first(NTRU_DEGREE, EARLY_ROWS)));
    for (size_t row = EARLY_ROWS + 1; row < NTRU_SORT_ROWS; row++)
        kr_store_u32(&words[KR_LANES32 * row], padding);

    ntru_sort(words);
    for (size_t row = 0; row < NTRU_SORT_ROWS; row += 16)
        read_digits(out, words, row);
}

#endif
