/* pack.h on NEON and Wasm, and its vector-level steps for callers that fuse arithmetic with it.
 *
 * kr_pack_from and kr_unpack_into walk a whole string and call back for each eight values. Make
 * the callback `static inline`, not KR_INLINE, which some optimisation levels cannot apply through
 * a pointer. With a constant width, every index and shift vector below folds to a constant. */
#ifndef KR_PACK_NEON_WASM_H
#define KR_PACK_NEON_WASM_H

#include <string.h>

#include "common/vector/neon_wasm/moves.h"

#define KR_LANE_NUMBERS ((kr_u16v){0, 1, 2, 3, 4, 5, 6, 7})

/* Gives values `index` to `index + 7`, which count modulo 2^width. */
typedef kr_s16v kr_pack_source(const void *context, size_t index);

/* Takes values `index` to `index + 7`. Their bits from `width` up are arbitrary. */
typedef void kr_unpack_sink(void *context, size_t index, kr_s16v values);

KR_INLINE kr_s16v kr_low_bits(kr_s16v values, unsigned width)
{
    return (kr_s16v)((kr_u16v)values & (uint16_t)((1U << width) - 1));
}

/* Packs eight values, modulo 2^width, into the first `width` bytes; the other bytes are arbitrary.
 * In: 8 <= width <= 16. */
KR_INLINE kr_u8v kr_pack_vector(kr_s16v values, unsigned width);

/* Unpacks the eight values that start at byte `offset` of `bytes`, reading zeros past its end.
 * Out: the bits from `width` up are arbitrary. */
KR_INLINE kr_s16v kr_unpack_vector(kr_u8v bytes, size_t offset, unsigned width);

#if KR_NEON
#include "common/pack/neon/steps.h"
#else
#include "common/pack/wasm/steps.h"
#endif

/* How many vectors to merge, so that the merged values are 8 to 16 bits wide. */
KR_INLINE unsigned kr_pack_merge_log(unsigned width)
{
    return (width < 8) + (width < 4) + (width < 2);
}

/* Packs the block of merged vectors that starts at value `index`, of which only the first `count`
 * values exist; the rest become zeros. */
KR_INLINE kr_u8v kr_pack_block(kr_pack_source *source, const void *context, size_t index,
                               size_t count, unsigned width)
{
    const unsigned merges = kr_pack_merge_log(width);
    const size_t vectors = (size_t)1 << merges;
    kr_s16v v[8] = {{0}};
    KR_UNROLL
    for (size_t i = 0; i < vectors; i++) {
        v[i] = 8 * i < count ? source(context, index + 8 * i) : kr_splat_s16(0);
        if (8 * i < count && count < 8 * i + 8)
            v[i] &= (kr_s16v)(KR_LANE_NUMBERS < (uint16_t)(count - 8 * i));
    }
    KR_UNROLL
    for (unsigned level = 0; level < merges; level++, width *= 2) {
        KR_UNROLL
        for (size_t i = 0; i < 4; i++) {
            if (i >= (size_t)1 << (merges - level - 1))
                continue;
            const kr_u16v first = (kr_u16v)v[2 * i], second = (kr_u16v)v[2 * i + 1];
            const kr_s16v even = (kr_s16v)kr_unzip_even_u16(first, second);
            const kr_s16v odd = (kr_s16v)kr_unzip_odd_u16(first, second);
            v[i] = kr_mla_s16(kr_low_bits(even, width), odd, kr_splat_s16((int16_t)(1 << width)));
        }
    }
    return kr_pack_vector(v[0], width);
}

/* kr_pack of the values that `source` gives. It is called once for each multiple of 8 below
 * `count`, in order, and lanes from `count` on are ignored. */
KR_INLINE void kr_pack_from(uint8_t *out, size_t count, unsigned width, kr_pack_source *source,
                            const void *context)
{
    const unsigned merges = kr_pack_merge_log(width);
    const size_t bytes = KR_CEIL_DIV(count * width, 8);
    const size_t block_values = (size_t)8 << merges, block_bytes = (size_t)width << merges;

    /* Whole-vector stores overlap, while they fit. A block has at least 8 bytes, so that leaves
     * at most two blocks. */
    size_t direct = count >> (3 + merges);
    if (direct > 0 && (direct - 1) * block_bytes + KR_VECTOR_BYTES > bytes)
        direct--;
#pragma GCC unroll 2
    for (size_t i = 0; i < direct; i++)
        kr_store_u8(out + i * block_bytes,
                    kr_pack_block(source, context, i * block_values, block_values, width));

    KR_UNROLL
    for (size_t i = direct; i < direct + 2; i++) {
        if (i * block_values >= count)
            continue;
        const size_t room = bytes - i * block_bytes;
        const kr_u8v block =
            kr_pack_block(source, context, i * block_values, count - i * block_values, width);
        memcpy(out + i * block_bytes, &block, room < block_bytes ? room : block_bytes);
    }
}

/* kr_unpack into `sink`. It is called once for each multiple of 8 below `count`, in order, and
 * lanes from `count` on are arbitrary. */
KR_INLINE void kr_unpack_into(const uint8_t *in, size_t count, unsigned width, kr_unpack_sink *sink,
                              void *context)
{
    const size_t bytes = KR_CEIL_DIV(count * width, 8), groups = KR_CEIL_DIV(count, 8);

    /* The groups that start within the last vector of the string are all taken from that. */
    const size_t last_bytes = bytes < KR_VECTOR_BYTES ? bytes : KR_VECTOR_BYTES;
    const size_t last_offset = bytes - last_bytes;
    size_t direct = groups;
    KR_UNROLL
    for (size_t i = 0; i < KR_VECTOR_BYTES; i++)
        direct -= direct > 0 && (direct - 1) * width >= last_offset;

#pragma GCC unroll 4
    for (size_t i = 0; i < direct; i++)
        sink(context, 8 * i, kr_unpack_vector(kr_load_u8(in + i * width), 0, width));

    kr_u8v last = kr_splat_u8(0);
    memcpy(&last, in + last_offset, last_bytes);
    KR_UNROLL
    for (size_t i = direct; i < groups; i++)
        sink(context, 8 * i, kr_unpack_vector(last, i * width - last_offset, width));
}

#endif
