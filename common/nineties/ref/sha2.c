/* SHA-2's compression function in portable C. */
#include "common/nineties/ref/sha2_round.h"

KR_INLINE sha2_word small_sigma(sha2_word x, unsigned i, unsigned j, unsigned shift)
{
    return rotate_right(x, i) ^ rotate_right(x, j) ^ x >> shift;
}

void SHA2_COMPRESS(sha2_word state[8], const uint8_t *in, size_t blocks)
{
    for (; blocks > 0; blocks--, in += SHA2_BLOCK) {
        sha2_word v[8], w[16];

        memcpy(v, state, sizeof v);
        KR_UNROLL
        for (unsigned t = 0; t < 16; t++) {
            memcpy(&w[t], in + t * sizeof w[t], sizeof w[t]);
            w[t] = SHA2_SWAP_BYTES(w[t]);
            apply_round(v, t, w[t] + SHA2_ROUND_CONSTANTS[t]);
        }
        for (size_t first = 16; first < SHA2_ROUNDS; first += 16) {
            KR_UNROLL
            for (unsigned t = 0; t < 16; t++) {
                w[t] += small_sigma(w[(t + 1) % 16], SHA2_SMALL_SIGMA0) + w[(t + 9) % 16] +
                        small_sigma(w[(t + 14) % 16], SHA2_SMALL_SIGMA1);
                apply_round(v, t, w[t] + SHA2_ROUND_CONSTANTS[first + t]);
            }
        }
        for (size_t i = 0; i < 8; i++)
            state[i] += v[i];
    }
}
