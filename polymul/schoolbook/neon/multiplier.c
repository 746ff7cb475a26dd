/* The schoolbook product on NEON: every coefficient times every other, by multiply-by-lane. */
#include "polymul/schoolbook/vector/windows.h"

/* A tile pairs TILE vectors of outputs with as many of a. Pairs on one diagonal share windows. */
enum { TILE = 4, TILE_COEFFICIENTS = TILE * KR_LANES16 };

/* Adds window * a[lane] to a sum; the compiler folds the lane into the multiplication. */
#if KR_LOG_Q
/* Sums wrap modulo 2^16, a multiple of q. Each column of a tile has its own, so that enough
 * multiplications are independent to fill four pipes. */
typedef struct {
    kr_s16v column[TILE];
} sum_t;

KR_INLINE sum_t start_sum(kr_s16v earlier)
{
    return (sum_t){{earlier}};
}

KR_INLINE void add_product(sum_t *sum, int column, kr_s16v window, int16_t a)
{
    sum->column[column] = vmlaq_n_s16(sum->column[column], window, a);
}

KR_INLINE kr_s16v end_sum(const sum_t *sum)
{
    kr_u16v total = (kr_u16v)sum->column[0];
    for (int column = 1; column < TILE; column++)
        total += (kr_u16v)sum->column[column];
    return (kr_s16v)total;
}

KR_INLINE kr_s16v window_form(kr_s16v b)
{
    return b;
}
#else
/* Sums are exact: with |a| < q and |t| < 0.55 q, one product stays below 0.75 * 2^31. */
typedef struct {
    kr_s32v low, high;
} sum_t;

KR_INLINE sum_t start_sum(kr_s16v earlier)
{
    return (sum_t){vmovl_s16(vget_low_s16(earlier)), vmovl_high_s16(earlier)};
}

KR_INLINE void add_product(sum_t *sum, int column, kr_s16v window, int16_t a)
{
    (void)column;
    sum->low = vmlal_n_s16(sum->low, vget_low_s16(window), a);
    sum->high = vmlal_high_n_s16(sum->high, window, a);
}

/* Barrett reduction. The quotient is off by at most 1/2 + 0.75/2, so the result is below q. */
KR_INLINE kr_s16v reduce(kr_s32v x)
{
    enum { RECIPROCAL = ((INT64_C(1) << 31) + KR_Q / 2) / KR_Q };
    kr_s32v quotient = kr_mulhi_round_s32(x, kr_splat_s32(RECIPROCAL));
    return (kr_s16v)kr_mls_s32(x, quotient, kr_splat_s32(KR_Q));
}

KR_INLINE kr_s16v end_sum(const sum_t *sum)
{
    return vuzp1q_s16(reduce(sum->low), reduce(sum->high));
}

/* In: |b| < q. Out: below 0.55 q, since the quotient is off by at most 1/2 + q/2^16. */
KR_INLINE kr_s16v window_form(kr_s16v b)
{
    enum { RECIPROCAL = ((1 << 15) + KR_Q / 2) / KR_Q };
    return kr_mls_s16(b, kr_mulhi_round_s16(b, kr_splat_s16(RECIPROCAL)), kr_splat_s16(KR_Q));
}
#endif

static void copy(void *to, const int16_t *from)
{
    memcpy(to, from, POLY_BYTES);
}

KR_INLINE void add_tile(sum_t sums[TILE], const int16_t *a, const int16_t *t)
{
    kr_s16v columns[TILE];

    KR_UNROLL
    for (int column = 0; column < TILE; column++)
        columns[column] = kr_load_s16(a + column * KR_LANES16);
    KR_UNROLL
    for (int lane = 0; lane < KR_LANES16; lane++) {
        KR_UNROLL
        for (int column = 0; column < TILE; column++) {
            KR_UNROLL
            for (int row = 0; row < TILE; row++) {
                kr_s16v window = kr_load_s16(t + (row - column) * KR_LANES16 - lane);
                add_product(&sums[row], column, window, columns[column][lane]);
            }
        }
    }
}

/* c += a * b, with c reduced before and after. */
static void add_term(int16_t *c, const int16_t *a, const int16_t *t)
{
    for (int i = 0; i < KR_PADDED; i += TILE_COEFFICIENTS) {
        sum_t sums[TILE];
        KR_UNROLL
        for (int row = 0; row < TILE; row++)
            sums[row] = start_sum(kr_load_s16(c + i + row * KR_LANES16));
        for (int j = 0; j < KR_PADDED; j += TILE_COEFFICIENTS)
            add_tile(sums, a + j, t + i - j);
        KR_UNROLL
        for (int row = 0; row < TILE; row++)
            kr_store_s16(c + i + row * KR_LANES16, end_sum(&sums[row]));
    }
}

static void dot(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    const int16_t *a = lhs;
    const int16_t *t = (const int16_t *)rhs + KR_PADDED;

    memset(acc, 0, POLY_BYTES);
    for (size_t term = 0; term < terms; term++)
        add_term(acc, a + term * KR_PADDED, t + term * 2 * KR_PADDED);
}

static const struct kr_product product = {
    POLY_BYTES, 2 * POLY_BYTES, POLY_BYTES, copy, extend, dot, finish,
};

const struct kr_multiplier KR_RING_NAME(schoolbook) = {
    .name = "schoolbook",
    .method = "schoolbook",
    .ring = &kr_this_ring,
    .small = &product,
    .full = &product,
    /* A tile's spilled windows */
    .stack_bytes = 40 * KR_VECTOR_BYTES,
};
