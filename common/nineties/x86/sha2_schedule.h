/* SHA-2's message schedule in vectors: of four blocks at once for SHA-256, and of one for SHA-512,
 * which the schemes give no more.
 *
 * A word needs the one two places before it, so a vector has two words of each block. Each 64 bits
 * hold one place: a word of SHA-512, or the same word of two blocks of SHA-256. */
#ifndef KR_NINETIES_X86_SHA2_SCHEDULE_H
#define KR_NINETIES_X86_SHA2_SCHEDULE_H

#include "common/nineties/sha2.h"
#include "common/vector/hide.h"
#include "common/vector/vector.h"

#define SHA2_BATCH (KR_SHA2_BITS == 256 ? 4 : 1)

typedef sha2_word word_pairs __attribute__((vector_size(sizeof(sha2_word[SHA2_BATCH][2]))));

/* The last sixteen words. */
struct window {
    word_pairs pairs[8];
};

/* What each round adds: its word and its constant. Two more serve the last steps of
 * sha256_lanes.h, which make no use of the sums. */
union addends {
    word_pairs pairs[SHA2_ROUNDS / 2 + 1];
    sha2_word words[(SHA2_ROUNDS + 2) * SHA2_BATCH];
};

KR_INLINE sha2_word *addends_of(union addends *addends, size_t block)
{
    return addends->words + block / 2 * 4 + block % 2;
}

/* How far a round's addend lies from that of an earlier, even round. */
KR_INLINE size_t addend_offset(size_t rounds)
{
    return rounds / 2 * 2 * SHA2_BATCH + rounds % 2 * (KR_SHA2_BITS == 256 ? 2 : 1);
}

#if KR_SHA2_BITS == 256

/* The second place of `low` and the first of `high`. */
KR_INLINE word_pairs straddle(word_pairs low, word_pairs high)
{
    return (word_pairs)_mm256_alignr_epi8((__m256i)high, (__m256i)low, 8);
}

KR_INLINE word_pairs load_constants(const sha2_word *two)
{
    int64_t both;
    memcpy(&both, two, sizeof both);
    return (word_pairs)_mm256_shuffle_epi32(_mm256_set1_epi64x(both), _MM_SHUFFLE(1, 1, 0, 0));
}

/* Loads two vectors of the window, from number `pair` on. */
KR_INLINE void load_pairs(word_pairs out[2], const uint8_t *const blocks[SHA2_BATCH], size_t pair)
{
    const __m256i swap_bytes = _mm256_set_epi64x(0x0c0d0e0f08090a0b, 0x0405060700010203,
                                                 0x0c0d0e0f08090a0b, 0x0405060700010203);
    __m256i x[2];
    KR_UNROLL
    for (size_t i = 0; i < 2; i++)
        x[i] = _mm256_shuffle_epi8(_mm256_loadu2_m128i((const void *)(blocks[i + 2] + 8 * pair),
                                                       (const void *)(blocks[i] + 8 * pair)),
                                   swap_bytes);
    out[0] = (word_pairs)_mm256_unpacklo_epi32(x[0], x[1]);
    out[1] = (word_pairs)_mm256_unpackhi_epi32(x[0], x[1]);
}

#else

KR_INLINE word_pairs straddle(word_pairs low, word_pairs high)
{
    return (word_pairs)_mm_alignr_epi8((__m128i)high, (__m128i)low, 8);
}

KR_INLINE word_pairs load_constants(const sha2_word *two)
{
    return (word_pairs)_mm_loadu_si128((const void *)two);
}

KR_INLINE void load_pairs(word_pairs out[2], const uint8_t *const blocks[SHA2_BATCH], size_t pair)
{
    const __m128i swap_bytes = _mm_set_epi64x(0x08090a0b0c0d0e0f, 0x0001020304050607);
    KR_UNROLL
    for (size_t i = 0; i < 2; i++)
        out[i] = (word_pairs)_mm_shuffle_epi8(
            _mm_loadu_si128((const void *)(blocks[0] + 16 * (pair + i))), swap_bytes);
}

#endif

/* With AVX-512, compilers make this two rotations, a shift and one three-way xor. */
KR_INLINE word_pairs small_sigma(word_pairs x, unsigned i, unsigned j, unsigned shift)
{
    const unsigned bits = 8 * sizeof(sha2_word);
    return (x >> i | x << (bits - i)) ^ (x >> j | x << (bits - j)) ^ x >> shift;
}

/* Makes the first sixteen addends. */
KR_INLINE void start_schedule(struct window *w, union addends *addends,
                              const uint8_t *const blocks[SHA2_BATCH])
{
    const sha2_word *constants = kr_hide(SHA2_ROUND_CONSTANTS);
    KR_UNROLL
    for (size_t i = 0; i < 8; i++) {
        if (i % 2 == 0)
            load_pairs(w->pairs + i, blocks, i);
        addends->pairs[i] = w->pairs[i] + load_constants(constants + 2 * i);
    }
}

/* Replaces pair i of the window, which is its oldest, and returns the addends that follow. */
KR_INLINE word_pairs extend_schedule(struct window *w, size_t i, const sha2_word *constants)
{
    word_pairs *x = w->pairs;
    x[i] += small_sigma(straddle(x[i], x[i + 1]), SHA2_SMALL_SIGMA0) +
            straddle(x[i + 4], x[(i + 5) % 8]) + small_sigma(x[(i + 7) % 8], SHA2_SMALL_SIGMA1);
    return x[i] + load_constants(constants);
}

/* Once four pairs have been replaced, makes the oldest the first again. */
KR_INLINE void turn_window(struct window *w)
{
    const word_pairs *x = w->pairs;
    *w = (struct window){{x[4], x[5], x[6], x[7], x[0], x[1], x[2], x[3]}};
}

#endif
