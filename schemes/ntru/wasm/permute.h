/* Repeated squaring modulo 2, as a permutation of bits by table look-ups. */
#ifndef KR_NTRU_WASM_PERMUTE_H
#define KR_NTRU_WASM_PERMUTE_H

#include "schemes/ntru/poly.h"
#include "schemes/ntru/vector/chain.h"
#include "schemes/ternary/vector/arithmetic.h"

/* In: both below n. Out: their sum modulo n. */
KR_INLINE kr_u16v add_mod_n(kr_u16v x, kr_u16v y)
{
    return (kr_u16v)wasm_u16x8_min((v128_t)(x + y), (v128_t)(x + y - KR_N));
}

/* Bit k of a symmetric polynomial is also bit n - k. */
KR_INLINE kr_u16v in_first_half(kr_u16v k)
{
    return (kr_u16v)wasm_u16x8_min((v128_t)k, (v128_t)(KR_N - k));
}

/* Each lane fetches one bit of the first half. */
static void permute(struct ntru_bits *out, const struct ntru_bits *a, size_t link)
{
    const unsigned stride = chain[link].stride;
    const kr_u8v bit_masks = {1, 2, 4, 8, 16, 32, 64, 128};
    kr_u8v table[NTRU_HALF_VECTORS];
    memcpy(table, a->words, sizeof table);

    kr_u16v first = {0};
    KR_UNROLL
    for (unsigned lane = 0; lane < KR_LANES16; lane++)
        first[lane] = (uint16_t)mod_n(lane * stride);
    const kr_u16v step = kr_splat_u16((uint16_t)mod_n(KR_LANES16 * stride));

#pragma GCC unroll 1
    for (size_t i = 0; i < NTRU_HALF_BITS; i += KR_LANES8) {
        const kr_u16v second = add_mod_n(first, step);
        const kr_u16v low = in_first_half(first), high = in_first_half(second);
        const kr_u8v index = kr_low_bytes(low >> 3, high >> 3);
        const kr_u8v mask = kr_look_up(bit_masks, kr_low_bytes(low, high) & 7);
        kr_u8v bytes = kr_splat_u8(0);
        KR_UNROLL
        for (size_t part = 0; part < NTRU_HALF_VECTORS; part++)
            bytes |= kr_look_up(table[part], index - (uint8_t)(KR_LANES8 * part));
        const uint16_t bits = (uint16_t)wasm_i8x16_bitmask((v128_t)((bytes & mask) == mask));
        memcpy((uint8_t *)out->words + (i >> 3), &bits, sizeof bits);
        first = add_mod_n(second, step);
    }
    ntru_mirror_bits(out);
}

#endif
