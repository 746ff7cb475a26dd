/* The portable form of pack.h. Eight values fill `width` whole bytes, so within such a group every
 * shift is a constant. */
#ifndef KR_PACK_REF_H
#define KR_PACK_REF_H

#include "common/base.h"

/* In: count <= 8. */
KR_INLINE void kr_pack_group(uint8_t *out, const int16_t *in, size_t count, unsigned width)
{
    uint32_t pending = 0;
    unsigned bits = 0;
    KR_UNROLL
    for (size_t i = 0; i < count; i++) {
        pending |= ((uint32_t)in[i] & ((1U << width) - 1)) << bits;
        bits += width;
        if (bits >= 8)
            *out++ = (uint8_t)pending;
        if (bits >= 16)
            *out++ = (uint8_t)(pending >> 8);
        pending >>= bits & ~7U;
        bits &= 7;
    }
    if (bits)
        *out = (uint8_t)pending;
}

/* In: count <= 8. */
KR_INLINE void kr_unpack_group(int16_t *out, const uint8_t *in, size_t count, unsigned width)
{
    KR_UNROLL
    for (size_t i = 0; i < count; i++) {
        const uint8_t *first = in + i * width / 8;
        const unsigned skip = i * width % 8;
        uint32_t window = first[0];
        if (skip + width > 8)
            window |= (uint32_t)first[1] << 8;
        if (skip + width > 16)
            window |= (uint32_t)first[2] << 16;
        out[i] = (int16_t)((window >> skip) & ((1U << width) - 1));
    }
}

KR_INLINE void kr_pack(uint8_t *out, const int16_t *in, size_t count, unsigned width)
{
    for (size_t group = 0; group < count / 8; group++, out += width, in += 8)
        kr_pack_group(out, in, 8, width);
    kr_pack_group(out, in, count % 8, width);
}

KR_INLINE void kr_unpack(int16_t *out, const uint8_t *in, size_t count, unsigned width)
{
    for (size_t group = 0; group < count / 8; group++, out += 8, in += width)
        kr_unpack_group(out, in, 8, width);
    kr_unpack_group(out, in, count % 8, width);
}

#endif
