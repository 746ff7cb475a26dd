/* kr_pack_vector and kr_unpack_vector on NEON, for neon_wasm/pack.h. */
#ifndef KR_PACK_NEON_STEPS_H
#define KR_PACK_NEON_STEPS_H

KR_INLINE kr_u8v kr_pack_vector(kr_s16v values, unsigned width)
{
    /* Make each lane the 16 bits of the string that start at its value's first byte. */
    kr_u16v windows = (kr_u16v)values;
    if (width % 8 != 0) {
        const kr_u16v skip = (KR_LANE_NUMBERS * (uint16_t)width) & 7;
        const kr_u16v masked = (kr_u16v)kr_low_bits(values, width);
        const kr_u16v carried =
            vshlq_u16(vextq_u16(masked, masked, 7), (kr_s16v)skip - (int16_t)width);
        windows = vmlaq_u16(carried, masked, ((kr_u16v){0} + 1) << skip);
    }

    /* A byte comes from the last window that starts at or before it. */
    const kr_u8v byte = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    kr_u8v index = byte;
    KR_UNROLL
    for (unsigned lane = 1; lane < 8; lane++) {
        const uint8_t start = (uint8_t)(lane * width / 8);
        const kr_u8v reached = (kr_u8v)(byte >= start);
        index = (index & ~reached) | ((byte + (uint8_t)(2 * lane - start)) & reached);
    }
    return vqtbl1q_u8((kr_u8v)windows, index);
}

KR_INLINE kr_s16v kr_unpack_vector(kr_u8v bytes, size_t offset, unsigned width)
{
    const kr_u16v bit = KR_LANE_NUMBERS * (uint16_t)width, skip = bit & 7;
    const kr_u8v index = (kr_u8v)((bit >> 3) * 0x0101 + 0x0100) + (uint8_t)offset;
    const kr_u16v windows = (kr_u16v)vqtbl1q_u8(bytes, index);
    if (width % 8 == 0)
        return (kr_s16v)windows;

    const kr_u16v values = vshlq_u16(windows, -(kr_s16v)skip);
    if (width <= 10 || width == 12)
        return (kr_s16v)values;
    /* A value that spans three bytes ends in the next lane's window. */
    return (kr_s16v)vmlaq_u16(values, vextq_u16(windows, windows, 1),
                              ((kr_u16v){0} + 2) << (15 - skip));
}

#endif
