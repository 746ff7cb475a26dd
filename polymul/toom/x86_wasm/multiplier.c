/* The toom multiplier on x86 and Wasm.
 *
 * Prepared operands and accumulators are transposed batches. Splits treat every position within a
 * part alike, so they work on polynomials whose coefficients are rows. For the outer splits such a
 * polynomial is a column: the same row of each of the parts that they end in. */
#include "polymul/toom/x86_wasm/chain.h"

#include <string.h>

#include "common/quotient.h"

enum {
    PARTS = TOOM_LENGTH / TOOM_PART,
    BATCHES = KR_CEIL_DIV(TOOM_PRODUCTS, ROW_LANES),
    OPERAND_ROWS = BATCHES * TOOM_PART,
};

KR_INLINE void evaluate_column(row *column)
{
    size_t count = 1;
    KR_UNROLL
    for (size_t level = 0; level < TOOM_OUTER_SPLITS; level++) {
        const struct level *split = &chain[level];
        for (size_t i = count; i-- > 0;)
            split->evaluate(column + i * split->points * split->part,
                            column + i * split->ways * split->part);
        count *= split->points;
    }
}

KR_INLINE void interpolate_column(row *column)
{
    size_t count = TOOM_PRODUCTS;
    KR_UNROLL
    for (size_t done = 0; done < TOOM_OUTER_SPLITS; done++) {
        const struct level *split = &chain[TOOM_OUTER_SPLITS - 1 - done];
        count = kr_constant_quotient(count, split->points);
        for (size_t i = 0; i < count; i++)
            split->interpolate(column + i * split->ways * 2 * split->part,
                               column + i * split->points * 2 * split->part);
    }
}

static void prepare(void *out, const int16_t *a)
{
    KR_ALIGNED row column[BATCHES * ROW_LANES];
    for (size_t spare = TOOM_PRODUCTS; spare < KR_COUNT(column); spare++)
        store_row(column + spare, zero_row());

    for (size_t start = 0; start < TOOM_PART; start += ROW_LANES) {
        KR_UNROLL
        for (size_t i = 0; i < PARTS; i++) {
            size_t at = i * TOOM_PART + start;
            store_row(column + i, at < KR_PADDED ? load_row(a + at) : zero_row());
        }
        evaluate_column(column);
        _Pragma("GCC unroll 1") for (size_t batch = 0; batch < BATCHES; batch++)
            transpose_rows((row *)out + batch * TOOM_PART + start, 1, column + batch * ROW_LANES);
    }
}

/* Multiplies a batch depth-first, by the inner splits from `level` on.
 *
 * Each point's product has a slot. An evaluated pair of operands waits in the slot before its own,
 * and the last point goes first, so nothing else needs room. */
static KR_VARIABLE_FRAME void multiply(row *c, const row *a, const row *b, unsigned terms,
                                       size_t level)
{
    if (level >= KR_COUNT(chain)) {
        schoolbook_16x16(c, a, b, terms, OPERAND_ROWS);
        return;
    }
    const struct level *split = &chain[level];
    size_t part = split->part, slot = 2 * part, point = split->points;
    KR_ALIGNED row slots[split->points * slot];

    split->evaluate(slots + (split->plain - 1) * slot, a);
    split->evaluate(slots + (split->plain - 1) * slot + part, b);
    while (point-- > 0) {
        row *product = slots + point * slot;
        if (point >= split->plain) {
            multiply(product, product - slot, product - part, 1, level + 1);
        } else {
            size_t at = (point == split->plain - 1 ? split->ways - 1 : point) * part;
            multiply(product, a + at, b + at, 1, level + 1);
        }
    }
    split->interpolate(c, slots);
}

static void dot(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    row *c = acc;
    const row *a = lhs, *b = rhs;
    for (size_t at = 0; at < OPERAND_ROWS; at += TOOM_PART)
        multiply(c + 2 * at, a + at, b + at, terms, TOOM_OUTER_SPLITS);
}

/* Transposes back, undoes the outer splits, and writes the first `parts` parts of the result. */
KR_INLINE void gather(int16_t *out, const row *acc, size_t parts)
{
    KR_ALIGNED row column[2 * BATCHES * ROW_LANES];
    for (size_t start = 0; start < TOOM_PART; start += ROW_LANES) {
        /* Each product gives the column a row from its low half, and one from its high half. */
        _Pragma("GCC unroll 1") for (size_t half = 0; half < (size_t)2 * BATCHES; half++)
            transpose_rows(column + half / 2 * 2 * ROW_LANES + half % 2, 2,
                           acc + half * TOOM_PART + start);
        interpolate_column(column);
        KR_UNROLL
        for (size_t i = 0; i < parts; i++)
            store_row(out + i * TOOM_PART + start, load_row(column + i));
    }
}

static void finish(int16_t *out, void *acc)
{
#if KR_WRAP < 0
    gather(out, acc, PARTS);
#else
    KR_ALIGNED int16_t product[2 * TOOM_LENGTH];
    gather(product, acc, (size_t)2 * PARTS);
    for (size_t i = 0; i < KR_PADDED; i += KR_LANES16)
        kr_store_u16(out + i, kr_load_u16(product + i) + kr_load_u16(product + KR_N + i));
    memset(out + KR_N, 0, (KR_PADDED - KR_N) * sizeof *out);
#endif
}

#define OPERAND_BYTES (OPERAND_ROWS * sizeof(row))

/* The slots of all inner levels; and a column beside the product that is still to be folded. */
#define MULTIPLY_STACK (6 * sizeof(row) * (TOOM_PART - 16))
#define FINISH_STACK                                                                               \
    (sizeof(row[2 * BATCHES * ROW_LANES]) + (KR_WRAP > 0) * sizeof(int16_t[2 * TOOM_LENGTH]))

static const struct kr_product product = {
    OPERAND_BYTES, OPERAND_BYTES, 2 * OPERAND_BYTES, prepare, prepare, dot, finish,
};

const struct kr_multiplier KR_RING_NAME(toom) = {
    .name = "toom",
    .method = TOOM_METHOD,
    .ring = &kr_this_ring,
    .small = &product,
    .full = &product,
    .stack_bytes = KR_LARGER(MULTIPLY_STACK, FINISH_STACK) + sizeof(row[32]),
};
