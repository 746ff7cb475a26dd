/* The four steps of x86_wasm/steps.h, on AVX-512, for a leaf of a quarter of a vector.
 *
 * A vector then holds LEAF coefficients of each of BUNDLE children, interleaved. That is a row of
 * their bundle. The outer splits make the bundles as they store, so the inner splits and the leaves
 * work on BUNDLE children at once. Splits can then go on below a vector's width, and a leaf's
 * windows of diagonals come from registers, where a load of 512 bits would cross a cache line.
 *
 * Include a generated header first, and define `coefficient` and load_lanes as for steps.h. */
#ifndef KR_TMVP_X86_BUNDLES_H
#define KR_TMVP_X86_BUNDLES_H

#include "polymul/ring.h"

enum { BLOCK = ROWS * LEAF, COLUMNS = KR_CEIL_DIV(ROWS, BUNDLE) };

_Static_assert(BLOCK >= (int)LANES, "a child must fill a vector");

struct vector {
    KR_ALIGNED lanes bundle[BUNDLES][ROWS];
};

struct matrix {
    KR_ALIGNED lanes bundle[BUNDLES][2 * ROWS];
};

/* The last column may overlap the one before. */
KR_INLINE size_t first_row(size_t column)
{
    size_t row = column < COLUMNS - 1 ? column * BUNDLE : ROWS - BUNDLE;
    if (COLUMNS == 1)
        return 0;
    /* GCC would otherwise copy the loop's body for the last column. It still needs the range. */
    __asm__("" : "+r"(row));
    if (row > ROWS - BUNDLE)
        __builtin_unreachable();
    return row;
}

/* A vector's worth of coefficients from i on, which are zero beyond the array. */
KR_INLINE lanes load_padded(const coefficient *a, size_t i)
{
    if (i <= KR_PADDED - LANES)
        return load_lanes(a + i);
    if (i >= KR_N)
        return (lanes){0};
    const lanes end[2] = {load_lanes(a + KR_PADDED - LANES)};
    return kr_load_u16((const uint16_t *)end + (i - (KR_PADDED - LANES)));
}

/* The same from i - excess on, which may be before the array. */
KR_INLINE lanes load_early(const coefficient *a, size_t i, size_t excess)
{
    if (i >= excess)
        return load_lanes(a + (i - excess));
    if (i + LANES <= excess)
        return (lanes){0};
    const lanes start[2] = {{0}, load_lanes(a)};
    return kr_load_u16((const uint16_t *)start + (i + LANES - excess));
}

KR_INLINE void split_vector(struct vector *out, const coefficient *a)
{
#pragma GCC unroll 1
    for (size_t column = 0; column < COLUMNS; column++) {
        const size_t row = first_row(column);
        lanes blocks[WAYS];
        KR_UNROLL
        for (size_t k = 0; k < WAYS; k++)
            blocks[k] = deal(load_padded(a, k * BLOCK + row * LEAF));
        outer_vector((lanes *)out + row, blocks);
    }
}

/* The negative diagonals come from `lower`, which for a product with b is b. */
KR_INLINE void split_matrix(struct matrix *out, const coefficient *b, const coefficient *lower)
{
#pragma GCC unroll 1
    for (size_t column = 0; column < COLUMNS; column++) {
        const size_t row = first_row(column);
        lanes blocks[2 * WAYS];
        KR_UNROLL
        for (size_t k = 0; k < WAYS; k++) {
            const size_t i = k * BLOCK + row * LEAF;
            const lanes wrapped = deal(load_early(lower, i, WAYS * BLOCK - KR_N));
            blocks[k] = KR_WRAP < 0 ? -wrapped : wrapped;
            blocks[WAYS + k] = deal(load_padded(b, i));
        }
        outer_matrix((lanes *)out + row, blocks);
    }
}

KR_INLINE void multiply_core(lanes *c, const lanes *matrix, const lanes *vector)
{
    KR_ALIGNED lanes vectors[LEAVES];
    core_vector(vectors, vector);
    core_multiply(c, matrix, kr_hide(vectors));
}

/* c may be the vector. Each core's product replaces its vector too. */
KR_INLINE void multiply_bundle(lanes *c, const lanes *matrix, const lanes *vector)
{
    KR_ALIGNED lanes matrices[CORES * 2 * CORE_ROWS], vectors[CORES * CORE_ROWS];

    if (CORES == 1) {
        multiply_core(c, matrix, vector);
        return;
    }
#pragma GCC unroll 1
    for (size_t row = 0; row < CORE_ROWS; row++) {
        inner_vector(vectors + row, vector + row);
        inner_matrix(matrices + row, matrix + row);
    }
#pragma GCC unroll 1
    for (size_t row = 0; row < (size_t)CORES * CORE_ROWS; row += CORE_ROWS)
        multiply_core(vectors + row, matrices + 2 * row, vectors + row);
#pragma GCC unroll 1
    for (size_t row = 0; row < CORE_ROWS; row++)
        inner_join(c + row, vectors + row);
}

/* The stack of any step: a bundle's cores and leaves or else a column's blocks, and spills. */
enum { CORES_VECTORS = (CORES > 1) * 3 * CORES * CORE_ROWS + LEAVES };
#define PAIRS_STACK (sizeof(lanes) * (KR_LARGER(CORES_VECTORS, 4 * WAYS) + 16))

_Static_assert(KR_MAX_TERMS == 1, "bundles take only one term");

/* c may be a. */
KR_INLINE void multiply(struct vector *c, const struct matrix *b, const struct vector *a,
                        size_t terms)
{
    (void)terms;
#pragma GCC unroll 1
    for (size_t i = 0; i < BUNDLES; i++)
        multiply_bundle(c->bundle[i], b->bundle[i], a->bundle[i]);
}

KR_INLINE void join(int16_t *out, const struct vector *c)
{
#pragma GCC unroll 1
    for (size_t column = 0; column < COLUMNS; column++) {
        const size_t row = first_row(column);
        lanes blocks[WAYS];
        outer_join(blocks, (const lanes *)c + row);
        KR_UNROLL
        for (size_t k = 0; k < WAYS; k++) {
            const size_t i = k * BLOCK + row * LEAF;
            const lanes x = deal(blocks[k]) >> LOST_BITS;
            if (i + LANES <= KR_N)
                kr_store_u16(out + i, x);
            else if (i < KR_N)
                _mm512_mask_storeu_epi8(out + i, (1ULL << 2 * (KR_N - i)) - 1, (kr_xv)x);
        }
    }
    memset(out + KR_N, 0, (KR_PADDED - KR_N) * sizeof *out);
}

#endif
