/* The sampler FixedType. Every shuffle stays within 128 bits, a part of a vector. */
#include <string.h>

#include "common/vector/vector.h"
#include "schemes/ntru/poly.h"

#if !NTRU_HRSS

#include "schemes/ternary/x86/digits.h"

enum {
    /* A group is four keys in 15 bytes, and makes one part of a row. */
    GROUP_BYTES = 4 * NTRU_SORT_KEY_BITS / 8,
    ROW_BYTES = PARTS * GROUP_BYTES,
    /* These rows have a byte after them, which their loads touch. */
    EARLY_ROWS = (NTRU_FIXED_TYPE_BYTES - 1) / ROW_BYTES,
};

_Static_assert(NTRU_DEGREE % 4 == 0, "keys come in whole groups");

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

/* Digits 1 and 2 give 1 and -1. */
KR_INLINE kr_u8v coefficients_of(kr_u8v digits)
{
    return (kr_u8v)shuffle(kr_splat_u32(0x00ff0100), (kr_u32v)digits);
}

void ntru_sample_fixed_type(struct ntru_ternary *restrict out,
                            const uint8_t bytes[restrict NTRU_FIXED_TYPE_BYTES])
{
    KR_ALIGNED int32_t words[KR_SORT_WORDS];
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
    for (size_t row = EARLY_ROWS + 1; row < KR_SORT_ROWS; row++)
        kr_store_u32(&words[KR_LANES32 * row], padding);

    kr_sort(words);
    read_digits(out->c, words);
}

#endif
