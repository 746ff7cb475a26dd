/* Montgomery's arithmetic in 16-bit lanes.
 *
 * Each vector carries a bound, which follows from the code alone and not from the data. So a
 * reduction is made only where one is needed, and the compiler works that out beforehand. */
#ifndef KR_NTT_X86_ARITHMETIC_H
#define KR_NTT_X86_ARITHMETIC_H

#include "common/bounds.h"
#include "common/vector/hide.h"
#include "common/vector/vector.h"
#include "polymul/ntt/transform.h"

#define LANES KR_LANES16
#define ROLLED _Pragma("GCC unroll 1")

struct residues {
    kr_s16v x;
    int bound;
};

struct modulus {
    kr_s16v p, reciprocal;
    int most; /* no less than p */
};

struct factor {
    kr_s16v value, twisted;
};

KR_INLINE struct modulus modulus_of(const struct ntt_prime *prime, int most)
{
    return (struct modulus){kr_splat_s16(prime->p), kr_splat_s16(prime->reciprocal), most};
}

KR_INLINE struct factor factor_of(struct ntt_constant c)
{
    return (struct factor){kr_splat_s16(c.value), kr_splat_s16(c.twisted)};
}

KR_INLINE struct factor factor_at(const struct ntt_constants *c, size_t lane)
{
    return (struct factor){kr_load_s16(c->value + lane), kr_load_s16(c->twisted + lane)};
}

/* Of the inner layer that is next to the blocks, for a row and its neighbour. */
KR_INLINE struct factor last_root(const struct ntt_constants *inner, size_t row, size_t lane)
{
    return factor_at(&inner[(NTT_ROWS + row) / 2 - 1], lane);
}

/* Where the vector of a factor's coefficient starts, for the factors from `lane` on. */
KR_INLINE size_t place_of(size_t lane, size_t coefficient)
{
    return lane * NTT_DEGREE + coefficient * LANES;
}

/* The end of a loop. GCC unrolls one that it knows to run twice, whatever a pragma says, and the
 * code would then outgrow Intel's cache of decoded instructions. */
KR_INLINE size_t hidden(size_t end)
{
    __asm__("" : "+r"(end));
    return end;
}

#define ALL_LANES (LANES < NTT_FACTORS ? hidden(NTT_FACTORS) : NTT_FACTORS)

/* Where a step starts, if the last one overlaps the one before it so as to end at `count`. The
 * step is a power of two. */
KR_INLINE size_t overlapping(size_t start, size_t step, size_t count)
{
    return (count & (step - 1)) && start > count - step ? count - step : start;
}

/* A debug build holds both the lanes and their bound to the limit. */
KR_INLINE kr_s16v stated(struct residues a, int limit)
{
    (void)limit;
#if KR_ASSERTS
    assert(a.bound <= limit && kr_range_s16(&a.x, LANES, -a.bound, a.bound));
#endif
    return a.x;
}

KR_INLINE struct residues load(const int16_t *p, int bound)
{
    return (struct residues){kr_load_s16(p), bound};
}

KR_INLINE struct residues multiply(struct residues a, struct factor w, struct modulus m)
{
    const kr_s16v multiple = kr_mul_s16(a.x, w.twisted);
    return (struct residues){kr_mulhi_s16(a.x, w.value) - kr_mulhi_s16(multiple, m.p),
                             NTT_REDUCED(a.bound * (m.most >> 1), m.most)};
}

/* Reduced, if it may exceed the limit. */
KR_INLINE struct residues within(struct residues a, int limit, struct modulus m)
{
    if (a.bound <= limit)
        return a;
    return (struct residues){kr_mls_s16(a.x, kr_mulhi_round_s16(a.x, m.reciprocal), m.p),
                             NTT_SHRUNK(a.bound, m.most)};
}

/* Their sum and difference, after such reductions as keep those within the limit. */
KR_INLINE void add_and_subtract(struct residues *low, struct residues *high, int limit,
                                struct modulus m)
{
    const struct residues a = within(*low, limit - high->bound, m);
    const struct residues b = within(*high, limit - a.bound, m);
    *low = (struct residues){a.x + b.x, a.bound + b.bound};
    *high = (struct residues){a.x - b.x, a.bound + b.bound};
    stated(*low, limit);
}

/* Interleaves two vectors within each 128-bit part, in pieces of 2^shift lanes. */
KR_INLINE void interleave(kr_s16v *low, kr_s16v *high, size_t shift)
{
    const kr_xv a = (kr_xv)*low, b = (kr_xv)*high;
    if (shift == 0) {
        *low = (kr_s16v)KR_X(unpacklo_epi16)(a, b);
        *high = (kr_s16v)KR_X(unpackhi_epi16)(a, b);
    } else if (shift == 1) {
        *low = (kr_s16v)KR_X(unpacklo_epi32)(a, b);
        *high = (kr_s16v)KR_X(unpackhi_epi32)(a, b);
    } else {
        *low = (kr_s16v)KR_X(unpacklo_epi64)(a, b);
        *high = (kr_s16v)KR_X(unpackhi_epi64)(a, b);
    }
}

/* The lower index of the pair of a given number, among vectors that pair off `half` apart. */
KR_INLINE size_t lower_of(size_t pair, size_t half)
{
    return pair + (pair & -half);
}

#define QUARTER (NTT_LENGTH / 4)

/* Eight coefficients of each quarter that a vector has room for. */
KR_INLINE kr_s16v load_quarters(const int16_t *in)
{
    const __m128i first = _mm_loadu_si128((const void *)in);
    const __m128i second = _mm_loadu_si128((const void *)(in + QUARTER));
#if KR_X86 == 512
    kr_xv x = _mm512_inserti32x4(_mm512_castsi128_si512(first), second, 1);
    x = _mm512_inserti32x4(x, _mm_loadu_si128((const void *)(in + 2 * QUARTER)), 2);
    return (kr_s16v)_mm512_inserti32x4(x, _mm_loadu_si128((const void *)(in + 3 * QUARTER)), 3);
#else
    return (kr_s16v)_mm256_inserti128_si256(_mm256_castsi128_si256(first), second, 1);
#endif
}

KR_INLINE void store_quarters(int16_t *out, kr_s16v x)
{
#if KR_X86 == 512
    _mm_storeu_si128((void *)out, _mm512_castsi512_si128((kr_xv)x));
    _mm_storeu_si128((void *)(out + QUARTER), _mm512_extracti32x4_epi32((kr_xv)x, 1));
    _mm_storeu_si128((void *)(out + 2 * QUARTER), _mm512_extracti32x4_epi32((kr_xv)x, 2));
    _mm_storeu_si128((void *)(out + 3 * QUARTER), _mm512_extracti32x4_epi32((kr_xv)x, 3));
#else
    _mm_storeu_si128((void *)out, _mm256_castsi256_si128((kr_xv)x));
    _mm_storeu_si128((void *)(out + QUARTER), _mm256_extracti128_si256((kr_xv)x, 1));
#endif
}

#endif
