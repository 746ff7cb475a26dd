/* The AVX2 and AVX-512 form of pack.h, and its vector-level steps for callers that fuse arithmetic
 * with it.
 *
 * kr_pack_from and kr_unpack_into walk a whole string and call back for each KR_LANES16 values.
 * Make the callback `static inline`, not KR_INLINE, which some optimisation levels cannot apply
 * through a pointer. With a constant width, every index and factor below folds to a constant. */
#ifndef KR_PACK_X86_H
#define KR_PACK_X86_H

#include <string.h>

#include "common/pack/x86/spans.h"
#include "common/quotient.h"

/* Gives the vector of values from `index` on, which count modulo 2^width. */
typedef kr_s16v kr_pack_source(const void *context, size_t index);

/* Takes the vector of values from `index` on. Their bits from `width` up are arbitrary. */
typedef void kr_unpack_sink(void *context, size_t index, kr_s16v values);

KR_INLINE kr_s16v kr_low_bits(kr_s16v values, unsigned width)
{
    return (kr_s16v)((kr_u16v)values & (uint16_t)((1U << width) - 1));
}

/* AVX2 cannot shift 16-bit lanes by different amounts, so products with these stand in. They are
 * built bit by bit, since GCC does not fold a shift by a vector either. In: exponents < 16. */
KR_INLINE kr_u16v kr_powers_of_two(kr_u16v exponents)
{
    return (1 + (exponents & 1)) * (1 + 3 * (exponents >> 1 & 1)) *
           (1 + 15 * (exponents >> 2 & 1)) * (1 + 255 * (exponents >> 3));
}

KR_INLINE kr_u16v kr_high_product(kr_u16v a, kr_u16v b)
{
    return (kr_u16v)KR_X(mulhi_epu16)((kr_xv)a, (kr_xv)b);
}

/* The bit of its span's string at which each lane's value starts. */
KR_INLINE kr_u16v kr_first_bits(unsigned width)
{
    return KR_LANE_NUMBERS % KR_SPAN_LANES * (uint16_t)width;
}

/* Where the given bytes of a string lie among the windows: each in the last window that starts at
 * or before it. */
KR_INLINE kr_u16v kr_window_bytes(kr_u16v byte, unsigned width)
{
    const kr_u16v lane = KR_CONSTANT_QUOTIENTS(8 * byte + 7, (uint16_t)width);
    return (2 * lane + byte - lane * (uint16_t)width / 8) & 0xff;
}

/* Packs each span's values, modulo 2^width, into its first bytes; the other bytes are arbitrary.
 * In: 8 <= width <= 16. */
KR_INLINE kr_u16v kr_pack_vector(kr_s16v values, unsigned width)
{
    /* Make each lane the 16 bits of the string that start at its value's first byte. */
    kr_u16v windows = (kr_u16v)values;
    if (width % 8 != 0) {
        const kr_u16v skip = kr_first_bits(width) % 8;
        const kr_u16v previous = (kr_u16v)KR_X(bslli_epi128)((kr_xv)kr_low_bits(values, width), 2);
        windows = windows * kr_powers_of_two(skip) |
                  kr_high_product(previous, kr_powers_of_two(skip + (uint16_t)(16 - width)));
    }
    const kr_u16v even = KR_LANE_NUMBERS % KR_SPAN_LANES * 2;
    return kr_shuffle_spans(windows, kr_window_bytes(even, width) | kr_window_bytes(even + 1, width)
                                                                        << 8);
}

/* kr_unpack_vector, for a width at which four bytes hold any even value and the next. */
KR_INLINE kr_s16v kr_unpack_pairs(struct kr_spans in, unsigned width)
{
    const kr_u16v odd = KR_LANE_NUMBERS % 2, bit = kr_first_bits(width) - odd * (uint16_t)width;
    const kr_u16v index = (bit / 8 + 2 * odd + in.start) * 0x0101 + 0x0100;
    const kr_u32v pairs = (kr_u32v)kr_shuffle_spans(in.bytes, index), skip = (kr_u32v)bit % 8;
#if KR_X86 == 512
    /* Turn each pair until its values meet in the middle. */
    const kr_xv met = _mm512_rolv_epi32((kr_xv)pairs, (kr_xv)((16 - width - skip) % 32));
    return (kr_s16v)((kr_u16v)met >> (1 - odd) * (uint16_t)(16 - width));
#else
    return kr_weave(pairs >> skip, pairs >> skip << (16 - width));
#endif
}

/* Out: the bits from `width` up are arbitrary. */
KR_INLINE kr_s16v kr_unpack_vector(struct kr_spans in, unsigned width)
{
    if (width == 11 || width == 13 || width == 14)
        return kr_unpack_pairs(in, width);

    const kr_u16v skip = kr_first_bits(width) % 8;
    const kr_u16v index = (kr_first_bits(width) / 8 + in.start) * 0x0101 + 0x0100;
    const kr_u16v windows = kr_shuffle_spans(in.bytes, index);
    if (width % 8 == 0)
        return (kr_s16v)windows;
    if (width < 15 && KR_X86 == 512)
        return (kr_s16v)(windows >> skip);
    if (width < 15)
        return (kr_s16v)(windows * kr_powers_of_two((uint16_t)(16 - width) - skip) >> (16 - width));

    /* A value may span three bytes. Where its two windows overlap, they agree. */
    const kr_u16v factors = kr_powers_of_two(8 - skip);
    return (kr_s16v)(kr_high_product(windows << 8, factors) |
                     kr_shuffle_spans(in.bytes, index + 0x0101) * factors);
}

/* How many vectors to merge, so that the merged values are 8 to 16 bits wide. */
KR_INLINE unsigned kr_pack_merge_log(unsigned width)
{
    return (width < 8) + (width < 4) + (width < 2);
}

/* Joins neighbours into values of twice the width, first those of `a`. In: width < 8. */
KR_INLINE kr_s16v kr_merge_pairs(kr_s16v a, kr_s16v b, unsigned width)
{
    const kr_xv weights = (kr_xv)kr_splat_u32(1 | 0x10000U << width);
    return (kr_s16v)kr_narrow_in_order(KR_X(madd_epi16)((kr_xv)a, weights),
                                       KR_X(madd_epi16)((kr_xv)b, weights));
}

/* Packs the block of merged vectors that starts at value `index`, of which only the first `count`
 * values exist; the rest become zeros. */
KR_INLINE kr_u16v kr_pack_block(kr_pack_source *source, const void *context, size_t index,
                                size_t count, unsigned width)
{
    const unsigned merges = kr_pack_merge_log(width);
    kr_s16v v[8] = {{0}};
    KR_UNROLL
    for (size_t i = 0; i < 8; i++) {
        const size_t first = KR_LANES16 * i;
        if (i >= (size_t)1 << merges || first >= count)
            continue;
        v[i] = source(context, index + first);
        if (merges > 0)
            v[i] = kr_low_bits(v[i], width);
        if (count < first + KR_LANES16)
            v[i] &= (kr_s16v)(KR_LANE_NUMBERS < (uint16_t)(count - first));
    }
    KR_UNROLL
    for (unsigned level = 0; level < 3; level++) {
        KR_UNROLL
        for (size_t i = 0; i < 4; i++)
            if (level < merges && i < (size_t)1 << (merges - level - 1))
                v[i] = kr_merge_pairs(v[2 * i], v[2 * i + 1], width << level);
    }
    return kr_pack_vector(v[0], width << merges);
}

/* kr_pack of the values that `source` gives. It is called once for each multiple of KR_LANES16
 * below `count`, in order, and lanes from `count` on are ignored. */
KR_INLINE void kr_pack_from(uint8_t *out, size_t count, unsigned width, kr_pack_source *source,
                            const void *context)
{
    const unsigned merges = kr_pack_merge_log(width), merged = width << merges;
    const size_t bytes = KR_CEIL_DIV(count * width, 8);
    const size_t block_values = (size_t)KR_LANES16 << merges, block_bytes = merged * KR_LANES16 / 8;

    /* A block has at least half a vector of bytes, so at most two lack room for a whole one. */
    size_t direct = count / KR_LANES16 >> merges;
    if (direct > 0 && (direct - 1) * block_bytes + KR_VECTOR_BYTES > bytes)
        direct--;
#pragma GCC unroll 2
    for (size_t i = 0; i < direct; i++)
        kr_store_spans(out + i * block_bytes, KR_VECTOR_BYTES, merged,
                       kr_pack_block(source, context, i * block_values, block_values, width));

    KR_UNROLL
    for (size_t i = direct; i < direct + 2; i++) {
        const size_t first = i * block_values;
        if (first < count)
            kr_store_spans(out + i * block_bytes, bytes - i * block_bytes, merged,
                           kr_pack_block(source, context, first, count - first, width));
    }
}

/* kr_unpack into `sink`. It is called once for each multiple of KR_LANES16 below `count`, in order,
 * and lanes from `count` on are arbitrary. */
KR_INLINE void kr_unpack_into(const uint8_t *in, size_t count, unsigned width, kr_unpack_sink *sink,
                              void *context)
{
    const size_t bytes = KR_CEIL_DIV(count * width, 8), step = width * KR_LANES16 / 8;
    const size_t vectors = KR_CEIL_DIV(count, KR_LANES16);

    /* These have a whole vector of the string ahead of them. */
    const size_t direct =
        bytes < KR_VECTOR_BYTES ? 0 : kr_constant_quotient(bytes - KR_VECTOR_BYTES, step);
#pragma GCC unroll 4
    for (size_t i = 0; i < direct; i++)
        sink(context, KR_LANES16 * i,
             kr_unpack_vector(kr_load_spans(in + i * step, 0, KR_VECTOR_BYTES, width), width));

#pragma GCC unroll 20
    for (size_t i = direct; i < vectors; i++)
        sink(context, KR_LANES16 * i,
             kr_unpack_vector(kr_load_spans(in, i * step, bytes, width), width));
}

#endif
