/* A batch of 16×16 schoolbook products on x86 and Wasm, one to each lane of a row. */
#ifndef KR_TOOM_X86_WASM_SCHOOLBOOK_H
#define KR_TOOM_X86_WASM_SCHOOLBOOK_H

#include "polymul/toom/toom.h"
#include "polymul/x86_wasm/wide.h"

#if KR_WASM
#include "polymul/toom/wasm/transpose.h"
#else
#include "polymul/toom/x86/transpose.h"
#endif

/* A multiplication takes DEPTH consecutive coefficients of a, from i up, and as many of b, from j
 * down. Its result belongs to coefficient i + j. */
#if KR_LOG_Q

/* Everything wraps modulo 2^16. */
enum { DEPTH = 1 };
typedef kr_s16v sum;

KR_INLINE sum multiply_add(sum total, const kr_s16v a[DEPTH], const kr_s16v b[DEPTH])
{
    return kr_mla_s16(total, a[0], b[0]);
}

#else

/* Sums are exact: the generator bounds the operands so that they fit 32 bits. */
enum { DEPTH = 2 };
typedef struct {
    kr_u32v first, second; /* four lanes each, of every eight */
} sum;

KR_INLINE sum multiply_add(sum total, const kr_s16v a[DEPTH], const kr_s16v b[DEPTH])
{
    total.first += kr_multiply_pairs(interleave(a[0], a[1], false), interleave(b[0], b[1], false));
    total.second += kr_multiply_pairs(interleave(a[0], a[1], true), interleave(b[0], b[1], true));
    return total;
}

KR_INLINE kr_s16v reduce(sum x)
{
    const kr_s16v low = collect(x.first, x.second, false), high = collect(x.first, x.second, true);
    return montgomery(low, high);
}

#endif

/* This many coefficients of a stay in registers, while b slides past them. */
enum { STRIP = 4, SUMS = 2 * TOOM_BASE / VECTOR_ROWS };

KR_INLINE void add_strip(sum *restrict sums, const row *a, const row *b)
{
    kr_s16v strip[STRIP];
    KR_UNROLL
    for (int i = 0; i < STRIP; i++)
        strip[i] = repeat_row(a + i);
    KR_UNROLL
    for (int k = 0; k < TOOM_BASE + STRIP - 1; k += VECTOR_ROWS, sums++) {
        sum total = *sums;
        KR_UNROLL
        for (int i = 0; i < STRIP; i += DEPTH) {
            int j = k - i;
            if (j + VECTOR_ROWS <= 0 || j - DEPTH + 1 >= TOOM_BASE)
                continue;
            kr_s16v windows[DEPTH];
            KR_UNROLL
            for (int down = 0; down < DEPTH; down++)
                windows[down] = load_window(b, TOOM_BASE, j - down);
            total = multiply_add(total, strip + i, windows);
        }
        *sums = total;
    }
}

/* c = a·b + ..., over `terms` pairs of 16 rows that lie `stride` apart. c has 32, and is aligned as
 * a vector. Modulo an odd q it comes out divided by 2^16. */
static KR_NOINLINE void schoolbook_16x16(row *c, const row *a, const row *b, size_t terms,
                                         size_t stride)
{
#if KR_LOG_Q
    sum *sums = (sum *)c;
#else
    sum sums[SUMS];
#endif
    KR_UNROLL
    for (size_t k = 0; k < SUMS; k++)
        sums[k] = (sum){0};
    for (size_t at = 0; at < terms * stride; at += stride)
        _Pragma("GCC unroll 1") for (size_t i = 0; i < TOOM_BASE; i += STRIP)
            add_strip(sums + i / VECTOR_ROWS, a + at + i, b + at);
#if !KR_LOG_Q
    for (size_t k = 0; k < SUMS; k++)
        kr_store_s16(c + k * VECTOR_ROWS, reduce(sums[k]));
#endif
}

#endif
