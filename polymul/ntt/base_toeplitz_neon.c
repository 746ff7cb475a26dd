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
#include "polymul/ntt/arithmetic_neon.h"

_Static_assert(NTT_BASE == 4 && NTT_PARTS == 1 && KR_LOG_Q <= 13 && KR_MAX_TERMS == 4,
               "the ring needs other products");

/* The three products of one level, named by the rows that they add to. */
enum { FIRST, SECOND, BOTH, PRODUCTS };
#define FACTORS (PRODUCTS * PRODUCTS)

KR_INLINE kr_s32v matrix_factor(size_t product, kr_s32v above, kr_s32v diagonal, kr_s32v below)
{
    return product == BOTH ? diagonal : (product == FIRST ? above : below) - diagonal;
}

KR_INLINE kr_s32v vector_factor(size_t product, kr_s32v a0, kr_s32v a1)
{
    return product == BOTH ? a0 + a1 : product == FIRST ? a1 : a0;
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

/* One block of every term. */
struct operands {
    const int32_t *lhs, *rhs;
    size_t terms;
};

/* Adds one of the nine products of every term to `sum`, or to nothing if that is NULL. */
KR_INLINE struct ntt_wide accumulate(const struct ntt_wide *sum, struct operands in, size_t outer,
                                     size_t inner)
{
    struct ntt_wide total = sum ? *sum : (struct ntt_wide){0};
    KR_UNROLL
    for (size_t term = 0; term < in.terms; term++) {
        const int32_t *a = in.lhs + term * NTT_LENGTH;
        const kr_s32v left =
            vector_factor(inner, vector_factor(outer, ntt_load(a, 0), ntt_load(a, 2)),
                          vector_factor(outer, ntt_load(a, 1), ntt_load(a, 3)));
        const kr_s32v right = ntt_load(in.rhs + term * NTT_RHS_WORDS, PRODUCTS * outer + inner);
        total =
            sum || term ? ntt_wide_add_product(total, left, right) : ntt_wide_product(left, right);
    }
    return total;
}

/* Shared products start the sums that need them, which saves most 64-bit additions. */
KR_INLINE void dot(int32_t *out, struct operands in, const struct ntt_tables *tables)
{
    const kr_s32v p = kr_splat_s32(tables->p), minus_p_inverse = kr_splat_s32(-tables->p_inverse);
#pragma GCC unroll 1
    for (size_t block = 0; block < NTT_RADIX; block++) {
        const struct ntt_wide all = accumulate(NULL, in, BOTH, BOTH);
        const struct ntt_wide columns[] = {accumulate(&all, in, BOTH, FIRST),
                                           accumulate(&all, in, BOTH, SECOND)};
        kr_s32v results[4];
        KR_UNROLL
        for (size_t outer = FIRST; outer <= SECOND; outer++) {
            const struct ntt_wide row = accumulate(NULL, in, outer, BOTH);
            KR_UNROLL
            for (size_t inner = FIRST; inner <= SECOND; inner++) {
                const struct ntt_wide shared = {row.low + columns[inner].low,
                                                row.high + columns[inner].high};
                results[2 * outer + inner] =
                    ntt_reduce(accumulate(&shared, in, outer, inner), p, minus_p_inverse);
            }
        }
        KR_UNROLL
        for (size_t i = 0; i < 4; i++)
            ntt_store(out, 4 * block + i, results[i]);
        in.lhs += KR_LANES32 * NTT_BASE;
        in.rhs += KR_LANES32 * FACTORS;
    }
}

void ntt_dot(int32_t out[NTT_LENGTH], const int32_t *lhs, const int32_t *rhs, unsigned terms,
             const struct ntt_tables *tables)
{
    if (terms == 1)
        dot(out, (struct operands){lhs, rhs, 1}, tables);
    else if (terms == 2)
        dot(out, (struct operands){lhs, rhs, 2}, tables);
    else if (terms == 3)
        dot(out, (struct operands){lhs, rhs, 3}, tables);
    else
        dot(out, (struct operands){lhs, rhs, 4}, tables);
}
