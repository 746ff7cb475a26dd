/* SHA-2's compression function in Wasm: the message schedule in vectors, beside scalar rounds. */
#include "common/nineties/ref/sha2_round.h"
#include "common/vector/neon_wasm/moves.h"

typedef sha2_word words __attribute__((vector_size(KR_VECTOR_BYTES)));

enum { WORD = sizeof(sha2_word), LANES = KR_VECTOR_BYTES / WORD, VECTORS = 16 / LANES };

KR_INLINE words small_sigma(words x, unsigned i, unsigned j, unsigned shift)
{
    return x >> i ^ x << (8 * WORD - i) ^ x >> j ^ x << (8 * WORD - j) ^ x >> shift;
}

/* The words that follow the 16 in `w`, whose oldest vector is w[first]. */
KR_INLINE words extend(const words w[VECTORS], size_t first)
{
    const size_t middle = first + VECTORS / 2;
    const words second = KR_WINDOW(w[first], w[(first + 1) % VECTORS], WORD);
    const words tenth = KR_WINDOW(w[middle % VECTORS], w[(middle + 1) % VECTORS], WORD);
    const words x = w[first] + small_sigma(second, SHA2_SMALL_SIGMA0) + tenth;
    const words last = w[(first + VECTORS - 1) % VECTORS], zero = {0};
    if (LANES == 2)
        return x + small_sigma(last, SHA2_SMALL_SIGMA1);

    /* The upper two lanes need the lower two. */
    const words lower = x + small_sigma(KR_WINDOW(last, zero, 8), SHA2_SMALL_SIGMA1);
    return lower + small_sigma(KR_WINDOW(zero, lower, 8), SHA2_SMALL_SIGMA1);
}

/* Sixteen rounds. Their addends pass through memory, from which an engine adds them at once. */
KR_INLINE void apply_rounds(sha2_word v[8], words w[VECTORS], size_t first, bool extends)
{
    KR_ALIGNED sha2_word addends[16];
    KR_UNROLL
    for (size_t i = 0; i < VECTORS; i++)
        kr_store_u8(&addends[LANES * i],
                    (kr_u8v)(w[i] + (words)kr_load_u8(&SHA2_ROUND_CONSTANTS[first + LANES * i])));
    const sha2_word *hidden = kr_hide(addends);
    KR_UNROLL
    for (unsigned t = 0; t < 16; t++) {
        if (extends && t % LANES == 0)
            w[t / LANES] = extend(w, t / LANES);
        apply_round(v, t, hidden[t]);
    }
}

void SHA2_COMPRESS(sha2_word state[8], const uint8_t *in, size_t blocks)
{
    for (; blocks > 0; blocks--, in += SHA2_BLOCK) {
        sha2_word v[8];
        words w[VECTORS];

        memcpy(v, state, sizeof v);
        KR_UNROLL
        for (size_t i = 0; i < VECTORS; i++)
            w[i] = (words)kr_look_up(kr_load_u8(in + KR_VECTOR_BYTES * i),
                                     KR_BYTE_NUMBERS ^ (WORD - 1));
#pragma GCC unroll 1
        for (size_t first = 0; first < SHA2_ROUNDS - 16; first += 16)
            apply_rounds(v, w, first, true);
        apply_rounds(v, w, SHA2_ROUNDS - 16, false);
        for (size_t i = 0; i < 8; i++)
            state[i] += v[i];
    }
}
