/* AES-256 in counter mode on the AES instructions. */
#include <arm_neon.h>

#include "common/nineties/nineties.h"

/* Enough blocks in flight to hide the latency of a round. */
#define BATCH 8
#define BATCH_BYTES ((size_t)BATCH * KR_AES_BLOCK)

KR_INLINE void expand_key(uint8x16_t keys[KR_AES256_ROUNDS + 1], const uint8_t *key)
{
    const uint8x16_t zero = vdupq_n_u8(0);

    keys[0] = vld1q_u8(key);
    keys[1] = vld1q_u8(key + KR_AES_BLOCK);
    KR_UNROLL
    for (unsigned i = 2; i <= KR_AES256_ROUNDS; i++) {
        /* With four equal columns ShiftRows does nothing, which leaves SubWord. */
        uint32x4_t word = vdupq_laneq_u32(vreinterpretq_u32_u8(keys[i - 1]), 3);
        word = vreinterpretq_u32_u8(vaeseq_u8(vreinterpretq_u8_u32(word), zero));
        uint8x16_t sums = keys[i - 2] ^ vextq_u8(zero, keys[i - 2], 12);
        sums ^= vextq_u8(zero, sums, 8);
        uint8x16_t mixed = vreinterpretq_u8_u32(word);
        if (i % 2 == 0) {
            mixed = vextq_u8(mixed, mixed, 1);
            sums ^= vreinterpretq_u8_u32(vdupq_n_u32(1U << (i / 2 - 1)));
        }
        keys[i] = sums ^ mixed;
    }
}

/* Writes a batch, and advances the counter. `reversed` is the
 * counter block with the bytes of each word reversed. */
KR_INLINE void write_batch(uint8_t *out, const uint8x16_t *keys, uint32x4_t *reversed)
{
    uint8x16_t x[BATCH];

    KR_UNROLL
    for (unsigned b = 0; b < BATCH; b++) {
        x[b] = vrev32q_u8(vreinterpretq_u8_u32(*reversed));
        *reversed += (uint32x4_t){0, 0, 0, 1};
    }
    KR_UNROLL
    for (unsigned round = 0; round < KR_AES256_ROUNDS - 1; round++) {
        KR_UNROLL
        for (unsigned b = 0; b < BATCH; b++)
            x[b] = vaesmcq_u8(vaeseq_u8(x[b], keys[round]));
    }
    KR_UNROLL
    for (unsigned b = 0; b < BATCH; b++)
        vst1q_u8(out + KR_AES_BLOCK * b,
                 vaeseq_u8(x[b], keys[KR_AES256_ROUNDS - 1]) ^ keys[KR_AES256_ROUNDS]);
}

void KR_COMMON_NAME(aes256_ctr)(const struct kr_hash_job *jobs, size_t count)
{
    uint8x16_t keys[KR_AES256_ROUNDS + 1]; /* in registers, as long as nothing is called */
    uint8_t last[BATCH_BYTES];

    expand_key(keys, jobs->head);
    for (const struct kr_hash_job *job = jobs; job < jobs + count; job++) {
        uint64_t nonce[2];
        kr_aes_nonce(nonce, job);
        uint32x4_t reversed = vreinterpretq_u32_u8(
            vrev32q_u8(vcombine_u8(vcreate_u8(nonce[0]), vcreate_u8(nonce[1]))));
        reversed = vsetq_lane_u32(job->skip_bytes / KR_AES_BLOCK, reversed, 3);
        uint8_t *out = job->out;
        size_t left = job->out_bytes;

        for (; left >= BATCH_BYTES; left -= BATCH_BYTES, out += BATCH_BYTES)
            write_batch(out, keys, &reversed);
        if (left > 0) {
            write_batch(last, keys, &reversed);
            kr_copy_short(out, last, left, BATCH_BYTES);
        }
    }
}

const size_t KR_COMMON_NAME(nineties_stack) = KR_SHA2_STACK;
