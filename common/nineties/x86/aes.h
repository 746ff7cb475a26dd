/* AES-256's keys and counters, in vectors of one block, or of two or four with KR_AES_WIDE. */
#ifndef KR_NINETIES_X86_AES_H
#define KR_NINETIES_X86_AES_H

#include "common/nineties/nineties.h"
#include "common/vector/vector.h"

#ifdef KR_AES_WIDE
typedef kr_xv blocks;
#define ON_BLOCKS KR_X
#define AES_ROUND KR_X(aesenc_epi128)
#define AES_LAST_ROUND KR_X(aesenclast_epi128)
#define REPEAT kr_repeat_part
#else
typedef __m128i blocks;
#define ON_BLOCKS(operation) _mm_##operation
#define AES_ROUND _mm_aesenc_si128
#define AES_LAST_ROUND _mm_aesenclast_si128
#define REPEAT(block) (block)
#endif

typedef uint32_t words __attribute__((vector_size(sizeof(blocks))));

#define BLOCKS_PER_VECTOR (sizeof(blocks) / KR_AES_BLOCK)

/* Each block's bytes, in the order of these four words of indices. */
KR_INLINE blocks shuffle(blocks x, int a, int b, int c, int d)
{
    return ON_BLOCKS(shuffle_epi8)(x, REPEAT(_mm_setr_epi32(a, b, c, d)));
}

KR_INLINE void expand_key(blocks keys[KR_AES256_ROUNDS + 1], const uint8_t *key)
{
    enum { SECOND = 0x07060504, LAST = 0x0f0e0d0c, LAST_ROTATED = 0x0c0f0e0d, ZERO = -1 };

    keys[0] = REPEAT(_mm_loadu_si128((const void *)key));
    keys[1] = REPEAT(_mm_loadu_si128((const void *)(key + KR_AES_BLOCK)));
    KR_UNROLL
    for (unsigned i = 2; i <= KR_AES256_ROUNDS; i++) {
        blocks sums = keys[i - 2] ^ ON_BLOCKS(slli_epi64)(keys[i - 2], 32);
        sums ^= shuffle(sums, ZERO, ZERO, SECOND, SECOND);
        if (i % 2 == 0)
            sums ^= ON_BLOCKS(set1_epi32)(1 << (i / 2 - 1));
        /* With four equal columns ShiftRows does nothing, which leaves SubWord. */
        const int word = i % 2 == 0 ? LAST_ROTATED : LAST;
        keys[i] = AES_LAST_ROUND(shuffle(keys[i - 1], word, word, word, word), sums);
    }
}

/* A job's first counter blocks, with the counter little-endian. */
KR_INLINE words first_counters(const struct kr_hash_job *job)
{
    uint64_t nonce[2];
    words offsets = {0};

    kr_aes_nonce(nonce, job);
    nonce[1] |= (uint64_t)(job->skip_bytes / KR_AES_BLOCK) << 32;
    KR_UNROLL
    for (unsigned b = 0; b < BLOCKS_PER_VECTOR; b++)
        offsets[4 * b + 3] = b;
    return (words)REPEAT(_mm_set_epi64x((int64_t)nonce[1], (int64_t)nonce[0])) + offsets;
}

/* The blocks to encrypt for these counters, which then advance. */
KR_INLINE blocks next_counters(words *counters)
{
    const blocks x = shuffle((blocks)*counters, 0x03020100, 0x07060504, 0x0b0a0908, 0x0c0d0e0f);
    *counters += (words)REPEAT(_mm_setr_epi32(0, 0, 0, BLOCKS_PER_VECTOR));
    return x;
}

#endif
