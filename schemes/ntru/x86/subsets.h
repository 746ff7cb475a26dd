/* Products modulo (2^8, x^n - 1) with a polynomial whose coefficients are 0 or 1.
 *
 * Four such coefficients choose a subset of four of the other polynomial's. The sums of the sixteen
 * subsets fill a part of a vector, so one byte shuffle gives four terms to every lane. */
#ifndef KR_NTRU_X86_SUBSETS_H
#define KR_NTRU_X86_SUBSETS_H

#include <string.h>

#include "schemes/ntru/poly.h"
#include "schemes/ternary/vector/arithmetic.h"

/* The back end's whole width. NTRU's other passes use 256 bits. */
#if KR_X86 == 512
#define WIDE(operation) _mm512_##operation
#define REPEAT_PART _mm512_broadcast_i32x4
typedef __m512i wide;
#else
#define WIDE(operation) _mm256_##operation
#define REPEAT_PART _mm256_broadcastsi128_si256
typedef __m256i wide;
#endif

enum {
    WIDTH = sizeof(wide),
    /* A tile's sums stay in registers. So do its tables, which share their indices, because loads
     * of those cross cache lines. */
    TILES = KR_CEIL_DIV(KR_N, (KR_X86 == 512 ? 13 : 11) * WIDTH),
    TILE = KR_CEIL_DIV(KR_N, TILES *WIDTH),
    TABLES = KR_X86 == 512 ? TILE : 2,
    SIDE = KR_ROUND_UP(TILES * TILE, TABLES) * WIDTH,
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
    wide tables[TABLES];
    KR_UNROLL
    for (size_t k = 0; k < TABLES; k++)
        tables[k] = REPEAT_PART(first_table[WIDTH / 4 * k]);
    KR_UNROLL
    for (ptrdiff_t diagonal = 1 - TABLES; diagonal < TILE; diagonal++) {
        wide indices;
        memcpy(&indices, subsets + WIDTH * diagonal, WIDTH);
        KR_PIN(indices);
        KR_UNROLL
        for (ptrdiff_t k = 0; k < TABLES; k++) {
            const ptrdiff_t row = diagonal + k;
            if (row >= 0 && row < TILE) {
                sums[row] = WIDE(add_epi8)(sums[row], WIDE(shuffle_epi8)(tables[k], indices));
                KR_PIN(sums[row]); /* or GCC reorders the sums, and spills */
            }
        }
    }
}

/* out = a * d, where d has the values 0 and 1. `out` may be d. */
static void multiply_by_subsets(struct ntru_bytes *out, const struct subset_sums *a,
                                const struct ntru_bytes *d)
{
    KR_ALIGNED uint8_t subsets[2 * SIDE], product[SIDE];
    find_subsets(subsets, d);
#pragma GCC unroll 1
    for (size_t row = 0; row < KR_N; row += (size_t)TILE * WIDTH) {
        wide sums[TILE] = {0};
#pragma GCC unroll 1
        for (size_t first = 0; first < KR_N; first += (size_t)TABLES * WIDTH) {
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

/* Apart from its callers, so that the tables share their stack with the other products. */
static KR_NOINLINE void multiply_by_binary(struct ntru_bytes *out, const struct ntru_bytes *a,
                                           const struct ntru_bytes *d)
{
    struct subset_sums sums;
    sum_subsets(&sums, a);
    multiply_by_subsets(out, &sums, d);
}

#endif
