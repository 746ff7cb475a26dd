/* vector.h on AVX2 and AVX-512. KR_X86 is the width in bits.
 *
 * One source serves both widths through kr_xv and KR_X: KR_X(add_epi16) is _mm256_add_epi16 or
 * _mm512_add_epi16. With KR_SIMDE, SIMDe's portable code stands in for AVX-512, so that a CPU
 * without it can check the bytes. */
#ifndef KR_VECTOR_X86_H
#define KR_VECTOR_X86_H

#include "common/base.h"
#include "common/vector/x86/intrinsics.h"

#ifdef KR_SIMDE
#include "common/vector/x86/simde.h"
#endif

/* A source whose arrays do not fill 512-bit vectors may define this as 32 first. */
#ifndef KR_VECTOR_BYTES
#define KR_VECTOR_BYTES (KR_X86 / 8)
#endif

#if KR_VECTOR_BYTES == 64
typedef __m512i kr_xv;
#define KR_X(operation) _mm512_##operation
#else
typedef __m256i kr_xv;
#define KR_X(operation) _mm256_##operation
#endif

#include "common/vector/x86_wasm/types.h"

#define KR_VECTOR_BINARY(name, T, operation)                                                       \
    KR_INLINE kr_##T##v kr_##name##_##T(kr_##T##v a, kr_##T##v b)                                  \
    {                                                                                              \
        return (kr_##T##v)KR_X(operation)((kr_xv)a, (kr_xv)b);                                     \
    }

#define KR_VECTOR_ARITHMETIC(bits)                                                                 \
    KR_VECTOR_BINARY(min, s##bits, min_epi##bits)                                                  \
    KR_VECTOR_BINARY(max, s##bits, max_epi##bits)                                                  \
    KR_VECTOR_BINARY(mul, s##bits, mullo_epi##bits)                                                \
    KR_VECTOR_MULTIPLY_ADDS(bits)

KR_VECTOR_ARITHMETIC(16)
KR_VECTOR_ARITHMETIC(32)
KR_VECTOR_BINARY(mulhi_round, s16, mulhrs_epi16)
KR_VECTOR_BINARY(mulhi, s16, mulhi_epi16)

KR_INLINE kr_u32v kr_multiply_pairs(kr_s16v a, kr_s16v b)
{
    return (kr_u32v)KR_X(madd_epi16)((kr_xv)a, (kr_xv)b);
}

KR_INLINE kr_u32v kr_add_pairs(kr_u32v sum, kr_s16v a, kr_s16v b)
{
    return sum + kr_multiply_pairs(a, b);
}

/* A part is 128 bits of a vector, which is as far as most shuffles reach. */
KR_INLINE kr_xv kr_repeat_part(__m128i part)
{
#if KR_VECTOR_BYTES == 64
    return _mm512_broadcast_i32x4(part);
#else
    return _mm256_broadcastsi128_si256(part);
#endif
}

#if KR_X86 == 512
/* Any function of the bits of three vectors, given as an expression in KR_A, KR_B and KR_C. The
 * instruction overwrites the first. */
enum { KR_A = 0xf0, KR_B = 0xcc, KR_C = 0xaa };
#define KR_LOGIC(a, b, c, function)                                                                \
    ((__typeof__(a))KR_X(ternarylogic_epi32)((kr_xv)(a), (kr_xv)(b), (kr_xv)(c), (function) & 0xff))
#endif

/* Makes the compiler compute a vector here, in a register. SIMDe's may fit none. */
#ifdef KR_SIMDE
#define KR_PIN(x) (void)(x)
#else
#define KR_PIN(x) __asm__ volatile("" : "+v"(x))
#endif

KR_INLINE kr_s16v kr_weave(kr_u32v even, kr_u32v odd)
{
#if KR_VECTOR_BYTES == 64
    return (kr_s16v)_mm512_mask_blend_epi16(0xaaaaaaaa, (kr_xv)even, (kr_xv)odd);
#else
    return (kr_s16v)_mm256_blend_epi16((kr_xv)even, (kr_xv)odd, 0xaa);
#endif
}

#endif
