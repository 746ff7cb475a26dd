/* Montgomery's arithmetic in 32-bit lanes, for wasm/transform.c. */
#ifndef KR_NTT_WASM_MONTGOMERY_H
#define KR_NTT_WASM_MONTGOMERY_H

#include "common/vector/neon_wasm/moves.h"
#include "common/vector/vector.h"
#include "polymul/ntt/transform.h"

struct modulus {
    kr_s32v p, p_inverse;
};

/* A 64-bit value for each lane, or an operand of product_at. That reads the lower lanes, which are
 * the first half. */
struct wide {
    kr_u64v first, second;
};

KR_INLINE struct modulus modulus_of(const struct ntt_tables *tables)
{
    return (struct modulus){kr_splat_s32(tables->p), kr_splat_s32(tables->p_inverse)};
}

KR_INLINE kr_u64v half_of(kr_u64v x, bool second)
{
    return second ? kr_zip_high_u64(x, x) : x;
}

KR_INLINE struct wide spread(kr_s32v x)
{
    return (struct wide){half_of((kr_u64v)x, false), half_of((kr_u64v)x, true)};
}

KR_INLINE struct wide splat(int32_t x)
{
    return (struct wide){(kr_u64v)kr_splat_s32(x), (kr_u64v)kr_splat_s32(x)};
}

/* Clang widens a constant or a loaded operand apart from its product. It then needs a full 64-bit
 * product, which takes an engine eight instructions. Volatile reads keep the two together. */
KR_INLINE kr_u64v product_at(const volatile kr_u64v *a, const volatile kr_u64v *b)
{
    return (kr_u64v)wasm_i64x2_extmul_low_i32x4((v128_t)*a, (v128_t)*b);
}

KR_INLINE struct wide products(kr_s32v x, kr_s32v constant)
{
    static const volatile v128_t zero;
    const v128_t a = (v128_t)x, b = (v128_t)constant ^ zero;
    return (struct wide){(kr_u64v)wasm_i64x2_extmul_low_i32x4(a, b),
                         (kr_u64v)wasm_i64x2_extmul_high_i32x4(a, b)};
}

/* The high halves of x - multiple * p. */
KR_INLINE kr_s32v subtract_multiple(struct wide x, kr_s32v multiple, struct modulus m)
{
    const struct wide y = products(multiple, m.p);
    return (kr_s32v)kr_unzip_odd_u32((kr_u32v)(x.first - y.first), (kr_u32v)(x.second - y.second));
}

/* x / 2^32 modulo p. Out: at most p/2 + |x| / 2^32. */
KR_INLINE kr_s32v reduce(struct wide x, struct modulus m)
{
    const kr_s32v low = (kr_s32v)kr_unzip_even_u32((kr_u32v)x.first, (kr_u32v)x.second);
    return subtract_multiple(x, kr_mul_s32(low, m.p_inverse), m);
}

/* Out: below 0.53 p if |x| < 6 P, and at most 0.75 p for any x. */
KR_INLINE kr_s32v multiply(kr_s32v x, struct wide constant, struct modulus m)
{
    const kr_s32v w = (kr_s32v)constant.first;
    return subtract_multiple(products(x, w), kr_mul_s32(x, kr_mul_s32(w, m.p_inverse)), m);
}

#endif
