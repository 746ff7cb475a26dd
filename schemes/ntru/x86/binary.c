/* Polynomials modulo (2, x^n - 1): conversions and reflection. */
#include "schemes/ntru/x86/binary.h"
#include "schemes/ntru/poly.h"
#include "schemes/ternary/vector/arithmetic.h"

void ntru_to_bits(struct ntru_bits *out, const struct ntru_bytes *a)
{
    memset(out, 0, sizeof *out);
    FOR_EACH_VECTOR (i, KR_LANES8) {
        const int bits = _mm256_movemask_epi8((kr_xv)(kr_load_u16(&a->c[i]) << 7));
        memcpy((uint8_t *)out->words + (i >> 3), &bits, sizeof bits);
    }
}

void ntru_from_bits(struct ntru_bytes *out, const struct ntru_bits *a)
{
    const kr_u64v byte_of_lane = (kr_u64v){0, 1, 2, 3} * (UINT64_MAX / UINT8_MAX);
    const kr_u8v bit_of_lane = (kr_u8v)kr_splat_u64(NTRU_BIT_OF_BYTE);
    const kr_u8v last = kr_splat_u8(a->words[NTRU_DEGREE / 64] >> NTRU_DEGREE % 64 & 1);
    FOR_EACH_VECTOR (i, KR_LANES8) {
        uint32_t bits;
        memcpy(&bits, (const uint8_t *)a->words + (i >> 3), sizeof bits);
        const kr_xv x = _mm256_shuffle_epi8((kr_xv)kr_splat_u32(bits), (kr_xv)byte_of_lane);
        kr_store_u8(&out->c[i], kr_min_u8((kr_u8v)x & bit_of_lane, kr_splat_u8(1)) ^ last);
    }
    ZERO_FROM(out->c, KR_N);
}

/* Writes the first `count` words in reverse order of their bits, at the end of NTRU_WORDS words.
 * Zeros lie before them, and one zero word after. */
KR_INLINE void reverse(uint64_t out[NTRU_WORDS + 1], const uint64_t *words, size_t count)
{
    const __m128i nibbles = _mm_setr_epi8(0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15);
    const kr_xv table = _mm256_broadcastsi128_si256(nibbles);
    memset(out, 0, (NTRU_WORDS + 1) * sizeof out[0]);
    KR_UNROLL
    for (size_t i = 0; i < count; i += KR_LANES64) {
        kr_u64v x = {0};
        KR_UNROLL
        for (size_t lane = 0; lane < KR_LANES64; lane++)
            x[lane] = i + lane < count ? words[i + lane] : 0;
        const kr_u64v low = (kr_u64v)_mm256_shuffle_epi8(table, (kr_xv)((kr_u8v)x & 15));
        const kr_u64v high = (kr_u64v)_mm256_shuffle_epi8(table, (kr_xv)((kr_u8v)x >> 4));
        x = low << 4 | high;
        KR_UNROLL
        for (size_t lane = 0; lane < KR_LANES64; lane++)
            if (i + lane < count)
                out[NTRU_WORDS - 1 - i - lane] = __builtin_bswap64(x[lane]);
    }
}

/* Bit n - k of `out` is bit k of `a`, for 0 < k < from. Its first `kept` bits are those of `a`. */
KR_INLINE void reflect(struct ntru_bits *out, const struct ntru_bits *a, size_t from, size_t kept)
{
    /* Reversal moves bit k to n - k + SHIFT. */
    enum { SHIFT = NTRU_SPARE_BITS - 1 };
    uint64_t reversed[NTRU_WORDS + 1];
    reverse(reversed, a->words, (from + 63) >> 6);
    KR_UNROLL
    for (size_t i = 0; i < KR_COUNT(out->words); i++) {
        uint64_t x = 0;
        if (i < NTRU_WORDS)
            x = reversed[i] >> SHIFT | reversed[i + 1] << (64 - SHIFT);
        x &= first_bits(KR_N, i) & ~first_bits(kept, i);
        out->words[i] = x | (a->words[i] & first_bits(kept, i));
    }
}

void ntru_conjugate_bits(struct ntru_bits *out, const struct ntru_bits *a)
{
    reflect(out, a, KR_N, 1);
}

void ntru_mirror_bits(struct ntru_bits *a)
{
    reflect(a, a, NTRU_HALF_BITS, NTRU_HALF_BITS);
}
