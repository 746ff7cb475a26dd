/* Montgomery's arithmetic in 32-bit lanes, for x86_wasm/transform_32.c. */
#ifndef KR_NTT_X86_WASM_MONTGOMERY_H
#define KR_NTT_X86_WASM_MONTGOMERY_H

#include "common/vector/vector.h"
#include "polymul/ntt/transform.h"

#if KR_WASM
#include "common/vector/neon_wasm/moves.h"
#endif

struct modulus {
    kr_s32v p, p_inverse;
};

/* A 64-bit value for each lane, or an operand of product_at. That reads the even lanes on x86, and
 * the lower lanes in Wasm, which are the first half. */
struct wide {
    kr_u64v first, second;
};

KR_INLINE struct modulus modulus_of(const struct ntt_tables *tables)
{
    return (struct modulus){kr_splat_s32(tables->p), kr_splat_s32(tables->p_inverse)};
}

KR_INLINE kr_u64v half_of(kr_u64v x, bool second)
{
#if KR_WASM
    return second ? kr_zip_high_u64(x, x) : x;
#else
    return x >> (second ? 32 : 0);
#endif
}

KR_INLINE struct wide spread(kr_s32v x)
{
    return (struct wide){half_of((kr_u64v)x, false), half_of((kr_u64v)x, true)};
}

KR_INLINE struct wide splat(int32_t x)
{
    return (struct wide){(kr_u64v)kr_splat_s32(x), (kr_u64v)kr_splat_s32(x)};
}

/* x / 2^32 modulo p. Out: at most p/2 + |x| / 2^32. */
KR_INLINE kr_s32v reduce(struct wide x, struct modulus m);

/* Out: below 0.53 p if |x| < 6 P, and at most 0.75 p for any x. */
KR_INLINE kr_s32v multiply(kr_s32v x, struct wide constant, struct modulus m);

#if KR_WASM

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

KR_INLINE kr_s32v reduce(struct wide x, struct modulus m)
{
    const kr_s32v low = (kr_s32v)kr_unzip_even_u32((kr_u32v)x.first, (kr_u32v)x.second);
    return subtract_multiple(x, kr_mul_s32(low, m.p_inverse), m);
}

KR_INLINE kr_s32v multiply(kr_s32v x, struct wide constant, struct modulus m)
{
    const kr_s32v w = (kr_s32v)constant.first;
    return subtract_multiple(products(x, w), kr_mul_s32(x, kr_mul_s32(w, m.p_inverse)), m);
}

#else

KR_INLINE kr_u64v product(kr_u64v a, kr_u64v b)
{
    return (kr_u64v)KR_X(mul_epi32)((kr_xv)a, (kr_xv)b);
}

KR_INLINE kr_u64v product_at(const kr_u64v *a, const kr_u64v *b)
{
    return product(*a, *b);
}

/* Subtracts the multiple of p that clears the low halves. */
KR_INLINE kr_u64v clear_low(kr_u64v x, struct modulus m)
{
    return x - product(product(x, (kr_u64v)m.p_inverse), (kr_u64v)m.p);
}

KR_INLINE kr_s32v reduce(struct wide x, struct modulus m)
{
    return (kr_s32v)(clear_low(x.first, m) >> 32 | clear_low(x.second, m));
}

KR_INLINE kr_s32v multiply(kr_s32v x, struct wide constant, struct modulus m)
{
    const struct wide a = spread(x);
    return reduce(
        (struct wide){product(a.first, constant.first), product(a.second, constant.second)}, m);
}

#endif

#endif
