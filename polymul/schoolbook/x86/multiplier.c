/* The schoolbook product on AVX2 and AVX-512: every coefficient times every other.
 *
 * One instruction multiplies a window by the pair (a[j + 1], a[j]) and adds neighbours, which
 * serves every second output. The outputs between take the window one place along. */
#include "polymul/schoolbook/vector/windows.h"
#include "polymul/x86_wasm/wide.h"

/* A tile is TILE vectors of outputs. Each window serves all of them in turn. */
enum { TILE = 4, TILE_COEFFICIENTS = TILE * KR_LANES16 };

#if KR_LOG_Q
/* Sums wrap modulo 2^16, a multiple of q. */
KR_INLINE kr_s16v window_form(kr_s16v b)
{
    return b;
}

KR_INLINE kr_s16v add_sums(kr_s16v earlier, kr_s16v low, kr_s16v high)
{
    (void)high;
    return (kr_s16v)((kr_u16v)earlier + (kr_u16v)low);
}
#else
/* Barrett's x * factor, for 0 < factor < q. Out: within q * (1/2 + |x| / 2^16). */
KR_INLINE kr_s16v scale(kr_s16v x, int16_t factor)
{
    kr_s16v ratio = kr_splat_s16((int16_t)((factor * (1 << 15) + KR_Q / 2) / KR_Q));
    kr_s16v product = kr_mul_s16(x, kr_splat_s16(factor));
    return kr_mls_s16(product, kr_mulhi_round_s16(x, ratio), kr_splat_s16(KR_Q));
}

/* b * 2^16, which Montgomery's reduction undoes. In: |b| < q. Out: below 0.56 q. */
KR_INLINE kr_s16v window_form(kr_s16v b)
{
    return scale(b, (1 << 16) % KR_Q);
}

/* Sums are exact: one product stays below 0.75 * 2^31, so the total here is below 0.91 * 2^15.
 * In and out: |earlier| < q. */
KR_INLINE kr_s16v add_sums(kr_s16v earlier, kr_s16v low, kr_s16v high)
{
    return scale(earlier + montgomery(low, high), 1);
}
#endif

static void swap_pairs(void *lhs, const int16_t *a)
{
    for (int j = 0; j < KR_PADDED; j += KR_LANES16) {
        kr_u32v pairs = kr_load_u32(a + j);
        kr_store_u32((int16_t *)lhs + j, pairs << 16 | pairs >> 16);
    }
}

/* The sums of a[j] * t[i - j], for each odd i of a tile. */
KR_INLINE void odd_sums(kr_u32v sums[TILE], const int16_t *swapped, const int16_t *t)
{
    KR_UNROLL
    for (int row = 0; row < TILE; row++)
        sums[row] = kr_splat_u32(0);
    _Pragma("GCC unroll 1") for (ptrdiff_t first = 0; first < KR_LANES16; first += 2)
    {
        kr_s16v windows[TILE];
        KR_UNROLL
        for (ptrdiff_t row = 1; row < TILE; row++)
            windows[row - 1] = kr_load_s16(t + row * KR_LANES16 - first);
        _Pragma("GCC unroll 4") for (ptrdiff_t j = 0; j < KR_PADDED; j += KR_LANES16)
        {
            uint32_t pair;
            memcpy(&pair, swapped + first + j, sizeof pair);
            KR_UNROLL
            for (int row = TILE - 1; row >= 0; row--) {
                windows[row] = row ? windows[row - 1] : kr_load_s16(t - first - j);
                sums[row] += kr_multiply_pairs(windows[row], (kr_s16v)kr_splat_u32(pair));
            }
        }
    }
}

static void dot_tile(int16_t *c, const int16_t *swapped, const int16_t *t, unsigned terms)
{
    memset(c, 0, TILE_COEFFICIENTS * sizeof *c);
    for (unsigned term = 0; term < terms; term++, swapped += KR_PADDED) {
        kr_u32v even[TILE], odd[TILE];
        odd_sums(even, swapped, t + (size_t)term * 2 * KR_PADDED - 1);
        odd_sums(odd, swapped, t + (size_t)term * 2 * KR_PADDED);
        for (int row = 0; row < TILE; row++) {
            kr_s16v low = (kr_s16v)((even[row] & 0xffffU) | odd[row] << 16);
            kr_s16v high = (kr_s16v)(even[row] >> 16 | (odd[row] & 0xffff0000U));
            int16_t *at = c + row * KR_LANES16;
            kr_store_s16(at, add_sums(kr_load_s16(at), low, high));
        }
    }
}

static void dot(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    enum { LAST = KR_PADDED - TILE_COEFFICIENTS }; /* may overlap the tile before it */
    const int16_t *t = (const int16_t *)rhs + KR_PADDED;

    for (int i = 0; i < KR_PADDED; i += TILE_COEFFICIENTS) {
        int start = i < LAST ? i : LAST;
        dot_tile((int16_t *)acc + start, lhs, t + start, terms);
    }
}

static const struct kr_product product = {
    POLY_BYTES, 2 * POLY_BYTES, POLY_BYTES, swap_pairs, extend, dot, finish,
};

const struct kr_multiplier KR_RING_NAME(schoolbook) = {
    .name = "schoolbook",
    .method = "schoolbook",
    .ring = &kr_this_ring,
    .small = &product,
    .full = &product,
    .stack_bytes = sizeof(kr_u32v[2 * TILE]),
};
