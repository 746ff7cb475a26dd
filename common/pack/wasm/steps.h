/* kr_pack_vector and kr_unpack_vector on Wasm, for neon_wasm/pack.h. Wasm shifts all lanes by one
 * count, so products stand in for shifts that differ. */
#ifndef KR_PACK_WASM_STEPS_H
#define KR_PACK_WASM_STEPS_H

/* Joins the first `bytes` bytes of each piece of `size` bytes. */
KR_INLINE kr_u8v kr_join_pieces(kr_u8v x, unsigned size, unsigned bytes)
{
    kr_u8v index = KR_BYTE_NUMBERS;
    KR_UNROLL
    for (unsigned piece = 1; piece < 4; piece++)
        index += (kr_u8v)(KR_BYTE_NUMBERS >= (uint8_t)(piece * bytes)) & (uint8_t)(size - bytes);
    return kr_look_up(x, index | ((kr_u8v)(index > 15) & 0x80));
}

/* Merges neighbours, into ever wider lanes, until they hold whole bytes. */
KR_INLINE kr_u8v kr_pack_vector(kr_s16v values, unsigned width)
{
    if (width % 8 == 0)
        return width == 8 ? kr_unzip_even_u8((kr_u8v)values, (kr_u8v)values) : (kr_u8v)values;

    const kr_u32v masked = (kr_u32v)kr_low_bits(values, width);
    const kr_u32v twos =
        width < 15
            ? kr_multiply_pairs((kr_s16v)masked, (kr_s16v)kr_splat_u32(0x10000U << width | 1))
            : (masked & 0xffffU) | masked >> 16 << width;
    if (width % 4 == 0)
        return kr_join_pieces((kr_u8v)twos, 4, width / 4);

    const kr_u64v fours = ((kr_u64v)twos & UINT32_MAX) | (kr_u64v)twos >> 32 << 2 * width;
    if (width % 2 == 0)
        return kr_join_pieces((kr_u8v)fours, 8, width / 2);

    /* The second four start in the middle of a byte. */
    const kr_u8v start = kr_splat_u8((uint8_t)(width / 2));
    const kr_u8v outside = (kr_u8v)(KR_BYTE_NUMBERS - start > 7);
    const kr_u8v second = kr_look_up((kr_u8v)(fours << 4), (KR_BYTE_NUMBERS - start + 8) | outside);
    return (kr_u8v)kr_zip_low_u64(fours, kr_splat_u64(0)) | second;
}

KR_INLINE kr_s16v kr_unpack_vector(kr_u8v bytes, size_t offset, unsigned width)
{
    const kr_u16v bit = KR_LANE_NUMBERS * (uint16_t)width, skip = bit & 7, one = kr_splat_u16(1);
    const kr_u8v index = (kr_u8v)((bit >> 3) * 0x0101 + 0x0100) + (uint8_t)offset;
    const kr_u16v windows = (kr_u16v)kr_look_up(bytes, index);
    if (width % 8 == 0)
        return (kr_s16v)windows;
    if (width <= 10 || width == 12)
        return (kr_s16v)(windows * kr_hide_factor(one << ((uint16_t)(16 - width) - skip)) >>
                         (16 - width));

    /* A value may span three bytes: the last two, and the top of the first. */
    const kr_u16v scale = kr_hide_factor(one << (8 - skip));
    return (kr_s16v)((kr_u16v)kr_look_up(bytes, index + 1) * scale | windows * scale >> 8);
}

#endif
