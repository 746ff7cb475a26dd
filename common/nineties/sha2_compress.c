/* SHA-2's compression function in portable C. */
#include "common/nineties/sha2.h"

KR_INLINE sha2_word rotate_right(sha2_word x, unsigned bits)
{
    return x >> bits | x << (8 * sizeof x - bits);
}

KR_INLINE sha2_word big_sigma(sha2_word x, unsigned i, unsigned j, unsigned k)
{
    return rotate_right(x, i) ^ rotate_right(x, j) ^ rotate_right(x, k);
}

KR_INLINE sha2_word small_sigma(sha2_word x, unsigned i, unsigned j, unsigned shift)
{
    return rotate_right(x, i) ^ rotate_right(x, j) ^ x >> shift;
}

/* Rather than move the working variables, round t finds variable i at v[(i - t) mod 8]. */
KR_INLINE void apply_round(sha2_word v[8], unsigned t, sha2_word addend)
{
    sha2_word a = v[(0 - t) % 8], b = v[(1 - t) % 8], c = v[(2 - t) % 8];
    sha2_word e = v[(4 - t) % 8], f = v[(5 - t) % 8], g = v[(6 - t) % 8], h = v[(7 - t) % 8];
    sha2_word choice = g ^ (e & (f ^ g)), majority = b ^ ((a ^ b) & (b ^ c));
    sha2_word sum = h + addend + choice + big_sigma(e, SHA2_BIG_SIGMA1);

    v[(3 - t) % 8] += sum;
    v[(7 - t) % 8] = sum + majority + big_sigma(a, SHA2_BIG_SIGMA0);
}

void SHA2_COMPRESS_PORTABLY(sha2_word state[8], const uint8_t *in, size_t blocks)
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
