/* Packing and unpacking trits on NEON. */
#include "schemes/ntru/vector/trits.h"

/* A vector that starts this far before a pair of bytes' digits has those of one in each half. */
#define LEAD (KR_LANES8 / 2 - DIGITS)

/* Coefficients from `first` on. Near an edge `first` is a constant, and zeros stand for the rest.
 */
KR_INLINE kr_u8v load_from(const struct ntru_ternary *a, ptrdiff_t first, bool near_edge)
{
    const ptrdiff_t last = KR_PADDED - KR_LANES8;
    if (!near_edge || (first >= 0 && first <= last))
        return kr_load_u8(&a->c[first]);
    const ptrdiff_t inside = first < 0 ? 0 : last;
    return kr_look_up(kr_load_u8(&a->c[inside]), KR_BYTE_NUMBERS + (uint8_t)(first - inside));
}

/* Weighs the digits, and sums each half of eight vectors, to at most 242. As an unsigned byte -1 is
 * large, so a minimum makes it 2. */
KR_INLINE void pack_vector(uint8_t *bytes, const struct ntru_ternary *a, ptrdiff_t i,
                           bool near_edge)
{
    const kr_u8v weights = {0, 0, 0, 1, 3, 9, 27, 81, 1, 3, 9, 27, 81, 0, 0, 0};
    kr_u8v x[8];
    KR_UNROLL
    for (ptrdiff_t pair = 0; pair < 8; pair++) {
        const kr_u8v digits = load_from(a, DIGITS * (i + 2 * pair) - LEAD, near_edge);
        x[pair] = kr_min_u8(digits, kr_splat_u8(2)) * weights;
    }
    const kr_u8v low = vpaddq_u8(vpaddq_u8(x[0], x[1]), vpaddq_u8(x[2], x[3]));
    const kr_u8v high = vpaddq_u8(vpaddq_u8(x[4], x[5]), vpaddq_u8(x[6], x[7]));
    kr_store_u8(&bytes[i], vpaddq_u8(low, high));
}

void ntru_pack_trits(uint8_t bytes[restrict NTRU_TRIT_BYTES], const struct ntru_ternary *restrict a)
{
    pack_vector(bytes, a, 0, true);
    _Pragma("GCC unroll 1") for (ptrdiff_t i = KR_LANES8; i < LAST_VECTOR; i += KR_LANES8)
        pack_vector(bytes, a, i, false);
    pack_vector(bytes, a, LAST_VECTOR, true);
}

/* In: any bytes b. Out: (b mod 243) / 243 in 256ths, rounded up. That adds 13b/243, for which
 * (b + 19) * 1752 / 2^15 is close enough to give the right digits of all 243 values. */
KR_INLINE kr_u8v to_fractions(kr_u8v bytes)
{
    const kr_u8v b = kr_min_u8(bytes, bytes - 243);
    const kr_s16v ratio = kr_splat_s16(1752), bias = kr_splat_s16(19);
    const kr_s16v low = (kr_s16v)vaddw_u8((kr_u16v)bias, vget_low_u8(b));
    const kr_s16v high = (kr_s16v)vaddw_high_u8((kr_u16v)bias, b);
    return b + kr_low_bytes((kr_u16v)vqdmulhq_s16(low, ratio), (kr_u16v)vqdmulhq_s16(high, ratio));
}

/* Multiplying a fraction by 3 drops its first digit, which says in which third it lies. */
KR_INLINE void unpack_vector(int8_t *coefficients, kr_u8v fractions)
{
    const kr_u8v powers = {81, 27, 9, 3, 1};
    KR_UNROLL
    for (size_t i = 0; i < DIGITS * KR_LANES8; i += KR_LANES8) {
        kr_u8v owners = {0}, scales = {0};
        KR_UNROLL
        for (size_t lane = 0; lane < KR_LANES8; lane++) {
            owners[lane] = (uint8_t)((i + lane) / DIGITS);
            scales[lane] = powers[(i + lane) % DIGITS];
        }
        const kr_u8v x = kr_look_up(fractions, owners) * scales;
        kr_store_u8(&coefficients[i],
                    vsriq_n_u8((kr_u8v)(x > 2 * 256 / 3), (kr_u8v)(x > 256 / 3), 7));
    }
}

void ntru_unpack_trits(struct ntru_ternary *restrict out,
                       const uint8_t bytes[restrict NTRU_TRIT_BYTES])
{
    /* Each vector's fractions are made a turn early, since they take long. */
    kr_u8v fractions = to_fractions(kr_load_u8(bytes));
    for (size_t i = 0; i < LAST_VECTOR; i += KR_LANES8) {
        const size_t next = i + KR_LANES8 < LAST_VECTOR ? i + KR_LANES8 : LAST_VECTOR;
        const kr_u8v following = to_fractions(kr_load_u8(&bytes[next]));
        unpack_vector(&out->c[DIGITS * i], fractions);
        fractions = following;
    }
    unpack_vector(&out->c[DIGITS * LAST_VECTOR], fractions);
    ZERO_FROM(out->c, NTRU_DEGREE);
}
