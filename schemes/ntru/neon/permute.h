/* Repeated squaring modulo 2, as a permutation of bits by table look-ups. */
#ifndef KR_NTRU_NEON_PERMUTE_H
#define KR_NTRU_NEON_PERMUTE_H

#include "schemes/ntru/poly.h"
#include "schemes/ntru/vector/chain.h"
#include "schemes/ternary/vector/arithmetic.h"

#define VECTORS NTRU_HALF_VECTORS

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

/* Each lane builds one byte of the first half. */
static void permute(struct ntru_bits *out, const struct ntru_bits *a, size_t link)
{
    kr_u8v table[VECTORS];
    KR_UNROLL
    for (size_t i = 0; i < VECTORS; i++)
        table[i] = kr_load_u8(&a->words[2 * i]);

    const struct gather *gather = gathers[link];
    for (size_t i = 0; i < VECTORS; i++) {
        kr_u8v x = kr_splat_u8(0);
        KR_UNROLL
        for (size_t bit = 0; bit < 8; bit++, gather++) {
            const kr_u8v bytes = look_up(table, kr_load_u8(gather->bytes));
            const kr_u8v set = vtstq_u8(bytes, kr_load_u8(gather->masks));
            x = bit ? vbslq_u8(kr_splat_u8(1 << bit), set, x) : set;
        }
        kr_store_u8(&out->words[2 * i], x);
    }
    ntru_mirror_bits(out);
}

#endif
