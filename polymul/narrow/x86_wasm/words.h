/* Products of low precision on x86 and Wasm: a Toeplitz product of bytes, in 16-bit lanes.
 *
 * Neither can multiply within byte lanes, and vpmaddubsw is exact in only seven bits, which would
 * leave Toom-Cook none to lose. Words leave it many. Include a generated header first. */
#ifndef KR_NARROW_WORDS_H
#define KR_NARROW_WORDS_H

#include "common/vector/vector.h"

typedef int8_t coefficient;

KR_INLINE kr_u16v load_lanes(const int8_t *a)
{
#if KR_WASM
    return (kr_u16v)wasm_i16x8_load8x8(a);
#elif KR_X86 == 256
    return (kr_u16v)_mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)a));
#else
    return (kr_u16v)_mm512_cvtepi8_epi16(_mm256_loadu_si256((const __m256i *)a));
#endif
}

#include TMVP_STEPS

/* Out: KR_PADDED words, each right in its low 16 - LOST_BITS bits. */
/* With the caller's room for c, and the spills of its conversions. */
#define PRODUCT_STACK                                                                              \
    (sizeof(int16_t[KR_PADDED]) + sizeof(struct vector) + sizeof(struct matrix) + PAIRS_STACK +    \
     sizeof(lanes[16]))

KR_INLINE void product(int16_t *c, const int8_t *a, const int8_t *upper, const int8_t *lower)
{
    struct vector vector;
    struct matrix matrix;

    split_matrix(&matrix, upper, lower);
    split_vector(&vector, a);
    multiply(&vector, &matrix, &vector, 1);
    join(c, &vector);
}

/* Keeps the low byte of each of KR_PADDED words. Compilers vectorise this. */
KR_INLINE void narrow(uint8_t *restrict out, const int16_t *restrict c)
{
    for (size_t i = 0; i < KR_PADDED; i++)
        out[i] = (uint8_t)c[i];
}

#endif
