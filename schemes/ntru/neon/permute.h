/* Repeated squaring modulo 2, as a permutation of bits by table look-ups. */
#ifndef KR_NTRU_NEON_PERMUTE_H
#define KR_NTRU_NEON_PERMUTE_H

#include "schemes/ntru/vector/binary.h"
#include "schemes/ntru/vector/lanes.h"

#define HALF NTRU_HALF_DEGREE
#define VECTORS NTRU_HALF_VECTORS

/* In: both below n. Out: their sum modulo n. */
KR_INLINE kr_u16v add_mod_n(kr_u16v x, kr_u16v y)
{
    return vminq_u16(x + y, x + (y - KR_N));
}

/* Sixteen bytes from a table of VECTORS vectors, of which one instruction takes up to four. */
KR_INLINE kr_u8v look_up(const kr_u8v *t, kr_u8v index)
{
    _Static_assert(VECTORS >= 2 && VECTORS <= 6, "no look-up for this size");
    if (VECTORS == 2)
        return vqtbl2q_u8((uint8x16x2_t){{t[0], t[1]}}, index);
    if (VECTORS == 3)
        return vqtbl3q_u8((uint8x16x3_t){{t[0], t[1], t[2]}}, index);
    const kr_u8v x = vqtbl4q_u8((uint8x16x4_t){{t[0], t[1], t[2], t[3]}}, index);
    index -= 4 * KR_VECTOR_BYTES;
    if (VECTORS == 5)
        return vqtbx1q_u8(x, t[4], index);
    return VECTORS == 6 ? vqtbx2q_u8(x, (uint8x16x2_t){{t[4], t[5]}}, index) : x;
}

/* Each lane builds one byte of the first half, from its top bit down. It tracks its source plus
 * HALF, modulo n, whose distance from HALF is the source's place in the first half. */
static void permute(struct ntru_bits *out, const struct ntru_bits *a, unsigned stride)
{
    kr_u8v table[VECTORS];
    KR_UNROLL
    for (size_t i = 0; i < VECTORS; i++)
        table[i] = kr_load_u8(&a->words[2 * i]);

    uint16_t starts[KR_LANES16];
    KR_UNROLL
    for (unsigned lane = 0; lane < KR_LANES16; lane++)
        starts[lane] = (uint16_t)mod_n((8 * lane + 7) * stride + HALF);
    kr_u16v first = kr_load_u16(starts);
    kr_u16v second = add_mod_n(first, kr_splat_u16((uint16_t)mod_n(8 * KR_LANES16 * stride)));
    const kr_u16v bit_down = kr_splat_u16((uint16_t)(KR_N - stride));
    const kr_u16v vector_up = kr_splat_u16((uint16_t)mod_n((128 + 8) * stride));

    for (size_t i = 0; i < VECTORS; i++) {
        kr_u8v x = kr_splat_u8(0);
        KR_UNROLL
        for (size_t bit = 0; bit < 8; bit++) {
            const kr_u16v low = vabdq_u16(first, kr_splat_u16(HALF));
            const kr_u16v high = vabdq_u16(second, kr_splat_u16(HALF));
            const kr_u8v byte = look_up(table, vshrn_high_n_u16(vshrn_n_u16(low, 3), high, 3));
            const kr_u8v mask = vshlq_u8(kr_splat_u8(1), (kr_s8v)(low_bytes(low, high) & 7));
            x = x + x - vtstq_u8(byte, mask);
            first = add_mod_n(first, bit_down);
            second = add_mod_n(second, bit_down);
        }
        kr_store_u8(&out->words[2 * i], x);
        first = add_mod_n(first, vector_up);
        second = add_mod_n(second, vector_up);
    }
    ntru_mirror_bits(out);
}

#endif
