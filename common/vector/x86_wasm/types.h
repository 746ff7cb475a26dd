/* The types of vector.h as the compiler's own vectors, of KR_VECTOR_BYTES each. */
#ifndef KR_VECTOR_X86_WASM_TYPES_H
#define KR_VECTOR_X86_WASM_TYPES_H

#include "common/base.h"

#define KR_VECTOR_TYPE(T, scalar)                                                                  \
    typedef scalar kr_##T##v __attribute__((vector_size(KR_VECTOR_BYTES)));                        \
    KR_INLINE kr_##T##v kr_load_##T(const void *p)                                                 \
    {                                                                                              \
        typedef kr_##T##v loose __attribute__((aligned(1), may_alias));                            \
        return *(const loose *)p;                                                                  \
    }                                                                                              \
    KR_INLINE void kr_store_##T(void *p, kr_##T##v x)                                              \
    {                                                                                              \
        typedef kr_##T##v loose __attribute__((aligned(1), may_alias));                            \
        *(loose *)p = x;                                                                           \
    }                                                                                              \
    KR_INLINE kr_##T##v kr_splat_##T(scalar x)                                                     \
    {                                                                                              \
        return (kr_##T##v){0} + x;                                                                 \
    }

KR_VECTOR_TYPE(u8, uint8_t)
KR_VECTOR_TYPE(s8, int8_t)
KR_VECTOR_TYPE(u16, uint16_t)
KR_VECTOR_TYPE(s16, int16_t)
KR_VECTOR_TYPE(u32, uint32_t)
KR_VECTOR_TYPE(s32, int32_t)
KR_VECTOR_TYPE(u64, uint64_t)

/* kr_mla and kr_mls, from the kr_mul of that width. */
#define KR_VECTOR_MULTIPLY_ADDS(bits)                                                              \
    KR_INLINE kr_s##bits##v kr_mla_s##bits(kr_s##bits##v c, kr_s##bits##v a, kr_s##bits##v b)      \
    {                                                                                              \
        return (kr_s##bits##v)((kr_u##bits##v)c + (kr_u##bits##v)kr_mul_s##bits(a, b));            \
    }                                                                                              \
    KR_INLINE kr_s##bits##v kr_mls_s##bits(kr_s##bits##v c, kr_s##bits##v a, kr_s##bits##v b)      \
    {                                                                                              \
        return (kr_s##bits##v)((kr_u##bits##v)c - (kr_u##bits##v)kr_mul_s##bits(a, b));            \
    }

#endif
