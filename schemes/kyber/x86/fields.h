/* Between a vector of 16-bit lanes and a block of d-bit fields, for d of 4 to 6 and 10 to 12.
 *
 * With a constant d, every index below is a constant. A block has KYBER_BLOCK_BYTES(d) bytes.
 * Unless it is the `last` of a polynomial, an access may run on into the next block. */
#ifndef KR_KYBER_X86_FIELDS_H
#define KR_KYBER_X86_FIELDS_H

#include <string.h>

#include "common/pack/x86/spans.h"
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

/* The bytes of x with these indices, which count from the start of each part. */
KR_INLINE kr_xv kyber_pick(kr_xv x, kr_u8v indices)
{
    return KR_X(shuffle_epi8)(x, (kr_xv)indices);
}

/* Joins the eight fields of each part into its first d bytes. In: x[i] < 2^d. */
KR_INLINE kr_xv kyber_join(kr_u16v x, unsigned d)
{
    const uint8_t size = (uint8_t)d, half = size / 2, quarter = size / 4;
    const kr_u8v place = kyber_byte_numbers() & 15;

    const kr_xv twos = KR_X(madd_epi16)((kr_xv)x, (kr_xv)kr_splat_u32(1 | 1U << (16 + d)));
    if (d % 4 == 0) {
        const kr_u8v two = KR_CONSTANT_QUOTIENTS(place, quarter);
        return kyber_pick(twos, two * 4 + (place - two * quarter));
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
        return kyber_pick(fours, first | second);
    return kyber_pick(fours, first | (~early & zero)) | kyber_pick(fours, second | (~late & zero));
}

/* 1 << n, by 32-bit shifts. AVX2 has no 16-bit one, so GCC would build it at run time. */
KR_INLINE kr_u16v kyber_powers_of_two(kr_u16v n)
{
    return (kr_u16v)(1U << ((kr_u32v)n & 15) | 0x10000U << ((kr_u32v)n >> 16));
}

/* The eight fields in each part of a vector. `start` has, in each lane, its part's first byte. */
KR_INLINE kr_u16v kyber_split(kr_xv bytes, kr_u16v start, unsigned d)
{
    const kr_u16v lane = kyber_lane_numbers();
    if (d == 11) { /* a field may touch three bytes, so 32 bits fetch two fields */
        const kr_u16v bit = (lane & 6) * (uint16_t)d, byte = start + (bit >> 3) + 2 * (lane & 1);
        const kr_u32v twos =
            (kr_u32v)kyber_pick(bytes, (kr_u8v)(byte * 0x0101 + 0x0100)) >> ((kr_u32v)bit & 7);
        return (kr_u16v)kr_weave(twos, twos << (16 - 11)) & 0x7ff;
    }
    const kr_u16v bit = (lane & 7) * (uint16_t)d, byte = start + (bit >> 3);
    const kr_u16v windows = (kr_u16v)kyber_pick(bytes, (kr_u8v)(byte * 0x0101 + 0x0100));
    if (KR_X86 == 512)
        return windows >> (bit & 7) & (uint16_t)((1 << d) - 1);
    return windows * kyber_powers_of_two((uint16_t)(16 - d) - (bit & 7)) >> (16 - d);
}

#if KR_X86 == 512

KR_INLINE __mmask64 kyber_first_bytes(unsigned count)
{
    return ((__mmask64)1 << count) - 1;
}

/* Each 32 bits' own number. */
KR_INLINE kr_u32v kyber_word_numbers(void)
{
    return (kr_u32v)kyber_lane_numbers() >> 17;
}

/* The fields at the start of a vector. Each part first fetches the words that hold its own. */
KR_INLINE kr_u16v kyber_spread(kr_xv bytes, unsigned d)
{
    const kr_u32v word = kyber_word_numbers();
    const kr_u32v sources = (word >> 2) * d / 4 + (word & 3);
    return kyber_split(_mm512_permutexvar_epi32((kr_xv)sources, bytes),
                       (kyber_lane_numbers() >> 3) * (uint16_t)d & 3, d);
}

KR_INLINE kr_u16v kyber_load_fields(const uint8_t *in, unsigned d, bool last)
{
    (void)last;
    return kyber_spread(_mm512_maskz_loadu_epi8(kyber_first_bytes(KYBER_BLOCK_BYTES(d)), in), d);
}

KR_INLINE void kyber_store_fields(uint8_t *out, kr_u16v x, unsigned d, bool last)
{
    const kr_xv bytes = kyber_join(x, d);
    if (d % 2 == 0) {
        const kr_xv block = (kr_xv)kr_join_spans((kr_u16v)bytes, d);
        _mm512_mask_storeu_epi8(out, kyber_first_bytes(KYBER_BLOCK_BYTES(d)), block);
        return;
    }
    const __m128i parts[] = {_mm512_castsi512_si128(bytes), _mm512_extracti32x4_epi32(bytes, 1),
                             _mm512_extracti32x4_epi32(bytes, 2),
                             _mm512_extracti32x4_epi32(bytes, 3)};
    KR_UNROLL
    for (size_t i = 0; i < 4; i++)
        memcpy(out + i * d, &parts[i], last && i == 3 ? d : d > 8 ? 16 : 8);
}

#else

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
