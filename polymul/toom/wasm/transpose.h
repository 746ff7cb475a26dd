/* What x86/transpose.h offers, on Wasm. A row is one vector of 8 lanes. */
#ifndef KR_TOOM_WASM_TRANSPOSE_H
#define KR_TOOM_WASM_TRANSPOSE_H

#include "common/vector/neon_wasm/moves.h"

enum { ROW_LANES = KR_LANES16, VECTOR_ROWS = 1 };

typedef struct {
    int16_t lane[ROW_LANES];
} row;

#define load_row kr_load_s16
#define store_row kr_store_s16
#define repeat_row kr_load_s16
#define load_rows(from, count) kr_load_u16(from)
#define store_rows(to, count, x) kr_store_u16(to, x)

KR_INLINE kr_s16v zero_row(void)
{
    return kr_splat_s16(0);
}

KR_INLINE kr_s16v load_window(const row *rows, int length, int start)
{
    return start >= 0 && start < length ? load_row(rows + start) : zero_row();
}

KR_INLINE kr_s16v interleave(kr_s16v a, kr_s16v b, bool upper)
{
    const kr_u16v x = (kr_u16v)a, y = (kr_u16v)b;
    return (kr_s16v)(upper ? kr_zip_high_u16(x, y) : kr_zip_low_u16(x, y));
}

KR_INLINE kr_s16v collect(kr_u32v lower, kr_u32v upper, bool high)
{
    const kr_u16v x = (kr_u16v)lower, y = (kr_u16v)upper;
    return (kr_s16v)(high ? kr_unzip_odd_u16(x, y) : kr_unzip_even_u16(x, y));
}

/* Each round rotates the six bits of a value's place by one. */
KR_INLINE void transpose_rows(row *out, size_t stride, const row *in)
{
    enum { ROUNDS = 3, HALF = ROW_LANES / 2 };
    kr_s16v x[ROUNDS + 1][ROW_LANES];
    KR_UNROLL
    for (size_t i = 0; i < ROW_LANES; i++)
        x[0][i] = load_row(in + i);
    KR_UNROLL
    for (size_t round = 0; round < ROUNDS; round++) {
        KR_UNROLL
        for (size_t i = 0; i < ROW_LANES; i++)
            x[round + 1][i] = interleave(x[round][i / 2], x[round][HALF + i / 2], i % 2);
    }
    KR_UNROLL
    for (size_t i = 0; i < ROW_LANES; i++)
        store_row(out + i * stride, x[ROUNDS][i]);
}

#endif
