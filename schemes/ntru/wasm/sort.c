/* A bitonic sorting network on vector minima and maxima.
 *
 * The words form a matrix whose rows are vectors. Each of the four columns is sorted by comparing
 * whole rows, and only the last two merges compare across lanes. A column is 16 blocks, so a merge
 * takes two passes over memory: one holds the same row of up to 16 blocks in registers, and the
 * other holds one block. A block's length need not be a power of two, which keeps padding short.
 *
 * A bitonic merge needs one run rising and one falling. Within a column, the second run is read
 * backwards. Across columns, one holds complemented words, so that it falls as they rise. */
#include "schemes/ntru/sort.h"
#include "common/vector/neon_wasm/moves.h"
#include "schemes/ntru/vector/network.h"

#if !NTRU_HRSS

#define BLOCKS 16
#include "schemes/ntru/x86_wasm/merges.h"

/* Zipping rotates the bits of a word's place, so each bit of its lane in turn selects its row. */
KR_INLINE void zip(kr_s32v *x, kr_s32v *y)
{
    const kr_u32v a = (kr_u32v)*x, b = (kr_u32v)*y;
    *x = (kr_s32v)kr_zip_low_u32(a, b);
    *y = (kr_s32v)kr_zip_high_u32(a, b);
}

/* In each row, orders lane 0 with the complement of lane 1, and 2 with that of 3. */
KR_INLINE void cross_two_columns(kr_s32v *x, kr_s32v *y)
{
    zip(x, y);
    zip(x, y);
    *y = ~*y;
    compare_exchange(x, y);
    zip(x, y);
}

/* In each row, orders lanes 0 and 1 with the complements of 2 and 3; then 0 with 1, 2 with 3. */
KR_INLINE void cross_four_columns(kr_s32v *x, kr_s32v *y)
{
    zip(x, y);
    *y = ~*y;
    compare_exchange(x, y);
    zip(x, y);
    compare_exchange(x, y);
    zip(x, y);
}

static KR_NOINLINE void sort_first_blocks(int32_t *words)
{
    const kr_s32v falling = {0, -1, -1, 0};
    for (int32_t *p = words; p < words + NTRU_SORT_WORDS; p += BLOCK_WORDS) {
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

/* Merges two runs, each of `count` rows that lie `step` words apart, across 1, 2 or 4 columns. */
KR_INLINE void merge(int32_t *low, int32_t *high, int count, ptrdiff_t step, bool backwards,
                     int columns)
{
    kr_s32v x[2][BLOCKS];
    KR_UNROLL
    for (int i = 0; i < count; i++) {
        x[0][i] = kr_load_s32(&low[step * i]);
        x[1][i] = kr_load_s32(&high[step * (backwards ? count - 1 - i : i)]);
        if (columns == 2)
            cross_two_columns(&x[0][i], &x[1][i]);
        if (columns == 4)
            cross_four_columns(&x[0][i], &x[1][i]);
        compare_exchange(&x[0][i], &x[1][i]);
    }
    KR_UNROLL
    for (int half = 0; half < 2; half++) {
        if (half)
            __asm__ volatile(""); /* keeps the halves apart, so that each fits the registers */
        merge_rows(x[half], count);
        KR_UNROLL
        for (int i = 0; i < count; i++)
            kr_store_s32(&(half ? high : low)[step * i], x[half][i]);
    }
}

void ntru_sort(int32_t words[NTRU_SORT_WORDS])
{
    sort_first_blocks(words);
    merge_runs(words, 1);
    merge_runs(words, 2);
    merge_runs(words, 4);
    merge_runs(words, 8);
    merge_columns(words, 2);
    merge_columns(words, 4);
}

#endif
