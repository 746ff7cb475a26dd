/* Bernstein and Yang's division steps modulo 3, bitsliced.
 *
 * A step turns (f, g) into (f or g, (g - c*f) / x), with the c that clears the constant term. The
 * cofactors (v, w) take the same step, so they ride in the upper halves of the same vectors.
 * Division by x is a rotation: g loses nothing by it, and v spans fewer places than the cycle has.
 *
 * Coefficient i is in word i mod WORDS, at bit i / WORDS from the top, and word j is in row
 * j mod ROWS, at lane j / ROWS. So division by x renames the rows, and moves bits in only one. */
#include <string.h>

#include "common/ct.h"
#include "common/vector/vector.h"
#include "schemes/ternary/header.h"
#include "schemes/ternary/vector/divsteps.h"

/* Defines `modulus`, the first f. */
#include KR_RING_HEADER(modulus)

enum {
    ROWS = KR_DIVSTEP_ROWS,
    LANES = KR_LANES32 / 2,
    WORDS = ROWS * LANES,
    STEPS = 2 * KR_DIVSTEP_DEGREE - 1,
    /* Where w = 1 starts, so that the rotations leave v at coefficient 0. */
    W_START = (STEPS - 1) % (32 * WORDS),
};

/* The sign of a zero is arbitrary. */
struct trits {
    kr_u32v nonzero, negative;
};

/* The words of each of the two bits of a coefficient. */
struct planes {
    uint32_t nonzero[WORDS], negative[WORDS];
};

/* Four words, or the coefficients at one bit of them. */
typedef uint32_t quad __attribute__((vector_size(16), aligned(4), may_alias));

static void slice(struct planes *out, const struct kr_reversed *a)
{
    for (size_t word = 0; word < WORDS; word += 4) {
        quad nonzero = {0}, negative = {0};
        for (size_t bit = 0; bit < 32; bit++) {
            const void *first = &a->c[WORDS * bit + word];
            const quad x = (quad)_mm_cvtepi8_epi32(_mm_loadu_si128(first));
            nonzero += nonzero + (x & 1);
            negative += negative + (x >> 31);
        }
        *(quad *)&out->nonzero[word] = nonzero;
        *(quad *)&out->negative[word] = negative;
    }
}

static void unslice(struct kr_reversed *out, const struct planes *a)
{
    for (size_t word = 0; word < WORDS; word += 4) {
        quad nonzero = *(const quad *)&a->nonzero[word];
        quad negative = *(const quad *)&a->negative[word] & nonzero;
        for (size_t bit = 0; bit < 32; bit++, nonzero += nonzero, negative += negative) {
            const __m128i x = _mm_srai_epi32((__m128i)negative, 31) | (__m128i)(nonzero >> 31);
            const int bytes = _mm_cvtsi128_si32(_mm_shuffle_epi8(x, _mm_set1_epi32(0x0c080400)));
            memcpy(&out->c[WORDS * bit + word], &bytes, sizeof bytes);
        }
    }
}

/* The bit of coefficient 0, spread over the vector. */
KR_INLINE kr_u32v first_bit(kr_u32v row)
{
    return kr_splat_u32((uint32_t)((kr_s32v)row >> 31)[0]);
}

/* In each half, lanes move down. The first becomes the last, and its bits rotate up. */
KR_INLINE kr_u32v rotate(kr_u32v row)
{
#if KR_X86 == 512
    const kr_u32v order = {1, 2, 3, 4, 5, 6, 7, 0, 9, 10, 11, 12, 13, 14, 15, 8};
    const kr_u32v counts = {1, 0, 0, 0, 0, 0, 0, 0, 1};
    return (kr_u32v)_mm512_permutexvar_epi32((kr_xv)order,
                                             _mm512_rolv_epi32((kr_xv)row, (kr_xv)counts));
#else
    /* With the first lane twice in 64 bits, a shift rotates it. */
    const kr_u64v first = (kr_u64v)_mm256_shuffle_epi32((kr_xv)row, 0) >> 31;
    return (kr_u32v)_mm256_alignr_epi8((kr_xv)first, (kr_xv)row, 4);
#endif
}

/* Returns g - c*f, and replaces f by g where `swap` is set. Where the term is nonzero, the result
 * is the term if g is zero, -g if their signs agree, and otherwise zero. */
KR_INLINE struct trits eliminate(struct trits *f, struct trits g, struct trits c, kr_u32v swap)
{
    const kr_u32v term = f->nonzero & c.nonzero, differ = f->negative ^ g.negative;
    const kr_u32v flip = term & ~(differ ^ g.nonzero ^ c.negative);
    /* A swap needs a nonzero c, so there the term has the zeros of f. */
    const kr_u32v either = g.nonzero ^ term;
    f->nonzero ^= either & swap;
    f->negative ^= differ & swap;
    return (struct trits){either | flip, g.negative ^ flip};
}

KR_INLINE struct trits row_of(const struct planes *a, size_t row)
{
    struct trits x = {{0}, {0}};
    KR_UNROLL
    for (size_t lane = 0; lane < LANES; lane++) {
        x.nonzero[lane] = a->nonzero[ROWS * lane + row];
        x.negative[lane] = a->negative[ROWS * lane + row];
    }
    return x;
}

uint32_t kr_divsteps(struct kr_reversed *g)
{
    struct planes f_planes, g_planes;
    slice(&f_planes, &modulus);
    slice(&g_planes, g);

    struct trits fv[ROWS], gw[ROWS];
    KR_UNROLL
    for (size_t row = 0; row < ROWS; row++) {
        fv[row] = row_of(&f_planes, row);
        gw[row] = row_of(&g_planes, row);
    }
    gw[W_START % ROWS].nonzero[LANES + W_START % WORDS / ROWS] = 1U << (31 - W_START / WORDS);

    /* The degree of g less that of f. A swap negates it, and each step then subtracts 1. */
    kr_s32v excess = kr_splat_s32(-1);
    for (size_t step = 0; step < STEPS; step++) {
        const struct trits c = {first_bit(gw[0].nonzero),
                                first_bit(fv[0].negative ^ gw[0].negative)};
        const kr_u32v swap = c.nonzero & (kr_u32v)(excess >> 31);
        excess = (excess ^ (kr_s32v)swap) + (kr_s32v)~swap;

        const struct trits first = eliminate(&fv[0], gw[0], c, swap);
        KR_UNROLL
        for (size_t row = 1; row < ROWS; row++)
            gw[row - 1] = eliminate(&fv[row], gw[row], c, swap);
        gw[ROWS - 1] = (struct trits){rotate(first.nonzero), rotate(first.negative)};
    }

    /* f has become the common divisor. If that is 1 or -1, the inverse is v / f. */
    uint32_t others = 0;
    const kr_u32v negate = first_bit(fv[0].negative);
    KR_UNROLL
    for (size_t row = 0; row < ROWS; row++) {
        KR_UNROLL
        for (size_t lane = 0; lane < LANES; lane++) {
            g_planes.nonzero[ROWS * lane + row] = fv[row].nonzero[LANES + lane];
            g_planes.negative[ROWS * lane + row] = (fv[row].negative ^ negate)[LANES + lane];
            others |= fv[row].nonzero[lane] << (row + lane == 0);
        }
    }
    unslice(g, &g_planes);
    return kr_mask_nonzero(others);
}
