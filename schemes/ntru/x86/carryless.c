/* Products modulo (2, x^n - 1) by carry-less multiplication of words. */
#include <string.h>

#include "common/vector/lanes.h"
#include "schemes/ntru/vector/carryless.h"
#include "schemes/ntru/x86/binary.h"

/* Haswell multiplies only in 128-bit vectors. */
typedef __m128i words;
#define WORDS(operation) _mm_##operation
#define SPLAT _mm_set1_epi64x
#define MULTIPLY _mm_clmulepi64_si128

enum { LANES = sizeof(words) / sizeof(uint64_t), VECTORS = NTRU_WORDS / LANES + 1 };

/* Writes the first `bits` bits of a*b, and then zeros.
 *
 * With two periods of `a` end to end, each word of `b` multiplies one window of them, and the sum
 * needs no reduction. Sums start one word early, for the high half that carries into word 0. */
KR_INLINE void multiply(struct ntru_bits *out, const struct ntru_bits *a, const struct ntru_bits *b,
                        size_t bits)
{
    uint64_t periods[2 * NTRU_WORDS + LANES];
    KR_UNROLL
    for (size_t i = 0; i < NTRU_WORDS; i++) {
        const uint64_t below = i ? a->words[i - 1] : 0;
        periods[i] = a->words[i] << NTRU_SPARE_BITS | below >> (64 - NTRU_SPARE_BITS);
        periods[NTRU_WORDS + i] = a->words[i];
    }
    memset(&periods[2 * NTRU_WORDS], 0, sizeof(words));

    const size_t count = (bits + 63) >> 6;
    words even[VECTORS] = {0}, odd[VECTORS] = {0};
#pragma GCC unroll 1
    for (size_t j = 0; j < NTRU_WORDS; j++) {
        const words factor = SPLAT((int64_t)b->words[j]);
        KR_UNROLL
        for (size_t i = 0; LANES * i <= count; i++) {
            words window;
            memcpy(&window, &periods[NTRU_WORDS - 1 - j + LANES * i], sizeof window);
            even[i] ^= MULTIPLY(window, factor, 0);
            if (LANES * i < count)
                odd[i] ^= MULTIPLY(window, factor, 1);
        }
    }

    uint64_t low[LANES * VECTORS], high[LANES * VECTORS];
    KR_UNROLL
    for (size_t i = 0; LANES * i <= count; i++) {
        const words lows = WORDS(unpacklo_epi64)(even[i], odd[i]);
        const words highs = WORDS(unpackhi_epi64)(even[i], odd[i]);
        memcpy(&low[LANES * i], &lows, sizeof lows);
        memcpy(&high[LANES * i], &highs, sizeof highs);
    }
    KR_UNROLL
    for (size_t i = 0; i < KR_COUNT(out->words); i++)
        out->words[i] = i < count ? (low[i + 1] ^ high[i]) & first_bits(bits, i) : 0;
}
