/* vector.h on NEON. */
#ifndef KR_VECTOR_NEON_H
#define KR_VECTOR_NEON_H

#include <arm_neon.h>

#include "common/base.h"

#define KR_VECTOR_BYTES 16

#define KR_VECTOR_TYPE(T, vector, scalar)                                                          \
    typedef vector kr_##T##v;                                                                      \
    KR_INLINE kr_##T##v kr_load_##T(const void *p)                                                 \
    {                                                                                              \
        return vld1q_##T((const scalar *)p);                                                       \
    }                                                                                              \
    KR_INLINE void kr_store_##T(void *p, kr_##T##v x)                                              \
    {                                                                                              \
        vst1q_##T((scalar *)p, x);                                                                 \
    }                                                                                              \
    KR_INLINE kr_##T##v kr_splat_##T(scalar x)                                                     \
    {                                                                                              \
        return vdupq_n_##T(x);                                                                     \
    }

KR_VECTOR_TYPE(u8, uint8x16_t, uint8_t)
KR_VECTOR_TYPE(s8, int8x16_t, int8_t)
KR_VECTOR_TYPE(u16, uint16x8_t, uint16_t)
KR_VECTOR_TYPE(s16, int16x8_t, int16_t)
KR_VECTOR_TYPE(u32, uint32x4_t, uint32_t)
KR_VECTOR_TYPE(s32, int32x4_t, int32_t)
KR_VECTOR_TYPE(u64, uint64x2_t, uint64_t)

/* GCC's signed vmulq is C's `*`, which must not overflow. */
#define KR_VECTOR_ARITHMETIC(T, U)                                                                 \
    KR_INLINE kr_##T##v kr_min_##T(kr_##T##v a, kr_##T##v b)                                       \
    {                                                                                              \
        return vminq_##T(a, b);                                                                    \
    }                                                                                              \
    KR_INLINE kr_##T##v kr_max_##T(kr_##T##v a, kr_##T##v b)                                       \
    {                                                                                              \
        return vmaxq_##T(a, b);                                                                    \
    }                                                                                              \
    KR_INLINE kr_##T##v kr_mul_##T(kr_##T##v a, kr_##T##v b)                                       \
    {                                                                                              \
        return (kr_##T##v)((kr_##U##v)a * (kr_##U##v)b);                                           \
    }                                                                                              \
    KR_INLINE kr_##T##v kr_mla_##T(kr_##T##v c, kr_##T##v a, kr_##T##v b)                          \
    {                                                                                              \
        return vmlaq_##T(c, a, b);                                                                 \
    }                                                                                              \
    KR_INLINE kr_##T##v kr_mls_##T(kr_##T##v c, kr_##T##v a, kr_##T##v b)                          \
    {                                                                                              \
        return vmlsq_##T(c, a, b);                                                                 \
    }                                                                                              \
    KR_INLINE kr_##T##v kr_mulhi_round_##T(kr_##T##v a, kr_##T##v b)                               \
    {                                                                                              \
        return vqrdmulhq_##T(a, b);                                                                \
    }

KR_VECTOR_ARITHMETIC(s16, u16)
KR_VECTOR_ARITHMETIC(s32, u32)

#endif
