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
#include "schemes/ternary/header.h"
#include "schemes/ternary/vector/divsteps.h"

#define KR_VECTOR_BYTES (KR_DIVSTEP_ROW_BITS / 4)
#include "common/vector/vector.h"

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

/* A byte of each of sixteen words, or the coefficients at one bit of them. */
typedef int8_t bytes __attribute__((vector_size(16), aligned(1), may_alias));

/* The words of each of the two bits of a coefficient. Those from WORDS on are arbitrary. */
struct planes {
    uint32_t nonzero[KR_ROUND_UP(WORDS, 16)], negative[KR_ROUND_UP(WORDS, 16)];
};

/* Twice turns byte k of each word, in x[k], into the words. Four times turns them back. */
KR_INLINE void zip(bytes x[4], int times)
{
    KR_UNROLL
    for (int i = 0; i < times; i++) {
        const __m128i a = (__m128i)x[0], b = (__m128i)x[1], c = (__m128i)x[2], d = (__m128i)x[3];
        x[0] = (bytes)_mm_unpacklo_epi8(a, c);
        x[1] = (bytes)_mm_unpackhi_epi8(a, c);
        x[2] = (bytes)_mm_unpacklo_epi8(b, d);
        x[3] = (bytes)_mm_unpackhi_epi8(b, d);
    }
}

KR_INLINE bytes twice(bytes x)
{
    return (bytes)_mm_add_epi8((__m128i)x, (__m128i)x);
}

static void slice(struct planes *out, const struct kr_reversed *a)
{
    for (size_t word = 0; word < WORDS; word += 16) {
        bytes nonzero[4] = {0}, negative[4] = {0};
        for (size_t bit = 0; bit < 8; bit++) {
            KR_UNROLL
            for (size_t k = 0; k < 4; k++) {
                const bytes x = *(const bytes *)&a->c[WORDS * (8 * (3 - k) + bit) + word];
                nonzero[k] = twice(nonzero[k]) | (x & 1);
                negative[k] = twice(negative[k]) - (x < 0);
            }
        }
        zip(nonzero, 2);
        zip(negative, 2);
        memcpy(&out->nonzero[word], nonzero, sizeof nonzero);
        memcpy(&out->negative[word], negative, sizeof negative);
    }
}

/* A store runs on into coefficients that are written later. */
static void unslice(struct kr_reversed *out, const struct planes *a)
{
    for (ptrdiff_t word = (WORDS - 1) & -16; word >= 0; word -= 16) {
        bytes nonzero[4], negative[4];
        memcpy(nonzero, &a->nonzero[word], sizeof nonzero);
        memcpy(negative, &a->negative[word], sizeof negative);
        zip(nonzero, 4);
        zip(negative, 4);
        int8_t *next = &out->c[word];
        KR_UNROLL
        for (int k = 3; k >= 0; k--) {
#pragma GCC unroll 1
            for (size_t bit = 0; bit < 8; bit++, next += WORDS) {
                *(bytes *)next = (nonzero[k] < 0) & ((negative[k] < 0) | 1);
                nonzero[k] = twice(nonzero[k]);
                negative[k] = twice(negative[k]);
            }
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
#if KR_VECTOR_BYTES == 64
    const kr_u32v order = {1, 2, 3, 4, 5, 6, 7, 0, 9, 10, 11, 12, 13, 14, 15, 8};
    const kr_u32v counts = {1, 0, 0, 0, 0, 0, 0, 0, 1};
    return (kr_u32v)_mm512_permutexvar_epi32((kr_xv)order,
                                             _mm512_rolv_epi32((kr_xv)row, (kr_xv)counts));
#elif KR_X86 == 512
    const kr_u32v counts = {1, 0, 0, 0, 1};
    return (kr_u32v)_mm256_shuffle_epi32(_mm256_rolv_epi32((kr_xv)row, (kr_xv)counts),
                                         _MM_SHUFFLE(0, 3, 2, 1));
#else
    /* With the first lane twice in 64 bits, a shift rotates it. */
    const kr_u64v first = (kr_u64v)_mm256_shuffle_epi32((kr_xv)row, 0) >> 31;
    return (kr_u32v)_mm256_alignr_epi8((kr_xv)first, (kr_xv)row, 4);
#endif
}

#if KR_X86 == 512

/* Where g is nonzero, whether its sign agrees with that of f. */
KR_INLINE kr_u32v agreement(struct trits f, struct trits g)
{
    return KR_LOGIC(f.negative, g.negative, g.nonzero, KR_A ^ KR_B ^ KR_C);
}

/* As below, but here c.negative is inverted. Only two instructions in a row wait for c. */
KR_INLINE struct trits eliminate(struct trits *f, struct trits g, struct trits c, kr_u32v swap)
{
    const kr_u32v flip = KR_LOGIC(agreement(*f, g), f->nonzero, c.negative, KR_B & (KR_A ^ KR_C));
    const kr_u32v either = KR_LOGIC(g.nonzero, f->nonzero, c.nonzero, KR_A ^ (KR_B & KR_C));
    f->nonzero = KR_LOGIC(f->nonzero, either, swap, KR_A ^ (KR_B & KR_C));
    f->negative = KR_LOGIC(f->negative, g.negative, swap, (KR_A & ~KR_C) | (KR_B & KR_C));
    return (struct trits){KR_LOGIC(either, flip, c.nonzero, KR_A | (KR_B & KR_C)),
                          KR_LOGIC(g.negative, flip, c.nonzero, KR_A ^ (KR_B & KR_C))};
}

#else

KR_INLINE kr_u32v agreement(struct trits f, struct trits g)
{
    return f.negative ^ g.negative;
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

#endif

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
        const struct trits c = {first_bit(gw[0].nonzero), first_bit(agreement(fv[0], gw[0]))};
        const kr_u32v swap = c.nonzero & (kr_u32v)(excess >> 31);
#if KR_X86 == 512
        excess = KR_LOGIC(excess - 1, excess, swap, (KR_A & ~KR_C) | (~KR_B & KR_C));
#else
        excess = (excess ^ (kr_s32v)swap) + (kr_s32v)~swap;
#endif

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
