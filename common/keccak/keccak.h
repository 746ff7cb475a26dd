/* The Keccak-f[1600] permutation, and what FIPS 202's four functions choose for their sponges. */
#ifndef KR_KECCAK_H
#define KR_KECCAK_H

#include "common/hash.h"

/* Word x + 5y of a state is FIPS 202's lane (x, y). Here a "lane" is one of several states that
 * are permuted together. */
#define KR_KECCAK_WORDS 25
#define KR_KECCAK_ROUNDS 24
#define KR_SHA3_512_RATE 72

/* The last bit of the padding, in the last byte of a block. */
#define KR_KECCAK_PAD_END 0x80U

/* The bytes in a block. */
KR_INLINE size_t kr_keccak_rate(enum kr_hash_function function)
{
    if (function == KR_SHAKE128)
        return KR_SHAKE128_RATE;
    return function == KR_SHA3_512 ? KR_SHA3_512_RATE : KR_SHAKE256_RATE;
}

/* The whole blocks in fewer than 2^17 bytes, without a division. */
KR_INLINE size_t kr_keccak_blocks(enum kr_hash_function function, size_t bytes)
{
    uint64_t reciprocal = function == KR_SHAKE128   ? KR_CEIL_DIV(1U << 25, KR_SHAKE128_RATE)
                          : function == KR_SHA3_512 ? KR_CEIL_DIV(1U << 25, KR_SHA3_512_RATE)
                                                    : KR_CEIL_DIV(1U << 25, KR_SHAKE256_RATE);
    return (size_t)(bytes * reciprocal >> 25);
}

/* The byte after the message: the domain's bits and the first bit of the padding. */
KR_INLINE uint8_t kr_keccak_suffix(enum kr_hash_function function)
{
    return function == KR_SHAKE128 || function == KR_SHAKE256 ? 0x1f : 0x06;
}

void KR_COMMON_NAME(keccak_permute)(uint64_t state[KR_KECCAK_WORDS]);

kr_hash_runner KR_COMMON_NAME(keccak);

#endif
