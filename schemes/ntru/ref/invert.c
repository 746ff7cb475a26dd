/* Inversion modulo (2, Phi) and (3, Phi) by Bernstein and Yang's division steps: an extended GCD
 * that works on reversed polynomials, and takes the same number of steps for every input. */
#include "common/ct.h"
#include "schemes/ntru/ref/arithmetic.h"

/* In: |x| <= 2. Out: 0 or 1 for p = 2; -1, 0 or 1 for p = 3. */
KR_INLINE int8_t reduce(int x, int p)
{
    if (p == 2)
        return (int8_t)(x & 1);
    /* The last term is 1 for x = 2, -1 for x = -2, and otherwise 0. */
    return (int8_t)(x - 3 * ((int8_t)(x + 2) >> 2) - 3 * ((int8_t)(x + 1) >> 2));
}

/* (a, b) = (swap ? b : a, b + factor*a) */
KR_INLINE void eliminate(int8_t a[KR_N], int8_t b[KR_N], int8_t swap, int8_t factor, int p)
{
    for (size_t i = 0; i < KR_N; i++) {
        const int8_t sum = reduce(b[i] + factor * a[i], p);
        a[i] = (int8_t)(a[i] ^ (swap & (a[i] ^ b[i])));
        b[i] = sum;
    }
}

/* In and out: n - 1 values as `reduce` gives them. Each nonzero one is its own inverse. */
KR_INLINE void invert(int8_t *out, const int8_t *a, int p)
{
    int8_t f[KR_N], g[KR_N] = {0}, v[KR_N] = {0}, w[KR_N] = {1};
    uint32_t delta = 1; /* the degree of f less that of g, modulo 2^32 */

    memset(f, 1, sizeof f);
    for (size_t i = 0; i < NTRU_DEGREE; i++)
        g[i] = a[NTRU_DEGREE - 1 - i];

    for (size_t step = 0; step < 2 * NTRU_DEGREE - 1; step++) {
        const uint32_t swap = kr_mask_nonzero((uint32_t)g[0] & (0U - delta) >> 31);
        const int8_t factor = (int8_t)(-f[0] * g[0]);
        delta = (delta ^ swap) - swap + 1;

        memmove(v + 1, v, KR_N - 1);
        v[0] = 0;
        eliminate(v, w, (int8_t)swap, factor, p);
        eliminate(f, g, (int8_t)swap, factor, p);
        memmove(g, g + 1, KR_N - 1);
        g[KR_N - 1] = 0;
    }

    for (size_t i = 0; i < NTRU_DEGREE; i++)
        out[i] = (int8_t)(f[0] * v[NTRU_DEGREE - 1 - i]);
}

void ntru_invert_mod_2(struct ntru_bytes *out, const struct ntru_bytes *a)
{
    int8_t reduced[NTRU_DEGREE];
    for (size_t i = 0; i < NTRU_DEGREE; i++)
        reduced[i] = (int8_t)((a->c[i] ^ a->c[KR_N - 1]) & 1);
    memset(out, 0, sizeof *out);
    invert((int8_t *)out->c, reduced, 2);
}

void ntru_invert_mod_3(struct ntru_ternary *out, const struct ntru_ternary *a)
{
    memset(out, 0, sizeof *out);
    invert(out->c, a->c, 3);
}

size_t ntru_invert_mod_3_stack(void)
{
    return 5 * sizeof(int8_t[KR_N]);
}
