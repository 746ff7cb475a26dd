/* Keccak-f[1600] in portable C. Unrolling the round turns every index and rotation into a
 * constant. */
#include <string.h>

#include "common/hash_constants.h"
#include "common/keccak/keccak.h"

KR_INLINE uint64_t rotate_left(uint64_t x, unsigned bits)
{
    return x << bits | x >> (-bits & 63);
}

/* i mod 5, for i < 10. */
KR_INLINE unsigned wrap(unsigned i)
{
    return i < 5 ? i : i - 5;
}

KR_INLINE void apply_round(uint64_t *restrict out, const uint64_t *restrict in, uint64_t constant)
{
    uint64_t parity[5], theta[5];

    KR_UNROLL
    for (unsigned x = 0; x < 5; x++)
        parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
    KR_UNROLL
    for (unsigned x = 0; x < 5; x++)
        theta[x] = parity[wrap(x + 4)] ^ rotate_left(parity[wrap(x + 1)], 1);

    /* Pi takes word (x, y) from (x + 3y, x). */
    unsigned three_y = 0;
    KR_UNROLL
    for (unsigned y = 0; y < 5; y++) {
        uint64_t row[5];
        KR_UNROLL
        for (unsigned x = 0; x < 5; x++) {
            unsigned column = wrap(x + three_y), from = column + 5 * x;
            row[x] = rotate_left(in[from] ^ theta[column], kr_keccak_rotations[from]);
        }
        KR_UNROLL
        for (unsigned x = 0; x < 5; x++)
            out[x + 5 * y] = row[x] ^ (~row[wrap(x + 1)] & row[wrap(x + 2)]);
        three_y = wrap(three_y + 3);
    }
    out[0] ^= constant;
}

void KR_COMMON_NAME(keccak_permute)(uint64_t state[KR_KECCAK_WORDS])
{
    uint64_t even[KR_KECCAK_WORDS], odd[KR_KECCAK_WORDS];

    memcpy(even, state, sizeof even);
    for (unsigned round = 0; round < KR_KECCAK_ROUNDS; round += 2) {
        apply_round(odd, even, kr_keccak_round_constants[round]);
        apply_round(even, odd, kr_keccak_round_constants[round + 1]);
    }
    memcpy(state, even, sizeof even);
}
