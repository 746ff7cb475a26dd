/* Inversion modulo (3, Phi), through the subfield of half the degree.
 *
 * With a' = a(1/x), 1/a = a' / (a*a'). The norm a*a' is symmetric: a sum of 1 and the terms
 * D_i = x^i + x^-i. So it is a polynomial in y = x + 1/x, and so is Phi, with degree (n - 1)/2.
 * Inverting there takes a quarter of the work, at the price of two products.
 *
 * Modulo 3, y^t = D_t whenever t is a power of 3, so changing basis takes one linear pass for each
 * such t. A pass splits 3t terms into p0 + p1*D_t + p2*D_t^2, each p of t terms, by
 *     D_t * D_j   = D_(t+j) + D_(t-j)
 *     D_t^2 * D_j = D_(2t+j) + D_(2t-j) - D_j
 * For j = 0 the basis has 1 in place of D_0, and the reflected terms D_(t-j), D_(2t-j) drop out. */
#include "polymul/narrow/bounds.h"
#include "schemes/ntru/poly.h"
#include "schemes/ternary/vector/arithmetic.h"
#include "schemes/ternary/vector/divsteps.h"

#define HALF NTRU_HALF_DEGREE
#define TERMS 729

/* Those for t = 1 and 3 are too short for vectors, and become one map of each nine terms. */
static const size_t passes[] = {9, 27, 81, TERMS / 3};

_Static_assert(HALF < TERMS, "too few passes");

/* A pass at most quadruples the values, and the map of nines multiplies them by at most 5. So from
 * within 2 they stay within 2^12. */
struct symmetric {
    KR_ALIGNED int16_t c[KR_ROUND_UP(TERMS, KR_LANES8)];
};

/* p[j] += x*same[j] + y*mirror[t - j], for 0 < j < t. */
KR_INLINE void add_terms(int16_t *p, int16_t x, const int16_t *same, int16_t y,
                         const int16_t *mirror, size_t t)
{
    const size_t rest = t - ((t - 1) & (KR_LANES16 - 1));
    for (size_t j = 1; j < rest; j += KR_LANES16) {
        const kr_s16v m = kr_reverse_s16(kr_load_s16(&mirror[t - j - (KR_LANES16 - 1)]));
        kr_store_s16(&p[j], kr_load_s16(&p[j]) + x * kr_load_s16(&same[j]) + y * m);
    }
    for (size_t j = rest; j < t; j++)
        p[j] = (int16_t)(p[j] + x * same[j] + y * mirror[t - j]);
}

KR_INLINE void split(int16_t *c, size_t t)
{
    for (int16_t *p0 = c; p0 + t < c + HALF; p0 += 3 * t) {
        int16_t *p1 = p0 + t, *p2 = p1 + t;
        if (p2 < c + HALF)
            add_terms(p1, 0, p2, -1, p2, t);
        p0[0] = (int16_t)(p0[0] + p2[0]);
        add_terms(p0, 1, p2, -1, p1, t);
    }
}

KR_INLINE void join(int16_t *c, size_t t)
{
    for (int16_t *p0 = c; p0 + t < c + HALF; p0 += 3 * t) {
        int16_t *p1 = p0 + t, *p2 = p1 + t;
        add_terms(p0, -1, p2, 1, p1, t);
        p0[0] = (int16_t)(p0[0] - p2[0]);
        if (p2 < c + HALF)
            add_terms(p1, 0, p2, 1, p2, t);
    }
}

typedef int16_t eight_terms __attribute__((vector_size(16), aligned(2), may_alias));

/* Row k says how much of the term 2k + 2 places later each of the first eight gains. */
static const eight_terms split_nine[] = {
    {1, 0, -1, 1, 0, -1, 1}, {-1, -1, 0, -1, -1}, {1, -1, -1}, {-1}};
static const eight_terms join_nine[] = {
    {-1, 0, 1, -1, 0, 1, -1}, {0, 1, 0, 0, 1}, {-1, -1, -1}, {1}};

KR_INLINE void map_nines(int16_t *c, const eight_terms rows[4])
{
    for (int16_t *p = c; p < c + HALF; p += 9) {
        eight_terms sum = *(eight_terms *)p;
        KR_UNROLL
        for (size_t k = 0; k < 4; k++)
            sum += rows[k] * *(eight_terms *)(p + 2 * k + 2);
        *(eight_terms *)p = sum;
    }
}

/* Writes the first `count` terms, modulo 3, as bytes. */
KR_INLINE void reduce(int8_t *out, const struct symmetric *s, size_t count)
{
    for (size_t i = 0; i < count; i += KR_LANES8)
        kr_store_s8(&out[i],
                    narrow_mod_3(kr_load_s16(&s->c[i]), kr_load_s16(&s->c[i + KR_LANES16])));
}

/* From the basis of the D_i to HALF powers of y. Destroys `s`. */
static void to_powers(struct kr_reversed *out, struct symmetric *s)
{
    KR_UNROLL
    for (size_t i = 1; i <= KR_COUNT(passes); i++)
        split(s->c, passes[KR_COUNT(passes) - i]);
    map_nines(s->c, split_nine);

    int8_t reduced[KR_ROUND_UP(HALF, KR_LANES8)];
    reduce(reduced, s, HALF);
    memset(out, 0, sizeof *out);
    reverse_trits(out->c, reduced, HALF);
}

/* From HALF powers of y to all n coefficients. */
static void from_powers(struct ntru_ternary *out, const struct kr_reversed *a)
{
    int8_t powers[HALF];
    struct symmetric s = {0};
    reverse_trits(powers, a->c, HALF);
    for (size_t i = 0; i < HALF; i++)
        s.c[i] = (int16_t)powers[i];

    map_nines(s.c, join_nine);
    KR_UNROLL
    for (size_t i = 0; i < KR_COUNT(passes); i++)
        join(s.c, passes[i]);

    reduce(out->c, &s, HALF + 1);
    reverse_trits(&out->c[HALF + 1], &out->c[1], HALF);
    ZERO_FROM(out->c, KR_N);
}

void ntru_invert_mod_3(struct ntru_ternary *out, const struct ntru_ternary *a)
{
    struct ntru_ternary conjugate, norm;
    conjugate.c[0] = a->c[0];
    reverse_trits(&conjugate.c[1], &a->c[1], NTRU_DEGREE);
    ZERO_FROM(conjugate.c, KR_N);
    kr_multiply_trits(norm.c, a->c, conjugate.c, HALF + 1);

    /* Phi is 1 + D_1 + ... + D_HALF, and subtracting a multiple of it clears the norm's top term.
     */
    struct symmetric reduced = {0};
    for (size_t i = 0; i < HALF; i++)
        reduced.c[i] = (int16_t)(norm.c[i] - norm.c[HALF]);

    struct kr_reversed g;
    to_powers(&g, &reduced);
    kr_divsteps(&g);
    from_powers(&norm, &g);
    ntru_multiply_mod_3(out, &norm, &conjugate);
}

size_t ntru_invert_mod_3_stack(void)
{
    return 2 * sizeof(struct symmetric) + 3 * sizeof(struct ntru_ternary) +
           ntru_multiply_mod_3_stack();
}
