/* The leaves of a bundle, and the moves that make bundles, on AVX-512. See bundles.h. */
#ifndef KR_TMVP_X86_LEAF_H
#define KR_TMVP_X86_LEAF_H

#include <string.h>

#include "common/vector/vector.h"

typedef kr_u16v lanes;

enum { LANES = KR_LANES16, BUNDLE = 4, LEAF = LANES / BUNDLE };

KR_INLINE lanes zip_low(lanes a, lanes b)
{
    return (lanes)_mm512_unpacklo_epi16((kr_xv)a, (kr_xv)b);
}

KR_INLINE lanes zip_high(lanes a, lanes b)
{
    return (lanes)_mm512_unpackhi_epi16((kr_xv)a, (kr_xv)b);
}

/* Zips stay within 128 bits. After this, they leave consecutive coefficients in each row. It
 * transposes 4x4 pairs of coefficients, and so is its own inverse. */
KR_INLINE lanes deal(lanes x)
{
    const kr_u32v from = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    return (lanes)_mm512_permutexvar_epi32((kr_xv)from, (kr_xv)x);
}

/* Coefficient j of each child, throughout a vector. It costs only a load. */
KR_INLINE lanes entries(const lanes *row, size_t j)
{
    uint64_t words;
    memcpy(&words, (const uint16_t *)row + BUNDLE * j, sizeof words);
    return (lanes)kr_splat_u64(words);
}

/* A row's product with a matrix, where `low` has the diagonals t[-LEAF..0) of each child, and
 * `high` has t[0..LEAF). */
KR_INLINE lanes leaf(lanes low, lanes high, const lanes *row)
{
#define TERM(j) ((lanes)_mm512_alignr_epi64((kr_xv)high, (kr_xv)low, LEAF - (j)) * entries(row, j))
    lanes sum = high * entries(row, 0) + TERM(1) + TERM(2) + TERM(3) + TERM(4) + TERM(5) + TERM(6) +
                TERM(7);
#undef TERM
    KR_PIN(sum); /* GCC would merge the sums of all leaves, and spill their terms */
    return sum;
}

#endif
