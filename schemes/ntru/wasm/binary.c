/* Polynomials modulo (2, x^n - 1): conversions and carry-less products. */
#include "schemes/ntru/neon_wasm/binary.h"

void ntru_to_bits(struct ntru_bits *out, const struct ntru_bytes *a)
{
    memset(out, 0, sizeof *out);
    FOR_EACH_VECTOR (i, KR_LANES8) {
        const uint16_t bits = (uint16_t)wasm_i8x16_bitmask((v128_t)(kr_load_u16(&a->c[i]) << 7));
        memcpy((uint8_t *)out->words + (i >> 3), &bits, sizeof bits);
    }
}

void ntru_from_bits(struct ntru_bytes *out, const struct ntru_bits *a)
{
    const kr_u8v last = kr_splat_u8(a->words[NTRU_DEGREE / 64] >> NTRU_DEGREE % 64 & 1);
    FOR_EACH_VECTOR (i, KR_LANES8) {
        const kr_u8v bits = (kr_u8v)wasm_v128_load16_splat((const uint8_t *)a->words + (i >> 3));
        const kr_u8v x = kr_look_up(bits, KR_BYTE_NUMBERS >> 3);
        kr_store_u8(&out->c[i], kr_min_u8(x & bit_of_lane, kr_splat_u8(1)) ^ last);
    }
    ZERO_FROM(out->c, KR_N);
}

KR_INLINE kr_u8v reverse_bits(kr_u8v x)
{
    const kr_u8v nibbles = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
    x = kr_look_up(nibbles << 4, x & 15) | kr_look_up(nibbles, x >> 4);
    return (kr_u8v)kr_reverse_s8((kr_s8v)x);
}

/* Wasm has no carry-less product. Each bit of `b` masks one window of the two periods, and the sum
 * needs no reduction. Windows start at whole bytes, so the periods move up between eight passes. */
KR_INLINE void multiply(struct ntru_bits *out, const struct ntru_bits *a, const struct ntru_bits *b,
                        size_t bits)
{
    KR_ALIGNED uint64_t periods[PERIOD_WORDS];
    fill_periods(periods, a);

    const size_t count = KR_CEIL_DIV(bits, 128);
    kr_u8v sums[VECTORS] = {0};
    /* If Clang knew that a mask's lanes are equal, it might choose between vectors instead, and on
     * such a choice engines branch. */
    static const uint64_t ones[] = {UINT64_MAX / UINT8_MAX, UINT64_MAX / UINT8_MAX};
    kr_u8v own = kr_load_u8(kr_hide(ones));
#pragma GCC unroll 1
    for (unsigned bit = 0; bit < 8; bit++, own += own) {
#pragma GCC unroll 2
        for (size_t j = 0; j < KR_CEIL_DIV(KR_N, 8); j++) {
            const uint8_t *window = kr_hide((const uint8_t *)&periods[WORDS] - j);
            const kr_u8v mask =
                (kr_u8v)((kr_splat_u8(((const uint8_t *)b->words)[j]) & own) == own);
            KR_UNROLL
            for (size_t i = 0; i < count; i++)
                sums[i] ^= kr_load_u8(&window[KR_VECTOR_BYTES * i]) & mask;
        }
        kr_u64v previous = kr_splat_u64(0);
        KR_UNROLL
        for (size_t i = 0; i < VECTORS + count; i++) {
            const kr_u64v x = kr_load_u64(&periods[2 * i]);
            kr_store_u64(&periods[2 * i], x << 1 | straddle(previous, x) >> 63);
            previous = x;
        }
    }
    KR_UNROLL
    for (size_t i = 0; i < count; i++)
        kr_store_u8(&out->words[2 * i], sums[i] & first_bits(bits, i));
}
