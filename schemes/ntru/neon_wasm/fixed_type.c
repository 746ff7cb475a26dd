/* The sampler FixedType. */
#include "schemes/ntru/poly.h"
#include "schemes/ternary/vector/arithmetic.h"

#if !NTRU_HRSS

#include "schemes/ternary/neon_wasm/digits.h"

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

void ntru_sample_fixed_type(struct ntru_ternary *restrict out,
                            const uint8_t bytes[restrict NTRU_FIXED_TYPE_BYTES])
{
    KR_ALIGNED int32_t words[KR_SORT_WORDS];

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
    for (size_t i = NTRU_DEGREE; i < KR_SORT_WORDS; i += KR_LANES32)
        kr_store_s32(&words[i], kr_splat_s32(INT32_MAX));

    kr_sort(words);
    read_digits(out->c, words);
}

#endif
