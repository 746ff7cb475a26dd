/* What packing does differently in AVX2 and AVX-512.
 *
 * A span is the part of a vector that one byte shuffle reaches: half of it in AVX2, and all of it
 * in AVX-512. Each span holds its own piece of a string of `width`-bit values. */
#ifndef KR_PACK_X86_SPANS_H
#define KR_PACK_X86_SPANS_H

#include <string.h>

#include "common/vector/vector.h"

struct kr_spans {
    kr_u16v bytes;
    kr_u16v start; /* for each lane, the byte of its span at which the span's piece starts */
};

/* Byte i of a span becomes the span's byte index[i]. An index beyond it gives any value. */
KR_INLINE kr_u16v kr_shuffle_spans(kr_u16v bytes, kr_u16v index);

/* The 32-bit lanes of a and then of b, as 16-bit lanes. In: 0 <= lanes < 2^15. */
KR_INLINE kr_xv kr_narrow_in_order(kr_xv a, kr_xv b);

/* Loads the pieces from byte `offset` on, and reads only within the `bytes` of the string. */
KR_INLINE struct kr_spans kr_load_spans(const uint8_t *string, size_t offset, size_t bytes,
                                        unsigned width);

/* Stores the pieces that start each span, and perhaps other bytes after them, all within `room`. */
KR_INLINE void kr_store_spans(uint8_t *out, size_t room, unsigned width, kr_u16v spans);

#if KR_X86 == 512

#define KR_SPAN_LANES 32
#define KR_LANE_NUMBERS                                                                            \
    ((kr_u16v){0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,                     \
               16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31})

KR_INLINE kr_u16v kr_shuffle_spans(kr_u16v bytes, kr_u16v index)
{
    const kr_u16v even = (kr_u16v)_mm512_permutexvar_epi16((kr_xv)(index >> 1), (kr_xv)bytes);
    const kr_u16v odd = (kr_u16v)_mm512_permutexvar_epi16((kr_xv)(index >> 9), (kr_xv)bytes);
    return (even >> (index << 3 & 8) & 0xff) | (odd << (~index >> 5 & 8) & 0xff00);
}

KR_INLINE kr_xv kr_narrow_in_order(kr_xv a, kr_xv b)
{
    return _mm512_permutex2var_epi16(a, (kr_xv)(2 * KR_LANE_NUMBERS), b);
}

KR_INLINE struct kr_spans kr_load_spans(const uint8_t *string, size_t offset, size_t bytes,
                                        unsigned width)
{
    (void)width;
    if (offset + KR_VECTOR_BYTES <= bytes)
        return (struct kr_spans){.bytes = kr_load_u16(string + offset)};
    const uint64_t present = (1ULL << (bytes - offset)) - 1;
    return (struct kr_spans){.bytes = (kr_u16v)_mm512_maskz_loadu_epi8(present, string + offset)};
}

KR_INLINE void kr_store_spans(uint8_t *out, size_t room, unsigned width, kr_u16v spans)
{
    (void)width;
    if (room >= KR_VECTOR_BYTES)
        kr_store_u16(out, spans);
    else
        _mm512_mask_storeu_epi8(out, (1ULL << room) - 1, (kr_xv)spans);
}

#else

#define KR_SPAN_LANES 8
#define KR_LANE_NUMBERS ((kr_u16v){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})

KR_INLINE kr_u16v kr_shuffle_spans(kr_u16v bytes, kr_u16v index)
{
    return (kr_u16v)_mm256_shuffle_epi8((kr_xv)bytes, (kr_xv)index);
}

KR_INLINE kr_xv kr_narrow_in_order(kr_xv a, kr_xv b)
{
    return _mm256_permute4x64_epi64(_mm256_packs_epi32(a, b), _MM_SHUFFLE(3, 1, 2, 0));
}

/* A piece that starts within the last span of the string is taken from that. */
KR_INLINE struct kr_spans kr_load_spans(const uint8_t *string, size_t offset, size_t bytes,
                                        unsigned width)
{
    const size_t size = bytes < sizeof(__m128i) ? bytes : sizeof(__m128i), last = bytes - size;
    const size_t low = offset < last ? offset : last;
    const size_t high = offset + width < last ? offset + width : last;
    __m128i halves[2] = {{0}};
    memcpy(&halves[0], string + low, size);
    memcpy(&halves[1], string + high, size);

    const kr_u16v upper = KR_LANE_NUMBERS / KR_SPAN_LANES;
    return (struct kr_spans){
        (kr_u16v)_mm256_set_m128i(halves[1], halves[0]),
        (1 - upper) * (uint16_t)(offset - low) + upper * (uint16_t)(offset + width - high),
    };
}

KR_INLINE void kr_store_spans(uint8_t *out, size_t room, unsigned width, kr_u16v spans)
{
    const __m128i low = _mm256_castsi256_si128((kr_xv)spans);
    const __m128i high = _mm256_extracti128_si256((kr_xv)spans, 1);
    memcpy(out, &low, room < sizeof low ? room : sizeof low);
    if (room > width)
        memcpy(out + width, &high, room - width < sizeof high ? room - width : sizeof high);
}

#endif

#endif
