/* The toom multiplier in portable C.
 *
 * A split cuts each operand into parts and evaluates them at its points. It multiplies the values
 * at each point, interpolates the parts of the product, and merges them. Evaluation and
 * interpolation are matrices. A product of two polynomials of length m has 2m coefficients here,
 * of which the last is zero. */
#include "polymul/toom/ref/chain.h"

#define OPERAND_LENGTH KR_ROUND_UP((size_t)TOOM_PRODUCTS *TOOM_PART, KR_ALIGNMENT / 2)

/* Applies a row to `count` consecutive polynomials. */
KR_INLINE void combine(coefficient *restrict out, const struct row *row, const coefficient *in,
                       size_t count, size_t length)
{
    for (size_t k = 0; k < length; k++) {
        sum total = 0;
        KR_UNROLL
        for (size_t i = 0; i < count; i++)
            total = multiply_add(total, (coefficient)row->factors[i], in[i * length + k]);
        out[k] = reduce(total, row->shift);
    }
}

/* From one polynomial of `ways` parts to one part for each point. */
KR_INLINE void evaluate(coefficient *restrict values, const struct split *split,
                        const coefficient *a, size_t part)
{
    KR_UNROLL
    for (size_t p = 0; p < split->points; p++)
        combine(values + p * part, &split->evaluation[p], a, split->ways, part);
}

/* From the product at each point to the whole product, whose parts overlap by half. */
KR_INLINE void interpolate(coefficient *restrict c, const struct split *split,
                           const coefficient *products, size_t part)
{
    coefficient piece[2 * part];
    memset(c, 0, part * sizeof *c);
    KR_UNROLL
    for (size_t i = 0; i < 2 * split->ways - 1; i++, c += part) {
        combine(piece, &split->interpolation[i], products, split->points, 2 * part);
        for (size_t k = 0; k < part; k++) {
            c[k] = reduce(multiply_add(c[k], 1, piece[k]), 0);
            c[part + k] = piece[part + k];
        }
    }
}

/* The chain's split number `level`. Unrolling these loops makes each matrix a constant. */

static void evaluate_level(coefficient *values, const coefficient *a, size_t level)
{
    KR_UNROLL
    for (size_t i = 0; i < KR_COUNT(chain); i++)
        if (i == level)
            evaluate(values, chain[i].split, a, chain[i].part);
}

static KR_VARIABLE_FRAME void interpolate_level(coefficient *c, const coefficient *products,
                                                size_t level)
{
    KR_UNROLL
    for (size_t i = 0; i < KR_COUNT(chain); i++)
        if (i == level)
            interpolate(c, chain[i].split, products, chain[i].part);
}

/* Evaluates by the outer splits from `level` on. Returns the end of what it wrote. */
static KR_VARIABLE_FRAME coefficient *evaluate_outer(coefficient *out, const coefficient *a,
                                                     size_t level)
{
    size_t points = chain[level].split->points, part = chain[level].part;
    if (level == TOOM_OUTER_SPLITS - 1) {
        evaluate_level(out, a, level);
        return out + points * part;
    }
    coefficient values[points * part];
    evaluate_level(values, a, level);
    for (size_t p = 0; p < points; p++)
        out = evaluate_outer(out, values + p * part, level + 1);
    return out;
}

/* Undoes the outer splits from `level` on. Returns the end of what it read. */
static KR_VARIABLE_FRAME const coefficient *interpolate_outer(coefficient *c, const coefficient *in,
                                                              size_t level)
{
    size_t points = chain[level].split->points, part = chain[level].part;
    if (level == TOOM_OUTER_SPLITS - 1) {
        interpolate_level(c, in, level);
        return in + points * 2 * part;
    }
    coefficient products[points * 2 * part];
    for (size_t p = 0; p < points; p++)
        in = interpolate_outer(products + p * 2 * part, in, level + 1);
    interpolate_level(c, products, level);
    return in;
}

/* Multiplies depth-first by the inner splits from `level` on. A ring that has any has one term. */
static KR_VARIABLE_FRAME void multiply(coefficient *c, const coefficient *a, const coefficient *b,
                                       unsigned terms, size_t level)
{
    if (level >= KR_COUNT(chain)) {
        schoolbook(c, a, b, terms, OPERAND_LENGTH);
        return;
    }
    size_t points = chain[level].split->points, part = chain[level].part;
    coefficient a_values[points * part], b_values[points * part], products[points * 2 * part];
    evaluate_level(a_values, a, level);
    evaluate_level(b_values, b, level);
    for (size_t at = 0; at < points * part; at += part)
        multiply(products + 2 * at, a_values + at, b_values + at, terms, level + 1);
    interpolate_level(c, products, level);
}

static void prepare(void *out, const int16_t *a)
{
    coefficient padded[TOOM_LENGTH] = {0};
    memcpy(padded, a, KR_N * sizeof *a);
    evaluate_outer(out, padded, 0);
}

static void dot(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    coefficient *c = acc;
    const coefficient *a = lhs, *b = rhs;
    for (size_t at = 0; at < (size_t)TOOM_PRODUCTS * TOOM_PART; at += TOOM_PART)
        multiply(c + 2 * at, a + at, b + at, terms, TOOM_OUTER_SPLITS);
}

static void finish(int16_t *out, void *acc)
{
    coefficient c[2 * TOOM_LENGTH];
    interpolate_outer(c, acc, 0);
    for (size_t i = 0; i < KR_N; i++)
        out[i] = (int16_t)reduce(multiply_add(c[i], (coefficient)KR_WRAP, c[KR_N + i]), 0);
    memset(out + KR_N, 0, (KR_PADDED - KR_N) * sizeof *out);
}

static const struct kr_product product = {
    .lhs_bytes = OPERAND_LENGTH * sizeof(coefficient),
    .rhs_bytes = OPERAND_LENGTH * sizeof(coefficient),
    .acc_bytes = 2 * OPERAND_LENGTH * sizeof(coefficient),
    .prepare_lhs = prepare,
    .prepare_rhs = prepare,
    .dot = dot,
    .finish = finish,
};

const struct kr_multiplier KR_RING_NAME(toom) = {
    .name = "toom",
    .method = TOOM_METHOD,
    .ring = &kr_this_ring,
    .small = &product,
    .full = &product,
    /* The whole product, and the products of each level below it */
    .stack_bytes = 7 * sizeof(coefficient[TOOM_LENGTH]),
};
