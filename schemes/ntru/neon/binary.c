/* Polynomials modulo (2, x^n - 1): conversions, reflection and carry-less products. */
#include "schemes/ntru/vector/binary.h"
#include "schemes/ntru/vector/lanes.h"

#define VECTORS NTRU_BIT_VECTORS
#define WORDS (2 * VECTORS)
#define SPARE_BITS (64 * WORDS - KR_N)

_Static_assert(SPARE_BITS % 64 > 1, "a shift by the spare bits, or one fewer, must split a word");

static const kr_u8v bit_of_lane = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};

/* Vector i of the polynomial whose first `count` bits are set. */
KR_INLINE kr_u8v first_bits(size_t count, size_t i)
{
    const uint64_t partial = ((uint64_t)1 << (count & 63)) - 1;
    kr_u64v mask = {0};
    KR_UNROLL
    for (size_t lane = 0; lane < KR_LANES64; lane++) {
        const size_t word = KR_LANES64 * i + lane;
        mask[lane] = word < count >> 6 ? UINT64_MAX : word == count >> 6 ? partial : 0;
    }
    return (kr_u8v)mask;
}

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

/* Vector i of all the bits in reverse order, and then zeros. */
KR_INLINE kr_u64v reversed(const kr_u8v a[VECTORS], size_t i)
{
    if (i >= VECTORS)
        return kr_splat_u64(0);
    const kr_u64v x = (kr_u64v)vrev64q_u8(vrbitq_u8(a[VECTORS - 1 - i]));
    return vextq_u64(x, x, 1);
}

/* Vector i of a(1/x), without its constant term. Reversal moves bit k to n - k + SHIFT. */
KR_INLINE kr_u8v reflected(const kr_u8v a[VECTORS], size_t i)
{
    enum { SHIFT = SPARE_BITS - 1 };
    const kr_u64v own = reversed(a, i), next = reversed(a, i + 1);
    const kr_u64v between = vextq_u64(own, next, 1);
    const kr_u64v low = SHIFT < 64 ? own : between, high = SHIFT < 64 ? between : next;
    return (kr_u8v)(low >> SHIFT % 64 | high << (64 - SHIFT % 64)) & first_bits(KR_N, i);
}

void ntru_conjugate_bits(struct ntru_bits *out, const struct ntru_bits *a)
{
    kr_u8v x[VECTORS];
    memcpy(x, a->words, sizeof x);
    KR_UNROLL
    for (size_t i = 0; i < VECTORS; i++)
        kr_store_u8(&out->words[2 * i], reflected(x, i) | (x[i] & first_bits(1, i)));
}

void ntru_mirror_bits(struct ntru_bits *a)
{
    kr_u8v x[VECTORS];
    KR_UNROLL
    for (size_t i = 0; i < VECTORS; i++)
        x[i] = i < NTRU_HALF_VECTORS ? kr_load_u8(&a->words[2 * i]) & first_bits(NTRU_HALF_BITS, i)
                                     : kr_splat_u8(0);
    KR_UNROLL
    for (size_t i = 0; i < VECTORS; i++)
        kr_store_u8(&a->words[2 * i], i + 1 < NTRU_HALF_VECTORS ? x[i] : x[i] | reflected(x, i));
}

/* A limb is the widest operand of a carry-less multiplication. `multiply_limbs` multiplies one half
 * of a vector by a repeated limb, and `limb_halves` collects the low or high limbs of products. */
#ifdef __ARM_FEATURE_SHA3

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

#define LIMBS KR_CEIL_DIV(KR_N, 8 * LIMB_BYTES)

/* Writes the vectors that hold the first `bits` bits of a*b, with zeros after those bits.
 *
 * With two periods of `a` end to end, each limb of `b` multiplies one window of them, and the sum
 * needs no reduction. Sums start one limb early, for the high half that carries into limb 0. */
KR_INLINE void multiply(struct ntru_bits *out, const struct ntru_bits *a, const struct ntru_bits *b,
                        size_t bits)
{
    KR_ALIGNED uint64_t periods[2 * WORDS + 2];
    kr_u64v previous = kr_splat_u64(0);
    KR_UNROLL
    for (size_t i = 0; i < WORDS; i += 2) {
        const kr_u64v x = kr_load_u64(&a->words[i]), below = vextq_u64(previous, x, 1);
        const kr_u64v high = SPARE_BITS < 64 ? x : below, low = SPARE_BITS < 64 ? below : previous;
        kr_store_u64(&periods[i], high << SPARE_BITS % 64 | low >> (64 - SPARE_BITS % 64));
        kr_store_u64(&periods[WORDS + i], x);
        previous = x;
    }
    kr_store_u64(&periods[2 * WORDS], kr_splat_u64(0));

    const size_t window_words = (bits + 8 * LIMB_BYTES + 63) >> 6;
    kr_u8v sums[VECTORS + 1][2] = {0};
#pragma GCC unroll 4
    for (size_t j = 0; j < LIMBS; j++) {
        const uint8_t *window = (const uint8_t *)&periods[WORDS] - LIMB_BYTES * (j + 1);
        const kr_u8v limb = splat_limb(b, j);
        KR_UNROLL
        for (size_t i = 0; i < window_words; i++)
            sums[i >> 1][i & 1] ^=
                multiply_limbs(kr_load_u8(&window[KR_VECTOR_BYTES * (i >> 1)]), limb, i & 1);
    }

    KR_UNROLL
    for (size_t i = 0; 128 * i < bits; i++) {
        const kr_u8v low = limb_halves(sums[i], false), next = limb_halves(sums[i + 1], false);
        const kr_u8v x = vextq_u8(low, next, LIMB_BYTES) ^ limb_halves(sums[i], true);
        kr_store_u8(&out->words[2 * i], x & first_bits(bits, i));
    }
}

void ntru_multiply_bits(struct ntru_bits *out, const struct ntru_bits *a, const struct ntru_bits *b)
{
    multiply(out, a, b, KR_N);
}

void ntru_multiply_to_symmetric(struct ntru_bits *out, const struct ntru_bits *a,
                                const struct ntru_bits *b)
{
    multiply(out, a, b, NTRU_HALF_BITS);
    ntru_mirror_bits(out);
}
