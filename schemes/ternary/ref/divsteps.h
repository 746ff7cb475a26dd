/* Inversion modulo 2 or 3 and a polynomial, by Bernstein and Yang's division steps: an extended GCD
 * that works on reversed polynomials, and takes the same number of steps for every input. */
#ifndef KR_TERNARY_REF_DIVSTEPS_H
#define KR_TERNARY_REF_DIVSTEPS_H

#include "common/ct.h"
#include "schemes/ternary/params.h"

enum { TERMS = KR_TRITS + 1 };

/* In: |x| <= 2. Out: 0 or 1 for p = 2; -1, 0 or 1 for p = 3. */
KR_INLINE int8_t reduce(int x, int p)
{
    if (p == 2)
        return (int8_t)(x & 1);
    /* The last term is 1 for x = 2, -1 for x = -2, and otherwise 0. */
    return (int8_t)(x - 3 * ((int8_t)(x + 2) >> 2) - 3 * ((int8_t)(x + 1) >> 2));
}

/* (a, b) = (swap ? b : a, b + factor*a) */
KR_INLINE void eliminate(int8_t a[TERMS], int8_t b[TERMS], int8_t swap, int8_t factor, int p)
{
    for (size_t i = 0; i < TERMS; i++) {
        const int8_t sum = reduce(b[i] + factor * a[i], p);
        a[i] = (int8_t)(a[i] ^ (swap & (a[i] ^ b[i])));
        b[i] = sum;
    }
}

/* out = 1/a modulo f, which starts with its highest power and is destroyed. Returns a mask that is
 * set if there is none. In and out: KR_TRITS values as `reduce` gives them. Each nonzero one is its
 * own inverse. */
KR_INLINE uint32_t invert_by_steps(int8_t *out, const int8_t *a, int8_t f[TERMS], int p)
{
    int8_t g[TERMS] = {0}, v[TERMS] = {0}, w[TERMS] = {1};
    uint32_t delta = 1; /* the degree of f less that of g, modulo 2^32 */

    for (size_t i = 0; i < KR_TRITS; i++)
        g[i] = a[KR_TRITS - 1 - i];

    for (size_t step = 0; step < 2 * KR_TRITS - 1; step++) {
        const uint32_t swap = kr_mask_nonzero((uint32_t)g[0] & (0U - delta) >> 31);
        const int8_t factor = (int8_t)(-f[0] * g[0]);
        delta = (delta ^ swap) - swap + 1;

        memmove(v + 1, v, KR_TRITS);
        v[0] = 0;
        eliminate(v, w, (int8_t)swap, factor, p);
        eliminate(f, g, (int8_t)swap, factor, p);
        memmove(g, g + 1, KR_TRITS);
        g[KR_TRITS] = 0;
    }

    for (size_t i = 0; i < KR_TRITS; i++)
        out[i] = (int8_t)(f[0] * v[KR_TRITS - 1 - i]);
    return kr_mask_nonzero(delta);
}

#endif
