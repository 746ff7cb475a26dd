/* SHA-256's compression function on SHA-NI, which takes two rounds at once. The runner asks
 * whether the CPU has it. */
#include "common/cpu.h"
#include "common/nineties/sha2.h"
#include "common/vector/x86/intrinsics.h"

#define REVERSE_WORDS _MM_SHUFFLE(0, 1, 2, 3)

KR_INLINE __m128i load(const void *from)
{
    return _mm_loadu_si128(from);
}

/* The instructions hold the working variables in two vectors, named here from the top word down. */
KR_WITH_SHA_NI void KR_COMMON_NAME(sha256_compress)(sha2_word state[8], const uint8_t *in,
                                                    size_t blocks)
{
    const __m128i swap_bytes = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    const __m128i abcd = _mm_shuffle_epi32(load(state), REVERSE_WORDS);
    const __m128i efgh = _mm_shuffle_epi32(load(state + 4), REVERSE_WORDS);
    __m128i abef = _mm_unpackhi_epi64(efgh, abcd), cdgh = _mm_unpacklo_epi64(efgh, abcd);

    for (; blocks > 0; blocks--, in += SHA2_BLOCK) {
        __m128i abef_before = abef, cdgh_before = cdgh, w[4];

        KR_UNROLL
        for (size_t t = 0; t < SHA2_ROUNDS / 4; t++) {
            if (t < 4) {
                w[t] = _mm_shuffle_epi8(load(in + 16 * t), swap_bytes);
            } else {
                const __m128i sum =
                    _mm_add_epi32(_mm_sha256msg1_epu32(w[t % 4], w[(t + 1) % 4]),
                                  _mm_alignr_epi8(w[(t + 3) % 4], w[(t + 2) % 4], 4));
                w[t % 4] = _mm_sha256msg2_epu32(sum, w[(t + 3) % 4]);
            }
            /* Two rounds turn a, b, e and f into c, d, g and h, so the vectors trade roles. */
            const __m128i addend = _mm_add_epi32(w[t % 4], load(SHA2_ROUND_CONSTANTS + 4 * t));
            cdgh = _mm_sha256rnds2_epu32(cdgh, abef, addend);
            abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(addend, addend));
        }
        abef = _mm_add_epi32(abef, abef_before);
        cdgh = _mm_add_epi32(cdgh, cdgh_before);
    }
    _mm_storeu_si128((void *)state,
                     _mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef), REVERSE_WORDS));
    _mm_storeu_si128((void *)(state + 4),
                     _mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef), REVERSE_WORDS));
}
