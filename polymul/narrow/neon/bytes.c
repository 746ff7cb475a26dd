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

/* Defines `tiers`, from the fewest bits up, and SIDE, the most that one of them rounds n up to.
 * Their c takes WORK_BYTES, and may overlap t. */
#include TMVP_HEADER(bytes)

enum { LENGTH = KR_LARGER(SIDE, KR_PADDED), ROOM = KR_LARGER(WORK_BYTES, 2 * LENGTH) };

void kr_multiply_bytes(uint8_t *out, const uint8_t *a, const uint8_t *b, unsigned bits)
{
    KR_ALIGNED uint8_t vector[LENGTH], c[ROOM];
    uint8_t *t = c + LENGTH;

    /* Downwards, so that the second period overwrites the padding of the first. */
#pragma GCC unroll 4
    for (ptrdiff_t i = KR_PADDED - KR_LANES8; i >= 0; i -= KR_LANES8) {
        const kr_u8v diagonals = kr_load_u8(b + i);
        kr_store_u8(vector + i, vrev32q_u8(kr_load_u8(a + i)));
        kr_store_u8(t - KR_N + i, diagonals);
        kr_store_u8(t + i, diagonals);
    }
    memset(c, 0, LENGTH - KR_N);
    memset(t + KR_PADDED, 0, LENGTH - KR_PADDED);
    memset(vector + KR_PADDED, 0, LENGTH - KR_PADDED);

    const struct tier *tier = tiers;
    while (tier->bits < bits && tier + 1 < tiers + KR_COUNT(tiers))
        tier++;
    tier->product(c, vector, t);

    const kr_u8v transpose = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
#pragma GCC unroll 4
    for (size_t i = 0; i < KR_N; i += KR_LANES8)
        kr_store_u8(out + i, vqtbl1q_u8(kr_load_u8(c + i), transpose));
    memset(out + KR_N, 0, KR_PADDED - KR_N);
}

const size_t kr_multiply_bytes_stack = LENGTH + ROOM + STACK_BYTES;
