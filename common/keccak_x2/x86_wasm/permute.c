/* The permutations of permute.h on x86 and Wasm. Meson compiles this per KR_KECCAK_WIDTH, the
 * number of states. */
#include "common/keccak_x2/permute.h"

#include <string.h>

#if KR_WASM
#include "common/keccak_x2/wasm/rounds.h"
#elif KR_X86 == 512
#include "common/keccak_x2/x86/avx512.h"
#else
#include "common/keccak_x2/x86/avx2.h"
#endif

/* A word of the first states of a group. */
typedef word stored_word __attribute__((may_alias));

#if KR_KECCAK_WIDTH == 2

void KR_COMMON_NAME(keccak_x2)(uint64_t *states)
{
    permute((stored_word *)states);
}

#else

KR_INLINE void load_state(word *state, const uint64_t *states)
{
    KR_UNROLL
    for (size_t i = 0; i < KR_KECCAK_WORDS; i++)
#if KR_KECCAK_WIDTH == 1
        state[i] = (word){states[i * KR_KECCAK_GROUP]};
#else
        state[i] = *(const stored_word *)&states[i * KR_KECCAK_GROUP];
#endif
}

KR_INLINE void store_state(uint64_t *states, const word *state)
{
    KR_UNROLL
    for (size_t i = 0; i < KR_KECCAK_WORDS; i++)
        *(stored_word *)&states[i * KR_KECCAK_GROUP] = state[i];
}

#if KR_KECCAK_WIDTH == 1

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
        state[i] ^= (word){bytes};
    }
}

KR_INLINE void squeeze(uint8_t *out, const word *state, size_t rate)
{
    KR_UNROLL
    for (size_t i = 0; i < KR_SHAKE128_RATE / 8; i++) {
        if (!in_block(i, rate))
            return;
        const word lanes = state[i];
        memcpy(out + 8 * i, &lanes, 8);
    }
}

size_t KR_COMMON_NAME(keccak_x1)(uint64_t *states, const uint8_t *in, uint8_t *out, size_t bytes,
                                 size_t rate)
{
    word state[KR_KECCAK_WORDS];

    load_state(state, states);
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
    store_state(states, state);
    return bytes;
}

#else

#if KR_KECCAK_WIDTH == 4
#define PERMUTE_LANES KR_COMMON_NAME(keccak_x4)
#else
#define PERMUTE_LANES KR_COMMON_NAME(keccak_x8)
#endif

void PERMUTE_LANES(uint64_t *states)
{
    word state[KR_KECCAK_WORDS];

    load_state(state, states);
    permute(state);
    store_state(states, state);
}

#endif
#endif
