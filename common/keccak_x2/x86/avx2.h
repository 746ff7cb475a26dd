/* Keccak's rounds on 16 registers: one state in general ones, with BMI's `andn` and `rorx`, or four
 * in AVX2's. */
#ifndef KR_KECCAK_X2_X86_AVX2_H
#define KR_KECCAK_X2_X86_AVX2_H

#include "common/vector/vector.h"

KR_INLINE uint64_t rotate_scalar(uint64_t x, unsigned bits)
{
    return x << bits | x >> (-bits & 63);
}

#if KR_KECCAK_WIDTH == 1

typedef uint64_t word;

KR_INLINE word rotate_left(word x, unsigned bits)
{
    return rotate_scalar(x, bits);
}

#else

typedef kr_u64v word;

KR_INLINE word rotate_left(word x, unsigned bits)
{
    if (bits == 0)
        return x;
    if (bits % 8 == 0) {
        const uint64_t even = rotate_scalar(0x0706050403020100, bits);
        const uint64_t odd = rotate_scalar(0x0f0e0d0c0b0a0908, bits);
        return (word)_mm256_shuffle_epi8((__m256i)x, (__m256i)(word){even, odd, even, odd});
    }
    return (bits == 1 ? x + x : x << bits) | x >> (64 - bits);
}

#endif

#include "common/keccak_x2/x86_wasm/round.h"

KR_INLINE void permute(word state[KR_KECCAK_WORDS])
{
    word other[KR_KECCAK_WORDS], parity[5];

    sum_parities(parity, state);
    for (unsigned round = 0; round < KR_KECCAK_ROUNDS; round += 2) {
        apply_round(other, state, parity, kr_keccak_round_constants[round]);
        apply_round(state, other, parity, kr_keccak_round_constants[round + 1]);
    }
}

#endif
