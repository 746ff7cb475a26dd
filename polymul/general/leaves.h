/* The products that end every generated multiplier: Toeplitz matrices times columns.
 *
 * Row i of a leaf is the sum of t[i - j] * a[j], for j below its side. So a vector of rows is a sum
 * of windows that slide along t, each times one coefficient of a, and nothing is transposed. */
#ifndef KR_GENERAL_LEAVES_H
#define KR_GENERAL_LEAVES_H

#include "common/vector/hide.h"
#include "polymul/general/lanes.h"

#define KR_MOST_HEIGHT 4

/* Constants, which generate/leaves.py chooses so that no sum overflows. */
struct kr_leaves {
    ptrdiff_t count, side;
    /* `side`, or twice that for a plain product, whose t is zero outside [0, side). */
    ptrdiff_t rows;
    ptrdiff_t height;             /* the vectors of rows that are summed together */
    ptrdiff_t t_step;             /* from one leaf to the next; a moves by `side` */
    ptrdiff_t a_term, t_term;     /* from one term of a dot product to the next */
    int16_t modulus, inverse;     /* for kr_montgomery; 0 if the sums wrap */
    int16_t period, shrink_ratio; /* after so many kr_add_windows, kr_shrink; 0 for never */
};

/* Rows share their windows. In a long leaf a compiler would keep those, and spill them. */
KR_INLINE const int16_t *kr_afresh(const int16_t *windows, ptrdiff_t side)
{
    return KR_LANES > 1 && side > 16 ? kr_hide(windows) : windows;
}

KR_INLINE void kr_leaf_rows(const struct kr_leaves *leaves, int16_t *out, const int16_t *a,
                            const int16_t *t, ptrdiff_t row, unsigned terms)
{
    const ptrdiff_t side = leaves->side, height = leaves->height, end = row + height * KR_LANES;
    const ptrdiff_t first = row > side ? row - side : 0;
    const ptrdiff_t last = leaves->rows > side && end < side ? end : side;
    kr_wide sums[KR_MOST_HEIGHT] = {kr_no_sum(), kr_no_sum(), kr_no_sum(), kr_no_sum()};

    for (int room = leaves->period; terms > 0; terms--, a += leaves->a_term, t += leaves->t_term) {
#pragma GCC unroll 8
        for (ptrdiff_t j = first; j < last; j += 4) {
            const bool full = leaves->period && --room == 0;
            const int16_t *windows = kr_afresh(t + (row - j), side);
            KR_UNROLL
            for (ptrdiff_t i = 0; i < height; i++) {
                sums[i] = kr_add_windows(sums[i], windows + i * KR_LANES, a + j);
                if (full)
                    sums[i] = kr_shrink(sums[i], leaves->shrink_ratio);
            }
            room = full ? leaves->period : room;
        }
    }
    KR_UNROLL
    for (ptrdiff_t i = 0; i < height; i++) {
        const kr_wide sum = leaves->period ? kr_shrink(sums[i], leaves->shrink_ratio) : sums[i];
        kr_put(out + row + i * KR_LANES, leaves->modulus
                                             ? kr_montgomery(sum, leaves->modulus, leaves->inverse)
                                             : kr_low(sum));
    }
}

/* Sums `terms` products for each leaf, and divides by 2^16 unless they wrap. */
KR_INLINE void kr_multiply_leaves(const struct kr_leaves *leaves, int16_t *restrict out,
                                  const int16_t *restrict a, const int16_t *restrict t,
                                  unsigned terms)
{
    const ptrdiff_t step = leaves->height * KR_LANES;

    for (ptrdiff_t leaf = 0; leaf < leaves->count; leaf++) {
        if (leaves->rows <= 4 * step) {
            KR_UNROLL
            for (ptrdiff_t row = 0; row < leaves->rows; row += step)
                kr_leaf_rows(leaves, out, a, t, row, terms);
        } else {
            for (ptrdiff_t row = 0; row < leaves->rows; row += step)
                kr_leaf_rows(leaves, out, a, t, row, terms);
        }
        out += leaves->rows;
        a += leaves->side;
        t += leaves->t_step;
    }
}

#endif
