/* What packing does differently in AVX2 and AVX-512.
 *
 * A span is the 128 bits of a vector that a byte shuffle reaches. Each holds its own piece of a
 * string of `width`-bit values: eight values, and so `width` bytes. */
#ifndef KR_PACK_X86_SPANS_H
#define KR_PACK_X86_SPANS_H

#include <string.h>

#include "common/quotient.h"
#include "common/vector/vector.h"

#define KR_SPAN_LANES 8

struct kr_spans {
    kr_u16v bytes;
    kr_u16v start; /* for each lane, the byte of its span at which the span's piece starts */
};

/* Byte i of a span becomes the span's byte index[i]. An index beyond it gives any value. */
KR_INLINE kr_u16v kr_shuffle_spans(kr_u16v bytes, kr_u16v index)
{
    return (kr_u16v)KR_X(shuffle_epi8)((kr_xv)bytes, (kr_xv)index);
}

/* The 32-bit lanes of a and then of b, as 16-bit lanes. In: 0 <= lanes < 2^15. */
KR_INLINE kr_xv kr_narrow_in_order(kr_xv a, kr_xv b);

/* Loads the pieces from byte `offset` on, and reads only within the `bytes` of the string. */
KR_INLINE struct kr_spans kr_load_spans(const uint8_t *string, size_t offset, size_t bytes,
                                        unsigned width);

/* Stores the pieces that start each span, and perhaps other bytes after them, all within `room`. */
KR_INLINE void kr_store_spans(uint8_t *out, size_t room, unsigned width, kr_u16v spans);

/* Stores as much of one span at byte `offset` as lies within `room`. */
KR_INLINE void kr_store_span(uint8_t *out, size_t offset, size_t room, __m128i span)
{
    if (offset < room)
        memcpy(out + offset, &span, room - offset < sizeof span ? room - offset : sizeof span);
}

#if KR_X86 == 512

#define KR_LANE_NUMBERS                                                                            \
    ((kr_u16v){0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,                     \
               16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31})

KR_INLINE kr_xv kr_narrow_in_order(kr_xv a, kr_xv b)
{
    const kr_u64v order = {0, 2, 4, 6, 1, 3, 5, 7};
    return _mm512_permutexvar_epi64((kr_xv)order, _mm512_packs_epi32(a, b));
}

/* Lane i becomes lane sources[i]. Where lanes move in aligned `pairs`, Intel needs half the work.
 */
KR_INLINE kr_u16v kr_move_lanes(kr_u16v x, kr_u16v sources, bool pairs)
{
    if (pairs)
        return (kr_u16v)_mm512_permutexvar_epi32((kr_xv)((kr_u32v)sources >> 17), (kr_xv)x);
    return (kr_u16v)_mm512_permutexvar_epi16((kr_xv)sources, (kr_xv)x);
}

/* Each span starts at the last multiple of four bytes before its piece, or of two if it must. */
KR_INLINE struct kr_spans kr_load_spans(const uint8_t *string, size_t offset, size_t bytes,
                                        unsigned width)
{
    const kr_u16v whole =
        offset + KR_VECTOR_BYTES <= bytes
            ? kr_load_u16(string + offset)
            : (kr_u16v)_mm512_maskz_loadu_epi8((1ULL << (bytes - offset)) - 1, string + offset);
    if (width == 16)
        return (struct kr_spans){.bytes = whole};

    const bool pairs = width < 15;
    const kr_u16v piece = KR_LANE_NUMBERS / KR_SPAN_LANES * (uint16_t)width;
    const kr_u16v start = piece & (uint16_t)(pairs ? 3 : 1);
    const kr_u16v sources = (piece - start) / 2 + KR_LANE_NUMBERS % KR_SPAN_LANES;
    return (struct kr_spans){kr_move_lanes(whole, sources, pairs), start};
}

/* Puts the pieces that start each span end to end. In: an even width. */
KR_INLINE kr_u16v kr_join_spans(kr_u16v spans, unsigned width)
{
    const kr_u16v span = KR_CONSTANT_QUOTIENTS(KR_LANE_NUMBERS, (uint16_t)(width / 2));
    const kr_u16v sources = KR_LANE_NUMBERS + span * (uint16_t)(KR_SPAN_LANES - width / 2);
    return kr_move_lanes(spans, sources, width % 4 == 0);
}

KR_INLINE void kr_store_spans(uint8_t *out, size_t room, unsigned width, kr_u16v spans)
{
    if (width % 2 == 0) {
        const kr_u16v joined = kr_join_spans(spans, width);
        if (room >= KR_VECTOR_BYTES)
            kr_store_u16(out, joined);
        else
            _mm512_mask_storeu_epi8(out, (1ULL << room) - 1, (kr_xv)joined);
        return;
    }

    /* No permutation moves single bytes, so the stores do. */
    const kr_xv x = (kr_xv)spans;
    const __m128i pieces[] = {_mm512_castsi512_si128(x), _mm512_extracti32x4_epi32(x, 1),
                              _mm512_extracti32x4_epi32(x, 2), _mm512_extracti32x4_epi32(x, 3)};
    KR_UNROLL
    for (size_t i = 0; i < KR_COUNT(pieces); i++)
        kr_store_span(out, i * width, room, pieces[i]);
}

#else

#define KR_LANE_NUMBERS ((kr_u16v){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})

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
    kr_store_span(out, 0, room, _mm256_castsi256_si128((kr_xv)spans));
    kr_store_span(out, width, room, _mm256_extracti128_si256((kr_xv)spans, 1));
}

#endif

#endif
