/* Keccak's rounds on 16 registers: one state in general ones, with BMI's `andn` and `rorx`, or four
 * in AVX2's.
 *
 * The state does not fit, so a round goes from one copy to another, a row at a time. It sums the
 * next round's parities while each word is still in a register. */
#ifndef KR_KECCAK_X86_ROUNDS_AVX2_H
#define KR_KECCAK_X86_ROUNDS_AVX2_H

#include "common/hash_constants.h"
#include "common/keccak/keccak.h"
#include "common/vector.h"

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

KR_INLINE void apply_round(word *restrict out, const word *restrict in, word parity[5],
                           uint64_t constant)
{
    word theta[5];

    KR_UNROLL
    for (unsigned x = 0; x < 5; x++)
        theta[x] = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
    KR_UNROLL
    for (unsigned y = 0; y < 5; y++) {
        word row[5];
        KR_UNROLL
        for (unsigned x = 0; x < 5; x++) {
            const unsigned column = (x + 3 * y) % 5, from = column + 5 * x;
            row[x] = rotate_left(in[from] ^ theta[column], kr_keccak_rotations[from]);
        }
        KR_UNROLL
        for (unsigned x = 0; x < 5; x++) {
            word result = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
            if (x + y == 0)
                result ^= constant;
            out[x + 5 * y] = result;
            parity[x] = y == 0 ? result : parity[x] ^ result;
        }
    }
}

KR_INLINE void permute(word state[KR_KECCAK_WORDS])
{
    word other[KR_KECCAK_WORDS], parity[5];

    KR_UNROLL
    for (unsigned x = 0; x < 5; x++)
        parity[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
    for (unsigned round = 0; round < KR_KECCAK_ROUNDS; round += 2) {
        apply_round(other, state, parity, kr_keccak_round_constants[round]);
        apply_round(state, other, parity, kr_keccak_round_constants[round + 1]);
    }
}

#endif
