/* lanes.h on x86.
 *
 * NTRU's polynomials are padded to 32 coefficients, and a pass over one is a few dozen vectors. So
 * sources that include this use 256-bit vectors with AVX-512 too. */
#ifndef KR_VECTOR_X86_LANES_H
#define KR_VECTOR_X86_LANES_H

#define KR_VECTOR_BYTES 32
#include "common/vector/vector.h"

KR_INLINE __m128i kr_load_half(const void *p)
{
    return _mm_loadu_si128(p);
}

KR_INLINE __m128i kr_half_of(kr_xv x, bool upper)
{
    return upper ? _mm256_extracti128_si256(x, 1) : _mm256_castsi256_si128(x);
}

KR_INLINE kr_u8v kr_low_bytes(kr_u16v first, kr_u16v second)
{
    const kr_xv packed = _mm256_packus_epi16((kr_xv)(first & 0xff), (kr_xv)(second & 0xff));
    return (kr_u8v)_mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0));
}

KR_INLINE kr_u16v kr_low_words(kr_u32v first, kr_u32v second)
{
    const kr_xv packed = _mm256_packus_epi32((kr_xv)(first & 0xffff), (kr_xv)(second & 0xffff));
    return (kr_u16v)_mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0));
}

KR_INLINE void kr_store_pairs(void *p, kr_u16v even, kr_u16v odd)
{
    const kr_xv low = _mm256_unpacklo_epi16((kr_xv)even, (kr_xv)odd);
    const kr_xv high = _mm256_unpackhi_epi16((kr_xv)even, (kr_xv)odd);
    kr_store_u8(p, (kr_u8v)_mm256_permute2x128_si256(low, high, 0x20));
    kr_store_u8((uint8_t *)p + KR_VECTOR_BYTES, (kr_u8v)_mm256_permute2x128_si256(low, high, 0x31));
}

KR_INLINE kr_s16v kr_widen(kr_s8v x, bool upper)
{
    return (kr_s16v)_mm256_cvtepi8_epi16(kr_half_of((kr_xv)x, upper));
}

KR_INLINE void kr_add_scaled(int16_t *a, kr_s8v x, kr_s8v sign)
{
    x = (kr_s8v)_mm256_sign_epi8((kr_xv)x, (kr_xv)sign);
    kr_store_u16(a, kr_load_u16(a) + (kr_u16v)kr_widen(x, false));
    kr_store_u16(a + KR_LANES16, kr_load_u16(a + KR_LANES16) + (kr_u16v)kr_widen(x, true));
}

KR_INLINE kr_u16v kr_load_wide(const uint8_t *p)
{
    return (kr_u16v)_mm256_cvtepu8_epi16(kr_load_half(p));
}

#define KR_LOAD_SHIFTED(p, bits) (kr_load_wide(p) << (bits))

KR_INLINE void kr_store_narrow(uint8_t *p, kr_u16v x)
{
    const kr_xv low = (kr_xv)(x & 0xff);
    _mm_storeu_si128((void *)p, _mm_packus_epi16(kr_half_of(low, false), kr_half_of(low, true)));
}

KR_INLINE kr_u8v kr_interleave(const uint8_t *even, const uint8_t *odd, size_t i)
{
    return (kr_u8v)(kr_load_wide(&even[KR_LANES16 * i]) | kr_load_wide(&odd[KR_LANES16 * i]) << 8);
}

/* The upper half of `previous`, and then the lower half of `x`. */
KR_INLINE kr_xv kr_straddle_halves(kr_xv previous, kr_xv x)
{
    return _mm256_permute2x128_si256(previous, x, 0x21);
}

KR_INLINE kr_s8v kr_shift_in_s8(kr_s8v previous, kr_s8v x)
{
    return (kr_s8v)_mm256_alignr_epi8((kr_xv)x, kr_straddle_halves((kr_xv)previous, (kr_xv)x), 15);
}

KR_INLINE kr_u16v kr_shift_in_u16(kr_u16v previous, kr_u16v x)
{
    return (kr_u16v)_mm256_alignr_epi8((kr_xv)x, kr_straddle_halves((kr_xv)previous, (kr_xv)x), 14);
}

KR_INLINE kr_s8v kr_reverse_s8(kr_s8v x)
{
    const __m128i order = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const kr_xv halves = _mm256_shuffle_epi8((kr_xv)x, _mm256_broadcastsi128_si256(order));
    return (kr_s8v)kr_straddle_halves(halves, halves);
}

KR_INLINE kr_s16v kr_reverse_s16(kr_s16v x)
{
    const __m128i order = _mm_set_epi8(1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14);
    const kr_xv halves = _mm256_shuffle_epi8((kr_xv)x, _mm256_broadcastsi128_si256(order));
    return (kr_s16v)kr_straddle_halves(halves, halves);
}

/* Each half repeats its own last byte. */
KR_INLINE kr_xv kr_last_of_halves(kr_s8v x)
{
    return _mm256_shuffle_epi8((kr_xv)x, _mm256_set1_epi8(15));
}

KR_INLINE kr_s8v kr_splat_last(kr_s8v x)
{
    const kr_xv last = kr_last_of_halves(x);
    return (kr_s8v)_mm256_permute2x128_si256(last, last, 0x11);
}

KR_INLINE kr_s8v kr_running_sums(kr_s8v x)
{
    x += (kr_s8v)_mm256_slli_si256((kr_xv)x, 1);
    x += (kr_s8v)_mm256_slli_si256((kr_xv)x, 2);
    x += (kr_s8v)_mm256_slli_si256((kr_xv)x, 4);
    x += (kr_s8v)_mm256_slli_si256((kr_xv)x, 8);
    return x + (kr_s8v)kr_straddle_halves(_mm256_setzero_si256(), kr_last_of_halves(x));
}

KR_INLINE int16_t kr_sum_lanes(kr_s8v x)
{
    const kr_u8v raised = (kr_u8v)x ^ 128;
    const kr_u64v sums = (kr_u64v)_mm256_sad_epu8((kr_xv)raised, _mm256_setzero_si256());
    return (int16_t)(sums[0] + sums[1] + sums[2] + sums[3] - 128 * KR_LANES8);
}

KR_INLINE int8_t kr_sum_lanes_narrow(kr_s8v x)
{
    return (int8_t)kr_sum_lanes(x);
}

KR_INLINE kr_u8v kr_min_u8(kr_u8v a, kr_u8v b)
{
    return (kr_u8v)_mm256_min_epu8((kr_xv)a, (kr_xv)b);
}

KR_INLINE kr_u16v kr_max_u16(kr_u16v a, kr_u16v b)
{
    return (kr_u16v)_mm256_max_epu16((kr_xv)a, (kr_xv)b);
}

KR_INLINE uint16_t kr_max_lane(kr_u16v x)
{
    const __m128i least = _mm_min_epu16(kr_half_of((kr_xv)~x, false), kr_half_of((kr_xv)~x, true));
    return (uint16_t)~_mm_cvtsi128_si32(_mm_minpos_epu16(least));
}

#endif
