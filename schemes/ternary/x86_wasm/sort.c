/* A bitonic sorting network on vector minima and maxima.
 *
 * The words form a matrix whose rows are vectors. Each column is sorted by comparing whole rows,
 * and only the last few merges compare across lanes. A column is 4, 8 or 16 blocks, so a merge
 * takes two passes over memory: one holds the same row of those blocks in registers, and the
 * other holds one block. A block's length need not be a power of two, which keeps padding short.
 *
 * A bitonic merge needs one run rising and one falling. Within a column, the second run is read
 * backwards. Across columns, one holds complemented words, so that it falls as they rise. */
#include "schemes/ternary/sort.h"
#include "schemes/ternary/vector/network.h"

/* Each defines cross_columns(x, y, columns). In both rows, and each group of `columns` lanes, it
 * complements the upper half, and then does the layers of a merge that compare across lanes. */
#if KR_WASM
#include "schemes/ternary/wasm/columns.h"
#else
#include "schemes/ternary/x86/columns.h"
#endif

#define BLOCKS (64 / KR_LANES32)
#define BLOCK_ROWS (KR_SORT_ROWS / BLOCKS)
#define BLOCK_WORDS (KR_SORT_WORDS / BLOCKS)

/* A column starts complemented if its number has an odd count of ones. */
static KR_NOINLINE void sort_blocks(int32_t *words)
{
    kr_s32v falling = {0};
    KR_UNROLL
    for (int lane = 0; lane < KR_LANES32; lane++)
        falling[lane] = -__builtin_parity(lane);

    for (int32_t *p = words; p < words + KR_SORT_WORDS; p += BLOCK_WORDS) {
        kr_s32v x[BLOCK_ROWS];
        KR_UNROLL
        for (size_t i = 0; i < BLOCK_ROWS; i++)
            x[i] = kr_load_s32(&p[KR_LANES32 * i]) ^ falling;
        sort_rows(x, BLOCK_ROWS);
        KR_UNROLL
        for (size_t i = 0; i < BLOCK_ROWS; i++)
            kr_store_s32(&p[KR_LANES32 * i], x[i]);
    }
}

/* Merges two runs, each of `count` rows that lie `step` words apart, across groups of columns. */
KR_INLINE void merge(int32_t *low, int32_t *high, int count, ptrdiff_t step, bool backwards,
                     int columns)
{
    kr_s32v x[2][BLOCK_ROWS > BLOCKS ? BLOCK_ROWS / 2 : BLOCKS / 2];
    KR_UNROLL
    for (int i = 0; i < count; i++) {
        x[0][i] = kr_load_s32(&low[step * i]);
        x[1][i] = kr_load_s32(&high[step * (backwards ? count - 1 - i : i)]);
        if (columns > 1)
            cross_columns(&x[0][i], &x[1][i], columns);
        compare_exchange(&x[0][i], &x[1][i]);
    }
    KR_UNROLL
    for (int half = 0; half < 2; half++) {
        if (KR_WASM && half)
            __asm__ volatile(""); /* keeps the halves apart, so that each fits the registers */
        merge_rows(x[half], count);
        KR_UNROLL
        for (int i = 0; i < count; i++)
            kr_store_s32(&(half ? high : low)[step * i], x[half][i]);
    }
}

/* The second pass of every merge. In: bitonic blocks. */
static KR_NOINLINE void merge_within_blocks(int32_t *words)
{
    for (int32_t *p = words; p < words + KR_SORT_WORDS; p += BLOCK_WORDS)
        merge(p, p + BLOCK_WORDS / 2, BLOCK_ROWS / 2, KR_LANES32, false, 1);
}

/* Merges each pair of sorted runs of `run` blocks. The first pass leaves the second run's blocks
 * reversed, and so still bitonic. */
KR_INLINE void merge_runs(int32_t *words, int run)
{
    for (int32_t *p = words; p < words + KR_SORT_WORDS; p += 2 * run * BLOCK_WORDS)
        for (size_t i = 0; i < BLOCK_WORDS; i += KR_LANES32)
            merge(p + i, p + (run + 1) * BLOCK_WORDS - KR_LANES32 - i, run, BLOCK_WORDS, true, 1);
    merge_within_blocks(words);
}

/* Merges sorted runs into runs of whole columns. */
KR_INLINE void merge_columns(int32_t *words, int columns)
{
    for (int32_t *p = words; p < words + BLOCK_WORDS; p += KR_LANES32)
        merge(p, p + KR_SORT_WORDS / 2, BLOCKS / 2, BLOCK_WORDS, false, columns);
    merge_within_blocks(words);
}

void kr_sort(int32_t words[KR_SORT_WORDS])
{
    sort_blocks(words);
    merge_runs(words, 1);
    merge_runs(words, 2);
    if (BLOCKS > 4)
        merge_runs(words, 4);
    if (BLOCKS > 8)
        merge_runs(words, 8);
    merge_columns(words, 2);
    merge_columns(words, 4);
    if (KR_LANES32 > 4)
        merge_columns(words, 8);
    if (KR_LANES32 > 8)
        merge_columns(words, 16);
}
