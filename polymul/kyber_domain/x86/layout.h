/* The layout of both transforms, whose private order is the standard's.
 *
 * Each has two passes that hold eight vectors at a time: half of the polynomial on AVX2, and all of
 * it on AVX-512. The outer pass has the three layers of distance 128 to 32. The inner pass has the
 * other four, on neighbouring vectors, and regroups them between layers so that partners lie in
 * facing lanes. No layer parts an even value from the next, so shuffles move 32-bit pairs. */
#ifndef KR_KYBER_X86_LAYOUT_H
#define KR_KYBER_X86_LAYOUT_H

#include "polymul/kyber_domain/vector/barrett.h"

enum {
    HELD = 8,                     /* vectors in registers */
    WIDTH = HELD / 2,             /* butterflies on them in a layer */
    PARTS = KYBER_VECTORS / HELD, /* of a pass */
    LAYERS = 7,                   /* numbered as the forward transform meets them */
    FIRST_INNER = 3,
    TWIDDLES = HELD + (LAYERS - FIRST_INNER) * PARTS * WIDTH,
};

struct butterfly {
    int a, b; /* its held vectors */
    int twiddle;
};

/* Butterfly i of a layer on one part. */
KR_INLINE struct butterfly butterfly(int layer, int i, int part)
{
    if (layer >= FIRST_INNER)
        return (struct butterfly){2 * i, 2 * i + 1,
                                  HELD + ((layer - FIRST_INNER) * PARTS + part) * WIDTH + i};
    const int log = FIRST_INNER - 1 - layer, group = i >> log, a = i + (group << log);
    return (struct butterfly){a, a + (1 << log), (1 << layer) + group};
}

/* Whether an inverse butterfly reduces its sum. A layer doubles the bound of its sums, and takes
 * the bound B of its differences to 1665 + B/19.
 * - Three layers take 4095 to sums of 32760, which are reduced. The fourth leaves 6658.
 * - The outer pass sums eight of those, and reduces both sums of four. */
KR_INLINE bool reduces_sum(int layer, struct butterfly f)
{
    return layer == FIRST_INNER + 1 || (layer == 1 && f.a % 4 == 0);
}

/* Where the held vectors lie in a polynomial. */
struct places {
    int first, stride;
};

KR_INLINE struct places outer_places(int part)
{
    return (struct places){part * KR_LANES16, KR_N / HELD};
}

KR_INLINE struct places inner_places(int part)
{
    return (struct places){part * HELD * KR_LANES16, KR_LANES16};
}

KR_INLINE void load_held(kr_s16v x[HELD], const int16_t *in, struct places places)
{
    KR_UNROLL
    for (int i = 0; i < HELD; i++)
        x[i] = kr_load_s16(in + places.first + i * places.stride);
}

KR_INLINE void store_held(int16_t *out, const kr_s16v x[HELD], struct places places)
{
    KR_UNROLL
    for (int i = 0; i < HELD; i++)
        kr_store_s16(out + places.first + i * places.stride, x[i]);
}

/* `regroup` readies two neighbours for an inner layer of the forward transform. After the last
 * layer, it restores their order as if for one more. `ungroup` undoes it. */

#if KR_X86 == 512

KR_INLINE void permute(kr_s16v x[2], kr_u32v first, kr_u32v second)
{
    const __m512i a = (__m512i)x[0], b = (__m512i)x[1];
    x[0] = (kr_s16v)_mm512_permutex2var_epi32(a, (__m512i)first, b);
    x[1] = (kr_s16v)_mm512_permutex2var_epi32(a, (__m512i)second, b);
}

/* A zip rotates the five bits of the pairs' indices. */
KR_INLINE void regroup(kr_s16v x[2], int layer)
{
    const kr_u32v low = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
    (void)layer;
    permute(x, low, low + 8);
}

KR_INLINE void ungroup(kr_s16v x[2], int layer)
{
    const kr_u32v even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    (void)layer;
    permute(x, even, even + 1);
}

#else

KR_INLINE void trade_halves(kr_s16v x[2])
{
    const __m256i a = (__m256i)x[0], b = (__m256i)x[1];
    x[0] = (kr_s16v)_mm256_inserti128_si256(a, _mm256_castsi256_si128(b), 1);
    x[1] = (kr_s16v)_mm256_permute2x128_si256(a, b, 0x31);
}

/* Zips work within 128-bit halves, where three of them rotate an index back to itself. */
KR_INLINE void regroup(kr_s16v x[2], int layer)
{
    if (layer > FIRST_INNER + 1) {
        const __m256i a = (__m256i)x[0], b = (__m256i)x[1];
        x[0] = (kr_s16v)_mm256_unpacklo_epi32(a, b);
        x[1] = (kr_s16v)_mm256_unpackhi_epi32(a, b);
    }
    if (layer == FIRST_INNER + 1 || layer == LAYERS)
        trade_halves(x);
}

KR_INLINE void ungroup(kr_s16v x[2], int layer)
{
    if (layer == FIRST_INNER + 1 || layer == LAYERS)
        trade_halves(x);
    if (layer > FIRST_INNER + 1) {
        const __m256 a = (__m256)x[0], b = (__m256)x[1];
        x[0] = (kr_s16v)_mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0));
        x[1] = (kr_s16v)_mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1));
    }
}

#endif

#endif
