/* Keccak's rounds in Wasm: one state in 64-bit words, or two in vectors.
 *
 * An engine allots the registers. One round a loop serves it best: given two, V8 interleaves them
 * and spills more. */
#ifndef KR_KECCAK_X2_WASM_ROUNDS_H
#define KR_KECCAK_X2_WASM_ROUNDS_H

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

#include "common/keccak_x2/x86_wasm/round.h"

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
