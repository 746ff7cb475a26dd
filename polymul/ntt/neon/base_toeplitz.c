/* The base products of transform.h in NEON, for blocks of degree 4 and a reused right operand.
 *
 * Multiplying by b modulo x^4 - c applies the Toeplitz matrix whose diagonals are c b1, c b2, c b3,
 * b0, b1, b2, b3. A 2 x 2 Toeplitz product needs three multiplications:
 *
 *   | t0  t-1 | | a0 |   | t0 (a0 + a1) + (t-1 - t0) a1 |
 *   | t1  t0  | | a1 | = | t0 (a0 + a1) + (t1 - t0) a0  |
 *
 * Two levels of that take 9 rather than 16, and the right operand keeps its 9 factors. Operands
 * are below 3.7 P, so factors, which add up to four, are below 15 P. */
#include "polymul/ntt/neon/arithmetic.h"

#include "polymul/ntt/dot_256.h"

_Static_assert(NTT_BASE == 4 && NTT_PARTS == 1 && KR_LOG_Q <= 13 && KR_MAX_TERMS == 4,
               "the ring needs other products");

/* The three products of one level, named by the rows that they add to. */
enum { FIRST, SECOND, BOTH, PRODUCTS };
#define FACTORS (PRODUCTS * PRODUCTS)

KR_INLINE kr_s32v matrix_factor(size_t product, kr_s32v above, kr_s32v diagonal, kr_s32v below)
{
    return product == BOTH ? diagonal : (product == FIRST ? above : below) - diagonal;
}

void ntt_forward_rhs(int32_t out[NTT_RHS_WORDS], const int16_t in[NTT_LENGTH],
                     const struct ntt_tables *tables)
{
    /* The factors of a block never reach the later blocks, which wait at the end of `out`. */
    int32_t *b = out + NTT_RHS_WORDS - NTT_LENGTH;
    ntt_forward(b, in, tables);

    const kr_s32v p = kr_splat_s32(tables->p);
    for (size_t block = 0; block < NTT_RADIX; block++, out += KR_LANES32 * FACTORS) {
        kr_s32v t[7];
        KR_UNROLL
        for (size_t i = 0; i < 4; i++) {
            t[3 + i] = ntt_load(b, 4 * block + i);
            if (i > 0)
                t[i - 1] = ntt_multiply(t[3 + i], &tables->parts->constant[block], p);
        }
        KR_UNROLL
        for (size_t outer = 0; outer < PRODUCTS; outer++) {
            kr_s32v u[3];
            KR_UNROLL
            for (size_t i = 0; i < 3; i++)
                u[i] = matrix_factor(outer, t[i], t[2 + i], t[4 + i]);
            KR_UNROLL
            for (size_t inner = 0; inner < PRODUCTS; inner++)
                ntt_store(out, PRODUCTS * outer + inner, matrix_factor(inner, u[0], u[1], u[2]));
        }
    }
}

/* generate/dot_256.py writes the steps, with the constants of the ring's one table. */
void ntt_dot(int32_t out[NTT_LENGTH], const int32_t *lhs, const int32_t *rhs, unsigned terms,
             const struct ntt_tables *tables)
{
    (void)tables;
#pragma GCC unroll 1
    for (size_t block = 0; block < NTT_RADIX; block += BLOCKS_PER_STEP) {
        if (terms == 1)
            dot_step_1(out, lhs, rhs);
        else if (terms == 2)
            dot_step_2(out, lhs, rhs);
        else if (terms == 3)
            dot_step_3(out, lhs, rhs);
        else
            dot_step_4(out, lhs, rhs);
        out += BLOCKS_PER_STEP * KR_LANES32 * NTT_BASE;
        lhs += BLOCKS_PER_STEP * KR_LANES32 * NTT_BASE;
        rhs += BLOCKS_PER_STEP * KR_LANES32 * FACTORS;
    }
}
