/* Polynomials modulo (2, x^n - 1): conversions and carry-less products. */
#include "schemes/ntru/neon_wasm/binary.h"

void ntru_to_bits(struct ntru_bits *out, const struct ntru_bytes *a)
{
    for (size_t i = 0; i < VECTORS; i++) {
        kr_u8v x[8];
        KR_UNROLL
        for (size_t j = 0; j < 8; j++) {
            const size_t first = KR_LANES8 * (8 * i + j);
            x[j] = kr_splat_u8(0);
            if (first < KR_PADDED)
                x[j] = vtstq_u8(kr_load_u8(&a->c[first]), kr_splat_u8(1)) & bit_of_lane;
        }
        const kr_u8v low = vpaddq_u8(vpaddq_u8(x[0], x[1]), vpaddq_u8(x[2], x[3]));
        const kr_u8v high = vpaddq_u8(vpaddq_u8(x[4], x[5]), vpaddq_u8(x[6], x[7]));
        kr_store_u8(&out->words[2 * i], vpaddq_u8(low, high));
    }
}

void ntru_from_bits(struct ntru_bytes *out, const struct ntru_bits *a)
{
    const uint8_t *bytes = (const uint8_t *)a->words;
    const kr_u8v last = kr_splat_u8(a->words[NTRU_DEGREE / 64] >> NTRU_DEGREE % 64 & 1);
    FOR_EACH_VECTOR (i, KR_LANES8) {
        const kr_u8v x =
            vcombine_u8(vld1_dup_u8(&bytes[i >> 3]), vld1_dup_u8(&bytes[(i >> 3) + 1]));
        kr_store_u8(&out->c[i], (vtstq_u8(x, bit_of_lane) & 1) ^ last);
    }
    ZERO_FROM(out->c, KR_N);
}

KR_INLINE kr_u8v reverse_bits(kr_u8v x)
{
    const kr_u64v words = (kr_u64v)vrev64q_u8(vrbitq_u8(x));
    return (kr_u8v)straddle(words, words);
}

/* A limb is the widest operand of a carry-less multiplication. `multiply_limbs` multiplies one half
 * of a vector by a repeated limb, and `limb_halves` collects the low or high limbs of products. */
#ifdef __ARM_FEATURE_AES /* which brings the 64-bit pmull */

#define LIMB_BYTES 8

KR_INLINE kr_u8v splat_limb(const struct ntru_bits *a, size_t i)
{
    return (kr_u8v)kr_splat_u64(a->words[i]);
}

KR_INLINE kr_u8v multiply_limbs(kr_u8v x, kr_u8v limb, bool upper)
{
    const poly64x2_t p = (poly64x2_t)x, q = (poly64x2_t)limb;
    return vreinterpretq_u8_p128(upper ? vmull_high_p64(p, q)
                                       : vmull_p64(vgetq_lane_p64(p, 0), vgetq_lane_p64(q, 0)));
}

KR_INLINE kr_u8v limb_halves(const kr_u8v products[2], bool high)
{
    const kr_u64v x = (kr_u64v)products[0], y = (kr_u64v)products[1];
    return (kr_u8v)(high ? vuzp2q_u64(x, y) : vuzp1q_u64(x, y));
}

#else

#define LIMB_BYTES 1

KR_INLINE kr_u8v splat_limb(const struct ntru_bits *a, size_t i)
{
    return kr_splat_u8(((const uint8_t *)a->words)[i]);
}

KR_INLINE kr_u8v multiply_limbs(kr_u8v x, kr_u8v limb, bool upper)
{
    const poly8x16_t p = (poly8x16_t)x, q = (poly8x16_t)limb;
    return (kr_u8v)(upper ? vmull_high_p8(p, q) : vmull_p8(vget_low_p8(p), vget_low_p8(q)));
}

KR_INLINE kr_u8v limb_halves(const kr_u8v products[2], bool high)
{
    return high ? vuzp2q_u8(products[0], products[1]) : vuzp1q_u8(products[0], products[1]);
}

#endif

#define LIMBS_PER_WORD (8 / LIMB_BYTES)
#define LAST_WORD (NTRU_DEGREE / 64)

/* With two periods of `a` end to end, each limb of `b` multiplies one window of them, and the sum
 * needs no reduction. Sums start one limb early, for the high half that carries into limb 0.
 * Limbs that are whole words apart share the vectors of their windows. */
KR_INLINE void multiply(struct ntru_bits *out, const struct ntru_bits *a, const struct ntru_bits *b,
                        size_t bits)
{
    KR_ALIGNED uint64_t periods[PERIOD_WORDS];
    fill_periods(periods, a);

    const size_t window_words = (bits + 8 * LIMB_BYTES + 63) >> 6;
    kr_u8v sums[VECTORS + 1][2] = {0};
    _Pragma("GCC unroll 1") for (size_t j = 0; j < LIMBS_PER_WORD; j++)
    {
        const uint8_t *windows =
            (const uint8_t *)&periods[WORDS - LAST_WORD] - LIMB_BYTES * (j + 1);
        KR_UNROLL
        for (size_t word = 0; word <= LAST_WORD; word++) {
            const kr_u8v limb = splat_limb(b, LIMBS_PER_WORD * word + j);
            KR_UNROLL
            for (size_t i = 0; i < window_words; i++) {
                const size_t at = LAST_WORD - word + i;
                const kr_u8v x = kr_load_u8(&windows[KR_VECTOR_BYTES * (at >> 1)]);
                sums[i >> 1][i & 1] ^= multiply_limbs(x, limb, at & 1);
            }
        }
    }

    KR_UNROLL
    for (size_t i = 0; 128 * i < bits; i++) {
        const kr_u8v low = limb_halves(sums[i], false), next = limb_halves(sums[i + 1], false);
        const kr_u8v x = vextq_u8(low, next, LIMB_BYTES) ^ limb_halves(sums[i], true);
        kr_store_u8(&out->words[2 * i], x & first_bits(bits, i));
    }
}
