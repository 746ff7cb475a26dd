/* Where the NEON transform keeps each coefficient.
 *
 * A lane holds NTT_ROWS blocks, or rows, of NTT_BASE columns. The layers within lanes work down
 * each column, and a base product along a row. The two layers across lanes combine four quarters
 * of the polynomial, which they take in runs of NTT_ROWS coefficients.
 *
 * If NTT_BASE is even, x^i is in row i / NTT_BASE and column i % NTT_BASE.
 *
 * If it is odd, Good's trick applies (for NTRU, see Chung et al., ePrint 2020/1397):
 * put x = y u, with y^NTT_BLOCKS = wrap and u^NTT_BASE = 1.
 * The layers transform y as before, but every block is now a cyclic product in u, which is much
 * cheaper. The permutation moves no single coefficients. Run r of the polynomial belongs to quarter
 * r % 4, with the sign wrap^(r / 4), and becomes run r % NTT_BASE of the lanes. Their vector i is
 * in row i % NTT_ROWS and holds u^i, so a column takes a different run in each row. */
#ifndef KR_NTT_NEON_LAYOUT_H
#define KR_NTT_NEON_LAYOUT_H

#include "common/quotient.h"
#include "common/vector/hide.h"
#include "polymul/ntt/transform.h"

#define NTT_VECTORS (NTT_LENGTH / KR_LANES32)
#define NTT_ROWS (NTT_RADIX * NTT_PARTS)
#define NTT_GOOD (NTT_BASE % 2 == 1)

#if NTT_GOOD

/* Column c holds u^(c NTT_ROWS), and lies in run c + ntt_skew(row), modulo NTT_BASE. */
KR_INLINE size_t ntt_skew(size_t row)
{
    _Static_assert(NTT_ROWS * NTT_SKEW_PER_ROW * NTT_BASE < 1 << 16,
                   "the reciprocal is too coarse");
    const size_t turns = row * NTT_SKEW_PER_ROW;
    return turns - NTT_BASE * (turns * KR_CEIL_DIV(1 << 16, NTT_BASE) >> 16);
}

/* The word at which a row's vector in the given run starts. In: run < 2 NTT_BASE. */
KR_INLINE size_t ntt_in_run(size_t row, size_t run)
{
    return ntt_run_words[run] + KR_LANES32 * row;
}

/* The first rows of the runs, in the order of a column's skews. */
struct ntt_column {
    int32_t *runs[NTT_BASE];
};

KR_INLINE struct ntt_column ntt_first_column(int32_t *x)
{
    struct ntt_column column;
    KR_UNROLL
    for (size_t run = 0; run < NTT_BASE; run++)
        column.runs[run] = x + ntt_in_run(0, run);
    return column;
}

KR_INLINE void ntt_next_column(struct ntt_column *column)
{
    int32_t *first = column->runs[0];
    KR_UNROLL
    for (size_t run = 1; run < NTT_BASE; run++)
        column->runs[run - 1] = kr_hide(column->runs[run]);
    column->runs[NTT_BASE - 1] = first;
}

KR_INLINE int32_t *ntt_cell(const struct ntt_column *column, size_t row)
{
    return column->runs[ntt_skew(row)] + KR_LANES32 * row;
}

/* The coefficient at which a quarter's run starts. */
KR_INLINE size_t ntt_source(size_t run, size_t quarter)
{
    return ntt_run_sources[run][quarter];
}

/* The sign of each quarter's run, if wrap is -1. */
KR_INLINE int16x4_t ntt_signs(size_t run)
{
    return vld1_s16(ntt_run_signs[run]);
}

#else

struct ntt_column {
    int32_t *top;
};

KR_INLINE struct ntt_column ntt_first_column(int32_t *x)
{
    return (struct ntt_column){x};
}

KR_INLINE void ntt_next_column(struct ntt_column *column)
{
    column->top += KR_LANES32;
}

KR_INLINE int32_t *ntt_cell(const struct ntt_column *column, size_t row)
{
    return column->top + KR_LANES32 * NTT_BASE * row;
}

KR_INLINE size_t ntt_source(size_t run, size_t quarter)
{
    return quarter * NTT_VECTORS + run * NTT_ROWS;
}

KR_INLINE int16x4_t ntt_signs(size_t run)
{
    (void)run;
    return vdup_n_s16(1);
}

#endif

/* The word at which a part starts. From there its rows lie as the first part's do, though its
 * columns may be in another order. */
#define NTT_PART_START(part) ((part) * KR_LANES32 * NTT_RADIX * (NTT_GOOD ? 1 : NTT_BASE))

/* Without an outer layer, the first within lanes pairs NTT_BASE groups of eight vectors in the
 * lower rows with as many in the upper. This is the vector at which a group starts. */
KR_INLINE size_t ntt_eighth(size_t group, size_t upper)
{
#if NTT_GOOD
    return ntt_in_run(upper * 8, group + ntt_skew(upper * 8)) / KR_LANES32;
#else
    return 8 * (group + upper * NTT_BASE);
#endif
}

/* The outer layer pairs NTT_BASE groups of NTT_RADIX consecutive vectors in each part. This is the
 * word at which a group starts. */
KR_INLINE size_t ntt_group(size_t part, size_t group)
{
#if NTT_GOOD
    return ntt_in_run(part * NTT_RADIX, group + ntt_skew(part * NTT_RADIX));
#else
    return NTT_PART_START(part) + group * KR_LANES32 * NTT_RADIX;
#endif
}

#endif
