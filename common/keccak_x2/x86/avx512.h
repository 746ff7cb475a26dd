/* Keccak's rounds on AVX-512: 90 instructions each, with the state in 25 of the 32 registers.
 *
 * One state and four both take 256-bit vectors, for which cores have more pipes. */
#ifndef KR_KECCAK_X2_X86_AVX512_H
#define KR_KECCAK_X2_X86_AVX512_H

#include "common/hash_constants.h"
#include "common/keccak/keccak.h"
#include "common/vector/vector.h"

#if KR_KECCAK_WIDTH == 8
typedef kr_u64v word;
typedef __m512i raw_word;
#define ON_WORDS(operation) _mm512_##operation
#else
typedef uint64_t word __attribute__((vector_size(32)));
typedef __m256i raw_word;
#define ON_WORDS(operation) _mm256_##operation
#endif

/* `vpternlog` takes a function as its value at these three arguments. */
enum { A = 0xf0, B = 0xcc, C = 0xaa };
#define TERNARY(function, a, b, c)                                                                 \
    (word) ON_WORDS(ternarylogic_epi64)((raw_word)(a), (raw_word)(b), (raw_word)(c), (function))

KR_INLINE word xor3(word a, word b, word c)
{
    return TERNARY(A ^ B ^ C, a, b, c);
}

KR_INLINE word chi(word a, word b, word c)
{
    return TERNARY(A ^ (~B & C), a, b, c);
}

/* Clang makes `vprolq` of the shifts. GCC needs the intrinsic, and knows the count once it has
 * unrolled the round. */
KR_INLINE word rotate_left(word x, unsigned bits)
{
    if (bits == 0)
        return x;
#if defined(__OPTIMIZE__) && !defined(__clang__) && !defined(KR_SIMDE)
    if (__builtin_constant_p(bits))
        return (word)ON_WORDS(rol_epi64)((raw_word)x, (int)bits);
#endif
    return x << bits | x >> (64 - bits);
}

KR_INLINE void apply_round(word *restrict out, word *restrict in, uint64_t constant)
{
    word parity[5];

    KR_UNROLL
    for (unsigned x = 0; x < 5; x++)
        parity[x] = xor3(xor3(in[x], in[x + 5], in[x + 10]), in[x + 15], in[x + 20]);
    KR_UNROLL
    for (unsigned x = 0; x < 5; x++) {
        const word left = parity[(x + 4) % 5], right = rotate_left(parity[(x + 1) % 5], 1);
        KR_UNROLL
        for (unsigned y = 0; y < 5; y++)
            in[x + 5 * y] = xor3(in[x + 5 * y], left, right);
    }
    KR_UNROLL
    for (unsigned y = 0; y < 5; y++) {
        word row[5];
        KR_UNROLL
        for (unsigned x = 0; x < 5; x++) {
            const unsigned from = (x + 3 * y) % 5 + 5 * x;
            row[x] = rotate_left(in[from], kr_keccak_rotations[from]);
        }
        KR_UNROLL
        for (unsigned x = 0; x < 5; x++)
            out[x + 5 * y] = chi(row[x], row[(x + 1) % 5], row[(x + 2) % 5]);
    }
    out[0] ^= constant;
}

KR_INLINE void permute(word state[KR_KECCAK_WORDS])
{
    word other[KR_KECCAK_WORDS];

    for (unsigned round = 0; round < KR_KECCAK_ROUNDS; round += 2) {
        apply_round(other, state, kr_keccak_round_constants[round]);
        apply_round(state, other, kr_keccak_round_constants[round + 1]);
    }
}

#endif
