/* Products modulo (2^8, x^n - 1) with a polynomial whose coefficients are 0 or 1, on AVX-512.
 *
 * Four such coefficients choose a subset of four of the other polynomial's. The sums of the sixteen
 * subsets fill a part of a vector, so one byte shuffle gives four terms to every lane. */
#ifndef KR_NTRU_X86_SUBSETS_H
#define KR_NTRU_X86_SUBSETS_H

#include <string.h>

#include "schemes/ntru/poly.h"
#include "schemes/ternary/vector/arithmetic.h"

/* NTRU's other passes use 256 bits. */
typedef uint8_t wide __attribute__((vector_size(64)));

enum {
    WIDTH = sizeof(wide),
    /* A tile's sums stay in registers. So do as many tables, which then share their indices: a load
     * of those crosses a cache line. */
    TILES = KR_CEIL_DIV(KR_N, 13 * WIDTH),
    TILE = KR_CEIL_DIV(KR_N, TILES *WIDTH),
    SIDE = TILES * TILE * WIDTH,
};

struct subset_sums {
    KR_ALIGNED __m128i of_four[SIDE / 4];
};

#define SUBSETS_STACK (sizeof(struct subset_sums) + 3 * (size_t)SIDE + KR_PADDED)

static void sum_subsets(struct subset_sums *out, const struct ntru_bytes *a)
{
    /* Shuffle k gives coefficient k of a part's four to the subsets that have it. */
    kr_s8v takes[4] = {0};
    KR_UNROLL
    for (size_t k = 0; k < 4; k++) {
        KR_UNROLL
        for (size_t lane = 0; lane < KR_LANES8; lane++)
            takes[k][lane] = (int8_t)(lane >> k & 1 ? 4 * (lane >> 4) + k : 0x80);
    }
#pragma GCC unroll 2
    for (size_t i = 0; i < SIDE; i += 8) {
        uint64_t eight = 0;
        if (i < KR_PADDED)
            memcpy(&eight, &a->c[i], sizeof eight);
        kr_u8v sums = {0};
        KR_UNROLL
        for (size_t k = 0; k < 4; k++)
            sums += (kr_u8v)KR_X(shuffle_epi8)((kr_xv)kr_splat_u64(eight), (kr_xv)takes[k]);
        kr_store_u8(&out->of_four[i >> 2], sums);
    }
}

/* Bit k of subsets[SIDE + i] is coefficient i - k of d, for i from -n to n. Zeros lie beyond. */
KR_INLINE void find_subsets(uint8_t subsets[2 * SIDE], const struct ntru_bytes *d)
{
    KR_ALIGNED uint8_t copy[KR_LANES8 + KR_PADDED];
    memcpy(copy, &d->c[KR_N - KR_LANES8], KR_LANES8);
    memcpy(copy + KR_LANES8, d->c, KR_PADDED);
    memset(subsets, 0, SIDE - KR_N);
    memset(subsets + SIDE + KR_N, 0, SIDE - KR_N);
    for (size_t next = 0; next < KR_N; next += KR_LANES8) {
        const size_t i = next < KR_N - KR_LANES8 ? next : KR_N - KR_LANES8;
        kr_u8v x = {0};
        KR_UNROLL
        for (int k = 3; k >= 0; k--)
            x += x + kr_load_u8(&copy[KR_LANES8 + i - k]);
        kr_store_u8(&subsets[SIDE + i], x);
        kr_store_u8(&subsets[SIDE - KR_N + i], x);
    }
}

/* Adds the terms of tables that lie WIDTH coefficients apart. */
KR_INLINE void add_tile(wide sums[TILE], const __m128i *first_table, const uint8_t *subsets)
{
    __m512i tables[TILE];
    KR_UNROLL
    for (size_t k = 0; k < TILE; k++)
        tables[k] = _mm512_broadcast_i32x4(first_table[WIDTH / 4 * k]);
    KR_UNROLL
    for (ptrdiff_t diagonal = 1 - TILE; diagonal < TILE; diagonal++) {
        wide indices;
        memcpy(&indices, subsets + WIDTH * diagonal, WIDTH);
        KR_PIN(indices);
        KR_UNROLL
        for (ptrdiff_t k = 0; k < TILE; k++) {
            const ptrdiff_t row = diagonal + k;
            if (row >= 0 && row < TILE) {
                sums[row] += (wide)_mm512_shuffle_epi8(tables[k], (__m512i)indices);
                KR_PIN(sums[row]); /* or GCC reorders the sums, and spills */
            }
        }
    }
}

/* out = a * d, where d has the values 0 and 1. `out` may be d. */
static void multiply_binary(struct ntru_bytes *out, const struct subset_sums *a,
                            const struct ntru_bytes *d)
{
    KR_ALIGNED uint8_t subsets[2 * SIDE], product[SIDE];
    find_subsets(subsets, d);
#pragma GCC unroll 1
    for (size_t row = 0; row < SIDE; row += (size_t)TILE * WIDTH) {
        wide sums[TILE] = {0};
#pragma GCC unroll 1
        for (size_t first = 0; first < KR_N; first += (size_t)TILE * WIDTH) {
#pragma GCC unroll 1
            for (size_t j = first; j < first + WIDTH; j += 4)
                add_tile(sums, &a->of_four[j >> 2], &subsets[SIDE + row - j]);
        }
        KR_UNROLL
        for (size_t i = 0; i < TILE; i++)
            memcpy(&product[row + WIDTH * i], &sums[i], WIDTH);
    }
    memcpy(out->c, product, KR_PADDED);
    ZERO_FROM(out->c, KR_N);
}

#endif
