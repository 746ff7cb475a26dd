/* The base products of transform.h on x86.
 *
 * A block's product is a Toeplitz matrix times a column. Neighbouring entries are interleaved, so
 * that one instruction sums two products for half of the lanes. */
#ifndef KR_NTT_X86_BASE_H
#define KR_NTT_X86_BASE_H

#include "polymul/ntt/x86/arithmetic.h"

#define PAIRS KR_CEIL_DIV(NTT_BASE, 2)

struct pairs {
    kr_s16v low, high;
};

KR_INLINE struct pairs paired(kr_s16v a, kr_s16v b)
{
    interleave(&a, &b, 0);
    return (struct pairs){a, b};
}

/* The sums of the low and the high lanes, divided by 2^16 modulo p. */
KR_INLINE kr_s16v reduce_sums(kr_u32v low, kr_u32v high, kr_s16v p, kr_s16v p_inverse)
{
    const kr_xv order =
        kr_repeat_part(_mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    const kr_xv a = KR_X(shuffle_epi8)((kr_xv)low, order);
    const kr_xv b = KR_X(shuffle_epi8)((kr_xv)high, order);
    const kr_s16v multiple = kr_mul_s16((kr_s16v)KR_X(unpacklo_epi64)(a, b), p_inverse);
    return (kr_s16v)KR_X(unpackhi_epi64)(a, b) - kr_mulhi_s16(multiple, p);
}

/* With b[k - NTT_BASE] = c b[k], diagonals[NTT_BASE - 1 + k] holds b[k] and b[k - 1]. */
KR_INLINE void lay_diagonals(struct pairs *diagonals, const int16_t *b, struct factor c,
                             struct modulus m)
{
    kr_s16v previous = {0};
    KR_UNROLL
    for (size_t k = 1; k < 2 * NTT_BASE; k++) {
        const struct residues x =
            load(b + (k < NTT_BASE ? k : k - NTT_BASE) * LANES, NTT_RHS_BOUND);
        const kr_s16v next = k < NTT_BASE ? multiply(x, c, m).x : x.x;
        const struct pairs both = paired(next, previous);
        kr_store_s16(&diagonals[k - 1].low, both.low);
        kr_store_s16(&diagonals[k - 1].high, both.high);
        b = kr_hide(b);
        previous = next;
    }
}

/* `out` may be `a`. */
KR_INLINE void multiply_blocks(int16_t *out, const int16_t *a, const struct pairs *diagonals,
                               kr_s16v p, kr_s16v p_inverse)
{
    struct pairs column[PAIRS];
    KR_UNROLL
    for (size_t j = 0; j < NTT_BASE; j += 2)
        column[j / 2] = paired(kr_load_s16(a + j * LANES),
                               j + 1 < NTT_BASE ? kr_load_s16(a + (j + 1) * LANES) : (kr_s16v){0});
    ROLLED
    for (size_t i = 0; i < NTT_BASE; i++) {
        const struct pairs *row = kr_hide(diagonals + i);
        kr_u32v low = {0}, high = {0};
        KR_UNROLL
        for (size_t j = 0; j < PAIRS; j++) {
            low = kr_add_pairs(low, column[j].low, row[NTT_BASE - 1 - 2 * j].low);
            high = kr_add_pairs(high, column[j].high, row[NTT_BASE - 1 - 2 * j].high);
#ifndef KR_SIMDE
            /* Or GCC makes all the products first, and spills the column. */
            __asm__("" : "+v"(low), "+v"(high));
#endif
        }
        kr_store_s16(out + i * LANES, reduce_sums(low, high, p, p_inverse));
    }
}

static void multiply_transforms(int16_t *out, const int16_t *a, const int16_t *b,
                                const struct ntt_prime *prime)
{
    const struct modulus m = modulus_of(prime, NTT_PRIME_1);
    const kr_s16v p_inverse = kr_splat_s16(prime->p_inverse);
    struct pairs diagonals[2 * NTT_BASE - 1];
    ROLLED
    for (size_t lane = 0; lane < ALL_LANES; lane += LANES) {
        ROLLED
        for (size_t row = 0; row < hidden(NTT_ROWS); row++) {
            const size_t start = place_of(lane, row * NTT_BASE);
            lay_diagonals(diagonals, b + start, factor_at(&prime->constant[row], lane), m);
            multiply_blocks(out + start, a + start, diagonals, m.p, p_inverse);
        }
    }
}

#endif
