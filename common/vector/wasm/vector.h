/* vector.h on WebAssembly's standard SIMD. */
#ifndef KR_VECTOR_WASM_H
#define KR_VECTOR_WASM_H

#include <wasm_simd128.h>

#define KR_VECTOR_BYTES 16

#include "common/vector/x86_wasm/types.h"

#define KR_VECTOR_BINARY(name, T, operation)                                                       \
    KR_INLINE kr_##T##v kr_##name##_##T(kr_##T##v a, kr_##T##v b)                                  \
    {                                                                                              \
        return (kr_##T##v)wasm_##operation((v128_t)a, (v128_t)b);                                  \
    }

#define KR_VECTOR_ARITHMETIC(bits, shape)                                                          \
    KR_VECTOR_BINARY(min, s##bits, shape##_min)                                                    \
    KR_VECTOR_BINARY(max, s##bits, shape##_max)                                                    \
    KR_VECTOR_BINARY(mul, s##bits, shape##_mul)                                                    \
    KR_VECTOR_MULTIPLY_ADDS(bits)

KR_VECTOR_ARITHMETIC(16, i16x8)
KR_VECTOR_ARITHMETIC(32, i32x4)
KR_VECTOR_BINARY(mulhi_round, s16, i16x8_q15mulr_sat)

KR_INLINE kr_u32v kr_multiply_pairs(kr_s16v a, kr_s16v b)
{
    return (kr_u32v)wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)b);
}

KR_INLINE kr_u32v kr_add_pairs(kr_u32v sum, kr_s16v a, kr_s16v b)
{
    return sum + kr_multiply_pairs(a, b);
}

KR_INLINE kr_s16v kr_weave(kr_u32v even, kr_u32v odd)
{
    return (kr_s16v)wasm_i16x8_shuffle((v128_t)even, (v128_t)odd, 0, 9, 2, 11, 4, 13, 6, 15);
}

/* With a constant b, this is two products, a shift and a blend. */
KR_INLINE kr_s16v kr_mulhi_s16(kr_s16v a, kr_s16v b)
{
    const kr_u32v even = kr_multiply_pairs(a, (kr_s16v)((kr_u32v)b & 0x0000ffffU));
    return kr_weave(even >> 16, kr_multiply_pairs(a, (kr_s16v)((kr_u32v)b & 0xffff0000U)));
}

/* Hides a constant. Clang turns a product with powers of two into shifts, and then, unless they
 * are all equal, does those a lane at a time. */
KR_INLINE kr_u16v kr_hide_factor(kr_u16v factor)
{
    uint32_t zero = 0;
    __asm__("" : "+r"(zero));
    return factor ^ (kr_u16v)kr_splat_u32(zero);
}

#endif
