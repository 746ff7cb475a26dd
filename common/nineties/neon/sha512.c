/* SHA-512's compression function on the SHA-512 instructions, which take two rounds at once. */
#include <arm_neon.h>

#include "common/nineties/sha2.h"

/* The second word of one pair and the first of the next. */
KR_INLINE uint64x2_t straddle(uint64x2_t low, uint64x2_t high)
{
    return vextq_u64(low, high, 1);
}

void SHA2_COMPRESS(sha2_word state[8], const uint8_t *in, size_t blocks)
{
    for (; blocks > 0; blocks--, in += SHA2_BLOCK) {
        uint64x2_t ab = vld1q_u64(state), cd = vld1q_u64(state + 2);
        uint64x2_t ef = vld1q_u64(state + 4), gh = vld1q_u64(state + 6), w[8];

        KR_UNROLL
        for (size_t t = 0; t < SHA2_ROUNDS / 2; t++) {
            if (t < 8)
                w[t] = vreinterpretq_u64_u8(vrev64q_u8(vld1q_u8(in + 16 * t)));
            else
                w[t % 8] =
                    vsha512su1q_u64(vsha512su0q_u64(w[t % 8], w[(t + 1) % 8]), w[(t + 7) % 8],
                                    straddle(w[(t + 4) % 8], w[(t + 5) % 8]));
            uint64x2_t addend = w[t % 8] + vld1q_u64(SHA2_ROUND_CONSTANTS + 2 * t);
            uint64x2_t sum =
                vsha512hq_u64(gh + straddle(addend, addend), straddle(ef, gh), straddle(cd, ef));
            uint64x2_t next_ab = vsha512h2q_u64(sum, cd, ab);
            gh = ef;
            ef = cd + sum;
            cd = ab;
            ab = next_ab;
        }
        const uint64x2_t pairs[4] = {ab, cd, ef, gh};
        for (size_t i = 0; i < 4; i++)
            vst1q_u64(state + 2 * i, vld1q_u64(state + 2 * i) + pairs[i]);
    }
}
