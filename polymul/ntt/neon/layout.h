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

/* The word at which a vector starts. */
KR_INLINE size_t ntt_cell(size_t row, size_t column)
{
    return ntt_in_run(row, column + ntt_skew(row));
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

KR_INLINE size_t ntt_cell(size_t row, size_t column)
{
    return KR_LANES32 * (row * NTT_BASE + column);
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

/* The outer layer pairs NTT_BASE groups of NTT_RADIX consecutive vectors in each part. This is the
 * word at which a group starts. */
KR_INLINE size_t ntt_group(size_t part, size_t group)
{
    return NTT_GOOD ? ntt_cell(part * NTT_RADIX, group)
                    : NTT_PART_START(part) + group * KR_LANES32 * NTT_RADIX;
}

#endif
