/* The permutations of permute.h for Wasm, and for SIMDe, which cannot run assembly. Meson compiles
 * this per KR_KECCAK_WIDTH, the number of states. */
#include "common/keccak_x2/permute.h"

#include <string.h>

#include "common/keccak_x2/vector/rounds.h"

#if KR_KECCAK_WIDTH > 1

#define PERMUTE_LANES(width) KR_COMMON_NAME(keccak_x##width)
#define NAME(width) PERMUTE_LANES(width)

void NAME(KR_KECCAK_WIDTH)(uint64_t *states)
{
    typedef word stored_word __attribute__((may_alias));
    permute((stored_word *)states);
}

#else

/* Whether a block holds word i. With only three rates, a block takes two comparisons. */
KR_INLINE bool in_block(size_t i, size_t rate)
{
    if (8 * i < KR_SHA3_512_RATE)
        return true;
    return rate >= (8 * i < KR_SHAKE256_RATE ? KR_SHAKE256_RATE : KR_SHAKE128_RATE);
}

KR_INLINE void absorb(word *state, const uint8_t *in, size_t rate)
{
    KR_UNROLL
    for (size_t i = 0; i < KR_SHAKE128_RATE / 8; i++) {
        if (!in_block(i, rate))
            return;
        uint64_t bytes;
        memcpy(&bytes, in + 8 * i, sizeof bytes);
        state[i] ^= bytes;
    }
}

KR_INLINE void squeeze(uint8_t *out, const word *state, size_t rate)
{
    KR_UNROLL
    for (size_t i = 0; i < KR_SHAKE128_RATE / 8; i++) {
        if (!in_block(i, rate))
            return;
        memcpy(out + 8 * i, &state[i], 8);
    }
}

size_t KR_COMMON_NAME(keccak_x1)(uint64_t *states, const uint8_t *in, uint8_t *out, size_t bytes,
                                 size_t rate)
{
    word state[KR_KECCAK_WORDS];

    KR_UNROLL
    for (size_t i = 0; i < KR_KECCAK_WORDS; i++)
        state[i] = states[i * KR_KECCAK_GROUP];
    do {
        if (in) {
            absorb(state, in, rate);
            in += rate;
        }
        permute(state);
        if (out) {
            squeeze(out, state, rate);
            out += rate;
        }
        bytes -= rate;
    } while (bytes >= rate);
    KR_UNROLL
    for (size_t i = 0; i < KR_KECCAK_WORDS; i++)
        states[i * KR_KECCAK_GROUP] = state[i];
    return bytes;
}

#endif
