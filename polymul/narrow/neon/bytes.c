/* Products modulo a small power of two, as Toeplitz products in byte lanes.
 *
 * With t[k] = t[k - n] = b[k], the product is c[i] = sum of t[i - j] * a[j]. The class Bytes in
 * polymul/tmvp/generate/formats.py explains the orders of a and c. */
#include <string.h>

#include "common/vector/vector.h"
#include "polymul/narrow/narrow.h"
#include "polymul/tmvp/header.h"

struct tier {
    unsigned bits;
    void (*product)(uint8_t *c, const uint8_t *a, const uint8_t *t);
};

/* Defines `tiers`, from the fewest bits up, and SIDE, the most that one of them rounds n up to. */
#include TMVP_HEADER(bytes)

enum { LENGTH = SIDE > KR_PADDED ? SIDE : KR_PADDED };

void kr_multiply_bytes(uint8_t *out, const uint8_t *a, const uint8_t *b, unsigned bits)
{
    KR_ALIGNED uint8_t vector[LENGTH], diagonals[2 * LENGTH];
    uint8_t *t = diagonals + LENGTH, *c = vector;

    memset(diagonals, 0, LENGTH - KR_N);
    for (size_t i = 0; i < KR_PADDED; i += KR_LANES8)
        kr_store_u8(t - KR_N + i, kr_load_u8(b + i));
    for (size_t i = 0; i < KR_PADDED; i += KR_LANES8) {
        kr_store_u8(t + i, kr_load_u8(b + i));
        kr_store_u8(vector + i, vrev32q_u8(kr_load_u8(a + i)));
    }
    memset(t + KR_PADDED, 0, LENGTH - KR_PADDED);
    memset(vector + KR_PADDED, 0, LENGTH - KR_PADDED);

    const struct tier *tier = tiers;
    while (tier->bits < bits && tier + 1 < tiers + KR_COUNT(tiers))
        tier++;
    tier->product(c, vector, t);

    const kr_u8v transpose = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    for (size_t i = 0; i < KR_N; i += KR_LANES8)
        kr_store_u8(out + i, vqtbl1q_u8(kr_load_u8(c + i), transpose));
    memset(out + KR_N, 0, KR_PADDED - KR_N);
}

const size_t kr_multiply_bytes_stack = 3 * LENGTH + STACK_BYTES;
