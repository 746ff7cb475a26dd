/* A bitonic sorting network on vector minima and maxima.
 *
 * The words form a matrix whose rows are vectors. Each column is sorted by comparing whole rows,
 * and only the last three or four merges compare across lanes. A column is 8 blocks, so a merge
 * takes two passes over memory: one holds the same row of up to 8 blocks in registers, and the
 * other holds one block. A block's length need not be a power of two, which keeps padding short.
 *
 * A bitonic merge needs one run rising and one falling. Within a column, the second run is read
 * backwards. Across columns, one holds complemented words, so that it falls as they rise. */
#include "schemes/ntru/sort.h"
#include "schemes/ntru/vector/network.h"

#if !NTRU_HRSS

#define BLOCKS 8
#include "schemes/ntru/x86_wasm/merges.h"

/* Interleaves two rows within each group of lanes. x gets the first half of each result. */
KR_INLINE void zip(kr_s32v *x, kr_s32v *y, int group)
{
    const kr_xv a = (kr_xv)*x, b = (kr_xv)*y;
#if KR_X86 == 512
    if (group != 4) {
        const kr_s32v lane = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        const kr_s32v from = (lane & -group) + ((lane & (group - 1)) >> 1) + (lane & 1) * 16;
        *x = (kr_s32v)_mm512_permutex2var_epi32(a, (kr_xv)from, b);
        *y = (kr_s32v)_mm512_permutex2var_epi32(a, (kr_xv)(from + (group >> 1)), b);
        return;
    }
#else
    (void)group; /* AVX2 has only groups of four. */
#endif
    *x = (kr_s32v)KR_X(unpacklo_epi32)(a, b);
    *y = (kr_s32v)KR_X(unpackhi_epi32)(a, b);
}

/* In both rows, and each group of `columns` lanes: complements the upper half, and then does the
 * layers of a merge that compare across lanes.
 *
 * Zipping rotates the bits of a word's place, so each bit of its lane in turn selects its row. */
#if KR_X86 == 512

KR_INLINE void cross_columns(kr_s32v *x, kr_s32v *y, int columns)
{
    zip(x, y, columns);
    *y = ~*y;
    KR_UNROLL
    for (int layer = 0; layer < __builtin_ctz(columns); layer++) {
        compare_exchange(x, y);
        zip(x, y, columns);
    }
}

#else

KR_INLINE void unzip(kr_s32v *x, kr_s32v *y)
{
    const __m256 a = (__m256)*x, b = (__m256)*y;
    *x = (kr_s32v)_mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0));
    *y = (kr_s32v)_mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1));
}

KR_INLINE void transpose_halves(kr_s32v *x, kr_s32v *y)
{
    const kr_xv a = (kr_xv)*x, b = (kr_xv)*y;
    *x = (kr_s32v)_mm256_permute2x128_si256(a, b, 0x20);
    *y = (kr_s32v)_mm256_permute2x128_si256(a, b, 0x31);
}

KR_INLINE void cross_columns(kr_s32v *x, kr_s32v *y, int columns)
{
    if (columns == 2)
        unzip(x, y);
    else if (columns == 4)
        zip(x, y, 4);
    else
        transpose_halves(x, y);
    *y = ~*y;
    KR_UNROLL
    for (int layer = 0; layer < __builtin_ctz(columns); layer++) {
        compare_exchange(x, y);
        zip(x, y, 4);
    }
    if (columns == 8)
        transpose_halves(x, y);
}

#endif

/* A column starts complemented if its number has an odd count of ones. */
static KR_NOINLINE void sort_blocks(int32_t *words)
{
    kr_s32v falling = {0};
    KR_UNROLL
    for (int lane = 0; lane < KR_LANES32; lane++)
        falling[lane] = -__builtin_parity(lane);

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
        merge_rows(x[half], count);
        KR_UNROLL
        for (int i = 0; i < count; i++)
            kr_store_s32(&(half ? high : low)[step * i], x[half][i]);
    }
}

void ntru_sort(int32_t words[NTRU_SORT_WORDS])
{
    sort_blocks(words);
    merge_runs(words, 1);
    merge_runs(words, 2);
    merge_runs(words, 4);
    merge_columns(words, 2);
    merge_columns(words, 4);
    merge_columns(words, 8);
    if (KR_LANES32 == 16)
        merge_columns(words, 16);
}

#endif
