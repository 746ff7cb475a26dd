/* Keys and ciphertexts: compression fused with packing, and the reverse. */
#include "common/ct.h"
#include "schemes/kyber/poly.h"
#include "schemes/kyber/x86/fields.h"

/* In: any a. Out: the residue in [0, q). */
KR_INLINE kr_u16v canonical(kr_s16v a)
{
    const kr_s16v r = kyber_reduce(a);
    return (kr_u16v)KR_X(min_epu16)((kr_xv)r, (kr_xv)(r + KR_Q));
}

KR_INLINE kr_s16v magnitude(kr_s16v a)
{
    return (kr_s16v)KR_X(abs_epi16)((kr_xv)a);
}

/* A bit for each lane, set where a < b. */
KR_INLINE uint32_t bits_below(kr_s16v a, kr_s16v b)
{
#if KR_X86 == 512
    return _mm512_cmpgt_epi16_mask((__m512i)b, (__m512i)a);
#else
    const __m256i below = (__m256i)(a < b);
    return (uint32_t)_mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(below), _mm256_extracti128_si256(below, 1)));
#endif
}

void kyber_encode(uint8_t *restrict out, const int16_t *restrict a)
{
    KYBER_EACH_BLOCK(12, kyber_store_fields(out + at, canonical(kr_load_s16(a + i)), 12, last));
}

bool kyber_decode(int16_t *restrict out, const uint8_t *restrict in)
{
    kr_s16v largest = kr_splat_s16(0);
    KYBER_EACH_BLOCK(12, {
        const kr_s16v x = (kr_s16v)kyber_load_fields(in + at, 12, last);
        largest = kr_max_s16(largest, x);
        kr_store_s16(out + i, x);
    });
    return bits_below(kr_splat_s16(KR_Q - 1), largest) == 0;
}

/* Compress_d. Adding q to x adds 2^d to the quotient, so x needs no reduction. The estimate errs by
 * at most 1/4 before it is rounded down. So it is right or one short, and its remainder tells. */
KR_INLINE kr_u16v compressed(kr_s16v x, unsigned d)
{
    const int32_t reciprocal = (int32_t)KYBER_RECIPROCAL(16 + d);
    kr_s16v estimate = kr_mulhi_s16(x, kr_splat_s16((int16_t)reciprocal));
    if (reciprocal > INT16_MAX)
        estimate += x;
    const kr_s16v remainder = kyber_remainder((kr_s16v)((kr_u16v)x << d), estimate);
    return (kr_u16v)(estimate - (remainder > KR_Q / 2)) & (uint16_t)((1 << d) - 1);
}

KR_INLINE void compress(uint8_t *out, const int16_t *a, const int16_t *noise, unsigned d)
{
    KYBER_EACH_BLOCK(d, {
        const kr_s16v sum = kr_load_s16(a + i) + kr_load_s16(noise + i);
        kyber_store_fields(out + at, compressed(sum, d), d, last);
    });
}

void kyber_compress(uint8_t *restrict out, const int16_t *a, const int16_t *noise, unsigned d)
{
    KYBER_CALL_WITH_WIDTH(d, compress, out, a, noise);
}

KR_INLINE void decompress(int16_t *out, const uint8_t *in, unsigned d)
{
    KYBER_EACH_BLOCK(d, {
        const kr_u16v fraction = kyber_load_fields(in + at, d, last) << (15 - d);
        kr_store_s16(out + i, kr_mulhi_round_s16((kr_s16v)fraction, kr_splat_s16(KR_Q)));
    });
}

void kyber_decompress(int16_t *restrict out, const uint8_t *restrict in, unsigned d)
{
    KYBER_CALL_WITH_WIDTH(d, decompress, out, in);
}

/* x in the lanes whose bit is set, and 0 in the others. */
KR_INLINE kr_s16v where_set(const uint8_t *bits, kr_s16v x)
{
#if KR_X86 == 512
    __mmask32 mask;
    memcpy(&mask, bits, sizeof mask);
    return (kr_s16v)_mm512_maskz_mov_epi16(mask, (__m512i)x);
#else
    uint16_t word;
    memcpy(&word, bits, sizeof word);
    const kr_u16v own = kyber_powers_of_two(kyber_lane_numbers());
    return x & ((own & word) == own);
#endif
}

void kyber_add_message(int16_t *restrict a, const uint8_t *restrict message)
{
    const kr_s16v half = kr_splat_s16((KR_Q + 1) / 2);
    for (size_t i = 0; i < KR_N; i += KR_LANES16)
        kr_store_s16(a + i, kr_load_s16(a + i) + where_set(message + i / 8, half));
}

/* A bit is set where the difference is nearer to q/2 or 3q/2 in magnitude than to a multiple of q.
 * Moving the start of that range to INT16_MIN lets one comparison test both of its ends. */
void kyber_extract_message(uint8_t *message, const int16_t *v, const int16_t *w)
{
    for (size_t i = 0; i < KR_N; i += KR_LANES16) {
        const kr_s16v difference = kr_load_s16(v + i) - kr_load_s16(w + i);
        const kr_u16v distance = (kr_u16v)magnitude(magnitude(difference) - KR_Q);
        const uint32_t bits = bits_below((kr_s16v)(distance + (0x8000 - (KR_Q / 4 + 1))),
                                         kr_splat_s16(INT16_MIN + KR_Q / 2));
        memcpy(message + i / 8, &bits, KYBER_BLOCK_BYTES(1));
    }
}

uint32_t kyber_mask_differ(const uint8_t *a, const uint8_t *b, size_t bytes)
{
    __m256i difference = _mm256_setzero_si256();
#pragma GCC unroll 2
    for (size_t i = 0; i < bytes; i += sizeof difference)
        difference |=
            _mm256_loadu_si256((const void *)(a + i)) ^ _mm256_loadu_si256((const void *)(b + i));
    const __m256i equal = _mm256_cmpeq_epi8(difference, _mm256_setzero_si256());
    return kr_mask_nonzero(~(uint32_t)_mm256_movemask_epi8(equal));
}
