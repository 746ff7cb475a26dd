/* SHA-256's compression function on the SHA-256 instructions, which take four rounds at once. */
#include <arm_neon.h>

#include "common/nineties/sha2.h"

void SHA2_COMPRESS(sha2_word state[8], const uint8_t *in, size_t blocks)
{
    uint32x4_t abcd = vld1q_u32(state), efgh = vld1q_u32(state + 4);

    for (; blocks > 0; blocks--, in += SHA2_BLOCK) {
        uint32x4_t abcd_before = abcd, efgh_before = efgh, w[4];

        KR_UNROLL
        for (size_t t = 0; t < SHA2_ROUNDS / 4; t++) {
            if (t < 4)
                w[t] = vreinterpretq_u32_u8(vrev32q_u8(vld1q_u8(in + 16 * t)));
            else
                w[t % 4] = vsha256su1q_u32(vsha256su0q_u32(w[t % 4], w[(t + 1) % 4]),
                                           w[(t + 2) % 4], w[(t + 3) % 4]);
            uint32x4_t addend = w[t % 4] + vld1q_u32(SHA2_ROUND_CONSTANTS + 4 * t);
            uint32x4_t next_abcd = vsha256hq_u32(abcd, efgh, addend);
            efgh = vsha256h2q_u32(efgh, abcd, addend);
            abcd = next_abcd;
        }
        abcd += abcd_before;
        efgh += efgh_before;
    }
    vst1q_u32(state, abcd);
    vst1q_u32(state + 4, efgh);
}
