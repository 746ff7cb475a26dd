/* AVX-512 in portable code, for checking its bytes on a CPU that has only AVX2.
 *
 * Intrinsics that SIMDe lacks are defined here, lane by lane from their documentation. */
#ifndef KR_VECTOR_X86_SIMDE_H
#define KR_VECTOR_X86_SIMDE_H

#include <immintrin.h>

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#include <simde/x86/clmul.h>
#include <simde/x86/gfni.h>

#define KR_SIMDE_AES(round)                                                                        \
    static inline simde__m512i kr_simde_##round(simde__m512i x, simde__m512i key)                  \
    {                                                                                              \
        union {                                                                                    \
            simde__m512i whole;                                                                    \
            __m128i block[4];                                                                      \
        } a = {x}, b = {key};                                                                      \
        for (int i = 0; i < 4; i++)                                                                \
            a.block[i] = _mm_##round##_si128(a.block[i], b.block[i]);                              \
        return a.whole;                                                                            \
    }
KR_SIMDE_AES(aesenc)
KR_SIMDE_AES(aesenclast)
#define _mm512_aesenc_epi128 kr_simde_aesenc
#define _mm512_aesenclast_epi128 kr_simde_aesenclast

static inline __m512i kr_simde_maskz_loadu_epi8(uint64_t mask, const void *p)
{
    uint8_t lanes[64];
    for (int i = 0; i < 64; i++)
        lanes[i] = mask >> i & 1 ? ((const uint8_t *)p)[i] : 0;
    return _mm512_loadu_si512(lanes);
}
#define _mm512_maskz_loadu_epi8 kr_simde_maskz_loadu_epi8

static inline void kr_simde_mask_storeu_epi8(void *p, uint64_t mask, __m512i a)
{
    uint8_t lanes[64];
    _mm512_storeu_si512(lanes, a);
    for (int i = 0; i < 64; i++)
        if (mask >> i & 1)
            ((uint8_t *)p)[i] = lanes[i];
}
#define _mm512_mask_storeu_epi8 kr_simde_mask_storeu_epi8

static inline __m512i kr_simde_bslli_epi128(__m512i a, int bytes)
{
    uint8_t in[64], out[64];
    _mm512_storeu_si512(in, a);
    for (int i = 0; i < 64; i++)
        out[i] = i % 16 < bytes ? 0 : in[i - bytes];
    return _mm512_loadu_si512(out);
}
#undef _mm512_bslli_epi128
#define _mm512_bslli_epi128 kr_simde_bslli_epi128

static inline __m512i kr_simde_alignr_epi64(__m512i high, __m512i low, int count)
{
    uint64_t lanes[16];
    _mm512_storeu_si512(lanes, low);
    _mm512_storeu_si512(lanes + 8, high);
    return _mm512_loadu_si512(lanes + count);
}
#undef _mm512_alignr_epi64
#define _mm512_alignr_epi64 kr_simde_alignr_epi64

static inline __m512i kr_simde_mulhi_epu16(__m512i a, __m512i b)
{
    uint16_t x[32], y[32];
    _mm512_storeu_si512(x, a);
    _mm512_storeu_si512(y, b);
    for (int i = 0; i < 32; i++)
        x[i] = (uint16_t)((uint32_t)x[i] * y[i] >> 16);
    return _mm512_loadu_si512(x);
}
#define _mm512_mulhi_epu16 kr_simde_mulhi_epu16

/* SIMDe's alias takes the wrong number of arguments. */
#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16

static inline uint32_t kr_simde_cmpgt_epi16_mask(__m512i a, __m512i b)
{
    int16_t x[32], y[32];
    uint32_t mask = 0;
    _mm512_storeu_si512(x, a);
    _mm512_storeu_si512(y, b);
    for (int i = 0; i < 32; i++)
        mask |= (uint32_t)(x[i] > y[i]) << i;
    return mask;
}
#define _mm512_cmpgt_epi16_mask kr_simde_cmpgt_epi16_mask

static inline __m256i kr_simde_cvtepi32_epi16(__m512i a)
{
    uint32_t in[16];
    uint16_t out[16];
    _mm512_storeu_si512(in, a);
    for (int i = 0; i < 16; i++)
        out[i] = (uint16_t)in[i];
    return _mm256_loadu_si256((const void *)out);
}
#undef _mm512_cvtepi32_epi16
#define _mm512_cvtepi32_epi16 kr_simde_cvtepi32_epi16

static inline __m512i kr_simde_maskz_compress_epi16(uint32_t mask, __m512i a)
{
    uint16_t in[32], out[32] = {0};
    _mm512_storeu_si512(in, a);
    for (int i = 0, count = 0; i < 32; i++)
        if (mask >> i & 1)
            out[count++] = in[i];
    return _mm512_loadu_si512(out);
}
#define _mm512_maskz_compress_epi16 kr_simde_maskz_compress_epi16

#endif
