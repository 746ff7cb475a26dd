/* Products modulo 3, as Toeplitz products of integers that hold four trits each.
 *
 * The class Trits in polymul/tmvp/generate/formats.py explains the method. The first coefficients
 * of a product lack the carry from the limb below, so the matrix starts a limb early: with
 * t[k] = b[k - LIMB mod n], the product is c[i - LIMB mod n] = sum of t[i - j] * a[j]. */
#include <string.h>

#include "common/vector/vector.h"
#include "polymul/narrow/vector/trits.h"
#include "polymul/tmvp/header.h"

/* Defines WAYS, BLOCK and `product`, which follows each block of c with a vector of carries. Each
 * byte of c is at most 29. It takes WORK_BYTES, and may overlap t. */
#include TMVP_HEADER(trits)

enum { LIMB = 4, SIDE = WAYS * BLOCK, STRIDE = BLOCK + KR_LANES8, THIRD = 85 };

_Static_assert(SIDE >= KR_PADDED && SIDE >= KR_N + LIMB - 1, "the matrix is too small");
_Static_assert(WORK_BYTES >= 2 * (SIDE + KR_LANES8), "the diagonals do not fit");

/* In: -1 <= x - y <= 59. Out: that modulo 3, as -1, 0 or 1. Bytes wrap like thirds of 256. These
 * fall short by 0 to 19, and once that error is centred their top two bits decide. */
KR_INLINE kr_s8v centred_difference(kr_u8v x, kr_u8v y)
{
    return vrshrq_n_s8((kr_s8v)(x * THIRD + (10 - y * THIRD)), 6);
}

KR_INLINE void multiply_rows(int8_t *out, const int8_t *a, const int8_t *upper, const int8_t *lower,
                             size_t count)
{
    KR_ALIGNED uint8_t vector[SIDE], c[WORK_BYTES];
    uint8_t *t = c + SIDE + KR_LANES8, *period = t + LIMB;

    /* Downwards, so that the second period overwrites the padding of the first. */
#pragma GCC unroll 4
    for (ptrdiff_t i = KR_PADDED - KR_LANES8; i >= 0; i -= KR_LANES8) {
        const kr_u8v above = kr_load_u8(upper + i) * THIRD, below = kr_load_u8(lower + i) * THIRD;
        kr_store_u8(vector + i, kr_load_u8(a + i) * THIRD);
        kr_store_u8(period - KR_N + i, below);
        kr_store_u8(period + i, above);
    }
    memset(c, 0, (size_t)(period - KR_N - c));
    memcpy(period - KR_N - LIMB, period - LIMB, LIMB);
    memset(period + KR_PADDED, 0, SIDE - KR_PADDED);
    memset(vector + KR_PADDED, 0, SIDE - KR_PADDED);

    /* The first split is Karatsuba's, whose last child serves only the upper half. */
    product(c, vector, t, count + LIMB <= SIDE / 2 ? 2 * CHILDREN / 3 : CHILDREN);

    /* Once its carries have the next block's first limb, a block's coefficients lie together. */
    for (uint8_t *carries = c + BLOCK; carries < c + (WAYS - 1) * STRIDE; carries += STRIDE)
        kr_store_u8(carries, kr_load_u8(carries) + kr_load_u8(carries + KR_LANES8));

    const kr_u8v last =
        (kr_u8v)centred_difference(kr_splat_u8(KR_WRAP ? c[LIMB - 1] : 0), kr_splat_u8(0));
    const uint8_t *sums = c + LIMB;
#pragma GCC unroll 1
    for (size_t first = 0; first < count; first += BLOCK, sums += STRIDE) {
        KR_UNROLL
        for (ptrdiff_t i = 0; i < BLOCK; i += KR_LANES8)
            if (i < KR_PADDED % BLOCK || first + BLOCK <= KR_PADDED)
                kr_store_s8(out + first + i, centred_difference(kr_load_u8(sums + i), last));
    }
    memset(out + KR_N - KR_WRAP, 0, KR_PADDED - KR_N + KR_WRAP);
}

/* With the frames of `product` and its kernel. */
const size_t kr_multiply_trits_stack = DIAGONALS_STACK + SIDE + WORK_BYTES + STACK_BYTES + 128;
