/* The passes of the bitonic sort over memory. A back end defines BLOCKS before it includes this. */
#ifndef KR_NTRU_MERGES_H
#define KR_NTRU_MERGES_H

#include "common/vector/vector.h"
#include "schemes/ntru/sort.h"

#define BLOCK_ROWS (NTRU_SORT_ROWS / BLOCKS)
#define BLOCK_WORDS (NTRU_SORT_WORDS / BLOCKS)

/* The back end's merge of two runs in registers. */
KR_INLINE void merge(int32_t *low, int32_t *high, int count, ptrdiff_t step, bool backwards,
                     int columns);

/* The second pass of every merge. In: bitonic blocks. */
static KR_NOINLINE void merge_within_blocks(int32_t *words)
{
    for (int32_t *p = words; p < words + NTRU_SORT_WORDS; p += BLOCK_WORDS)
        merge(p, p + BLOCK_WORDS / 2, BLOCK_ROWS / 2, KR_LANES32, false, 1);
}

/* Merges each pair of sorted runs of `run` blocks. The first pass leaves the second run's blocks
 * reversed, and so still bitonic. */
KR_INLINE void merge_runs(int32_t *words, int run)
{
    for (int32_t *p = words; p < words + NTRU_SORT_WORDS; p += 2 * run * BLOCK_WORDS)
        for (size_t i = 0; i < BLOCK_WORDS; i += KR_LANES32)
            merge(p + i, p + (run + 1) * BLOCK_WORDS - KR_LANES32 - i, run, BLOCK_WORDS, true, 1);
    merge_within_blocks(words);
}

/* Merges sorted runs into runs of whole columns. */
KR_INLINE void merge_columns(int32_t *words, int columns)
{
    for (int32_t *p = words; p < words + BLOCK_WORDS; p += KR_LANES32)
        merge(p, p + NTRU_SORT_WORDS / 2, BLOCKS / 2, BLOCK_WORDS, false, columns);
    merge_within_blocks(words);
}

#endif
