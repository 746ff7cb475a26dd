/* The comparisons across lanes of x86_wasm/sort.c, on Wasm. */
#ifndef KR_TERNARY_WASM_COLUMNS_H
#define KR_TERNARY_WASM_COLUMNS_H

#include "common/vector/neon_wasm/moves.h"
#include "schemes/ternary/vector/network.h"

/* Zipping rotates the bits of a word's place, so each bit of its lane in turn selects its row. */
KR_INLINE void zip(kr_s32v *x, kr_s32v *y)
{
    const kr_u32v a = (kr_u32v)*x, b = (kr_u32v)*y;
    *x = (kr_s32v)kr_zip_low_u32(a, b);
    *y = (kr_s32v)kr_zip_high_u32(a, b);
}

KR_INLINE void cross_columns(kr_s32v *x, kr_s32v *y, int columns)
{
    zip(x, y);
    if (columns == 2)
        zip(x, y);
    *y = ~*y;
    compare_exchange(x, y);
    zip(x, y);
    if (columns == 4) {
        compare_exchange(x, y);
        zip(x, y);
    }
}

#endif
