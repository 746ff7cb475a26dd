/* Products modulo 3, as Toeplitz products of integers that hold four trits each.
 *
 * The class Trits in polymul/tmvp/generate/formats.py explains the method. The first coefficients
 * of a product lack the carry from the limb below, so the matrix starts a limb early: with
 * t[k] = b[k - LIMB mod n], the product is c[i - LIMB mod n] = sum of t[i - j] * a[j]. */
#include <string.h>

#include "common/vector/vector.h"
#include "polymul/narrow/narrow.h"
#include "polymul/tmvp/header.h"

/* Defines WAYS, BLOCK and `product`, which follows each block of c with a vector of carries. Each
 * byte of c is at most 29. */
#include TMVP_HEADER(trits)

enum { LIMB = 4, SIDE = WAYS * BLOCK, STRIDE = BLOCK + KR_LANES8, THIRD = 85 };

_Static_assert(SIDE >= KR_PADDED && SIDE >= KR_N + LIMB - 1, "the matrix is too small");

/* In: at most 58. Out: -1, 0 or 1. Bytes wrap like thirds of 256, and the error is below a 24th. */
KR_INLINE kr_s8v centre(kr_u8v x)
{
    return vrshrq_n_s8((kr_s8v)(vsraq_n_u8(x & 15, x, 4) * THIRD), 6);
}

void kr_multiply_trits(int8_t *out, const int8_t *a, const int8_t *b)
{
    KR_ALIGNED uint8_t vector[SIDE + KR_LANES8], diagonals[2 * SIDE + 2 * KR_LANES8];
    uint8_t *c = diagonals; /* The results take the operands' places. */
    int8_t *trits = (int8_t *)vector;
    uint8_t *t = diagonals + SIDE + KR_LANES8, *period = t + LIMB;

    memset(diagonals, 0, (size_t)(period - KR_N - diagonals));
    for (size_t i = 0; i < KR_PADDED; i += KR_LANES8)
        kr_store_u8(period - KR_N + i, kr_load_u8(b + i) * THIRD);
    for (size_t i = 0; i < KR_PADDED; i += KR_LANES8) {
        kr_store_u8(period + i, kr_load_u8(b + i) * THIRD);
        kr_store_u8(vector + i, kr_load_u8(a + i) * THIRD);
    }
    memcpy(period - KR_N - LIMB, period - LIMB, LIMB);
    memset(period + KR_PADDED, 0, SIDE - KR_PADDED);
    memset(vector + KR_PADDED, 0, SIDE - KR_PADDED);

    product(c, vector, t);

    kr_u8v carries = kr_splat_u8(0);
    for (size_t block = 0; block < WAYS; block++) {
        const uint8_t *sums = c + block * STRIDE;
        kr_store_s8(trits + block * BLOCK, centre(kr_load_u8(sums) + carries));
        for (size_t i = KR_LANES8; i < BLOCK; i += KR_LANES8)
            kr_store_s8(trits + block * BLOCK + i, centre(kr_load_u8(sums + i)));
        carries = kr_load_u8(sums + BLOCK);
    }
    out[KR_N - 1] = trits[LIMB - 1];
    memcpy(out, trits + LIMB, KR_N - 1);
    memset(out + KR_N, 0, KR_PADDED - KR_N);
}

/* With the frames of `product` and its kernel. */
const size_t kr_multiply_trits_stack = 3 * (SIDE + KR_LANES8) + STACK_BYTES + 128;
