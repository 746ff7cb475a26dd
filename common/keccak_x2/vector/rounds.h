/* Keccak's rounds in plain C, on one state in 64-bit words or on a vector of them.
 *
 * The state does not fit the registers, so a round goes from one copy to another, a row at a time.
 * It sums the next round's parities while each word is still in a register. One round a loop serves
 * a Wasm engine best: given two, V8 interleaves them and spills more. */
#ifndef KR_KECCAK_X2_VECTOR_ROUNDS_H
#define KR_KECCAK_X2_VECTOR_ROUNDS_H

#include "common/hash_constants.h"
#include "common/keccak/keccak.h"
#include "common/vector/hide.h"
#include "common/vector/vector.h"

#if KR_KECCAK_WIDTH == 1
typedef uint64_t word;
#else
typedef kr_u64v word;
#endif

KR_INLINE word rotate_left(word x, unsigned bits)
{
    return x << bits | x >> (-bits & 63);
}

KR_INLINE void sum_parities(word parity[5], const word *state)
{
    KR_UNROLL
    for (unsigned x = 0; x < 5; x++)
        parity[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
}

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
            out[x] = result;
            parity[x] = y == 0 ? result : parity[x] ^ result;
        }
        out += 5;
    }
}

/* Words stay in memory. As variables they would also be moved between spill slots each round. */
KR_INLINE void permute(word state[KR_KECCAK_WORDS])
{
    word other[KR_KECCAK_WORDS], parity[5], *in = state, *out = other;

    sum_parities(parity, state);
#pragma GCC unroll 1
    for (unsigned round = 0; round < KR_KECCAK_ROUNDS; round++) {
        word *from = kr_hide(in), *to = kr_hide(out);
        apply_round(to, from, parity, kr_keccak_round_constants[round]);
        in = to;
        out = from;
    }
}

#endif
