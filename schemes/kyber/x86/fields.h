/* Between a vector of 16-bit lanes and a block of d-bit fields, for d of 4 to 6 and 10 to 12.
 *
 * With a constant d, every index below is a constant. A block has KYBER_BLOCK_BYTES(d) bytes.
 * Unless it is the `last` of a polynomial, an access may run on into the next block. */
#ifndef KR_KYBER_X86_FIELDS_H
#define KR_KYBER_X86_FIELDS_H

#include <string.h>

#include "common/quotient.h"
#include "polymul/kyber_domain/vector/barrett.h"

#define KYBER_BLOCK_BYTES(d) (KR_LANES16 / 8 * (d))

/* Each lane's own number. */
KR_INLINE kr_u16v kyber_lane_numbers(void)
{
    static const uint16_t numbers[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                       11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                       22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    return kr_load_u16(numbers);
}

/* Each byte's own number. */
KR_INLINE kr_u8v kyber_byte_numbers(void)
{
    return (kr_u8v)(kyber_lane_numbers() * 0x0202 + 0x0100);
}

/* The bytes of x with these indices, which on AVX2 count from the start of each 128-bit half. */
KR_INLINE kr_xv kyber_pick(kr_xv x, kr_u8v indices)
{
#if KR_X86 == 512
    return _mm512_permutexvar_epi8((kr_xv)indices, x);
#else
    return _mm256_shuffle_epi8(x, (kr_xv)indices);
#endif
}

/* Joins the eight fields of each 128 bits into d bytes. These start each half on AVX2, and follow
 * one another on AVX-512. In: x[i] < 2^d. */
KR_INLINE kr_xv kyber_join(kr_u16v x, unsigned d)
{
    const uint8_t size = (uint8_t)d, half = size / 2, quarter = size / 4;
    const kr_u8v n = kyber_byte_numbers();
    const kr_u8v span = KR_X86 == 512 ? KR_CONSTANT_QUOTIENTS(n, size) : (kr_u8v){0};
    const kr_u8v place = KR_X86 == 512 ? n - span * size : n & 15, base = span * 16;

    const kr_xv twos = KR_X(madd_epi16)((kr_xv)x, (kr_xv)kr_splat_u32(1 | 1U << (16 + d)));
    if (d % 4 == 0) {
        const kr_u8v two = KR_CONSTANT_QUOTIENTS(place, quarter);
        return kyber_pick(twos, base + two * 4 + (place - two * quarter));
    }

    /* Four fields meet in the middle of 64 bits, and move down to their place within a byte. */
    const uint64_t gap = 32 - 2 * d;
    const kr_u64v odd = (kr_u64v)kyber_lane_numbers() >> 2 & 1;
    const kr_xv met = KR_X(sllv_epi32)(twos, (kr_xv)kr_splat_u64(gap));
    const kr_xv fours = KR_X(srlv_epi64)(met, (kr_xv)(gap - odd * (4 * d % 8)));

    /* With an odd d, two fours share a byte, so each is picked apart, and filled with zeros. */
    const uint8_t zero = 7; /* a byte that no field reaches */
    const kr_u8v early = (kr_u8v)(place < (uint8_t)(size - half)), late = (kr_u8v)(place >= half);
    const kr_u8v first = early & place, second = late & (place + (uint8_t)(8 - half));
    if (d % 2 == 0)
        return kyber_pick(fours, base + (first | second));
    return kyber_pick(fours, base + (first | (~early & zero))) |
           kyber_pick(fours, base + (second | (~late & zero)));
}

#if KR_X86 == 512

/* The fields at the start of a vector. Each 64 bits fetch the bytes of their four fields. */
KR_INLINE kr_u16v kyber_split(__m512i bytes, unsigned d)
{
    const kr_u16v lane = kyber_lane_numbers(), start = (lane >> 2) * (uint16_t)(4 * d);
    const kr_u8v indices = (kr_u8v)((start >> 3) * 0x0101) + (kyber_byte_numbers() & 7);
    const kr_u16v shifts = ((start & 7) + (lane & 3) * (uint16_t)d) * 0x0101 + 0x0800;
    return (kr_u16v)_mm512_multishift_epi64_epi8((__m512i)shifts, kyber_pick(bytes, indices)) &
           (uint16_t)((1 << d) - 1);
}

KR_INLINE __mmask64 kyber_first_bytes(unsigned count)
{
    return ((__mmask64)1 << count) - 1;
}

KR_INLINE kr_u16v kyber_load_fields(const uint8_t *in, unsigned d, bool last)
{
    (void)last;
    return kyber_split(_mm512_maskz_loadu_epi8(kyber_first_bytes(KYBER_BLOCK_BYTES(d)), in), d);
}

KR_INLINE void kyber_store_fields(uint8_t *out, kr_u16v x, unsigned d, bool last)
{
    (void)last;
    _mm512_mask_storeu_epi8(out, kyber_first_bytes(KYBER_BLOCK_BYTES(d)), kyber_join(x, d));
}

#else

/* 1 << n, by 32-bit shifts. AVX2 has no 16-bit one, so GCC would build it at run time. */
KR_INLINE kr_u16v kyber_powers_of_two(kr_u16v n)
{
    return (kr_u16v)(1U << ((kr_u32v)n & 15) | 0x10000U << ((kr_u32v)n >> 16));
}

/* The eight fields in each half of a vector. `start` has, in each lane, its half's first byte. */
KR_INLINE kr_u16v kyber_split(__m256i bytes, kr_u16v start, unsigned d)
{
    const kr_u16v lane = kyber_lane_numbers();
    if (d == 11) { /* a field may touch three bytes, so 32 bits fetch two fields */
        const kr_u16v bit = (lane & 6) * (uint16_t)d, byte = start + (bit >> 3) + 2 * (lane & 1);
        const __m256i twos = _mm256_srlv_epi32(kyber_pick(bytes, (kr_u8v)(byte * 0x0101 + 0x0100)),
                                               (__m256i)((kr_u32v)bit & 7));
        return (kr_u16v)_mm256_blend_epi16(twos, _mm256_slli_epi32(twos, 16 - 11), 0xaa) & 0x7ff;
    }
    const kr_u16v bit = (lane & 7) * (uint16_t)d, byte = start + (bit >> 3);
    const kr_u16v windows = (kr_u16v)kyber_pick(bytes, (kr_u8v)(byte * 0x0101 + 0x0100));
    return windows * kyber_powers_of_two((uint16_t)(16 - d) - (bit & 7)) >> (16 - d);
}

KR_INLINE kr_u16v kyber_load_fields(const uint8_t *in, unsigned d, bool last)
{
    const kr_u16v half = kyber_lane_numbers() >> 3;
    const uint8_t *tail = in + KYBER_BLOCK_BYTES(d) - sizeof(__m128i);
    if (d >= 8)
        return kyber_split(_mm256_loadu2_m128i((const __m128i_u *)tail, (const __m128i_u *)in),
                           half * (uint16_t)(16 - d), d);
    const __m128i bytes = _mm_loadu_si128((const __m128i_u *)(last ? tail : in));
    return kyber_split(_mm256_broadcastsi128_si256(bytes),
                       half * (uint16_t)d + (uint16_t)(last ? 16 - 2 * d : 0), d);
}

KR_INLINE void kyber_store_fields(uint8_t *out, kr_u16v x, unsigned d, bool last)
{
    const __m256i bytes = kyber_join(x, d);
    const __m128i low = _mm256_castsi256_si128(bytes), high = _mm256_extracti128_si256(bytes, 1);
    const size_t whole = d > 8 ? 16 : 8;
    memcpy(out, &low, whole);
    memcpy(out + d, &high, last ? d : whole);
}

#endif

/* Runs a statement for each block of a polynomial. It sees the block's first coefficient as `i`,
 * its first byte as `at`, and `last`. */
#define KYBER_EACH_BLOCK(d, ...)                                                                   \
    do {                                                                                           \
        size_t i = 0, at = 0;                                                                      \
        _Pragma("GCC unroll 3") while (i < KR_N - KR_LANES16)                                      \
        {                                                                                          \
            const bool last = false;                                                               \
            __VA_ARGS__;                                                                           \
            i += KR_LANES16;                                                                       \
            at += KYBER_BLOCK_BYTES(d);                                                            \
        }                                                                                          \
        const bool last = true;                                                                    \
        __VA_ARGS__;                                                                               \
    } while (0)

#endif
