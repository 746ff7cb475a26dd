/* A round of Keccak for few registers. Define the type `word` and its rotate_left first.
 *
 * The state does not fit, so a round goes from one copy to another, a row at a time. It sums the
 * next round's parities while each word is still in a register. */
#ifndef KR_KECCAK_X2_X86_WASM_ROUND_H
#define KR_KECCAK_X2_X86_WASM_ROUND_H

#include "common/hash_constants.h"
#include "common/keccak/keccak.h"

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

#endif
