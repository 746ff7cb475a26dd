/* Defines kr_multiply_trits by a Toeplitz product. Each back end's source includes this. */
#ifndef KR_NARROW_VECTOR_TRITS_H
#define KR_NARROW_VECTOR_TRITS_H

#include <string.h>

#include "polymul/narrow/narrow.h"

/* The back end defines this: out[i] is the sum of t[i - j] * a[j] modulo 3, for i below `count`,
 * where t[k] = upper[k] and t[k - n] = lower[k]. Those are within 2, and within 1 if the ring is
 * cyclic. In that case it also subtracts the last row from all. */
KR_INLINE void multiply_rows(int8_t *out, const int8_t *a, const int8_t *upper, const int8_t *lower,
                             size_t count);

#if KR_WRAP

#define DIAGONALS_STACK 0

void kr_multiply_trits(int8_t *out, const int8_t *a, const int8_t *b, size_t count)
{
    multiply_rows(out, a, b, b, count);
}

#else

#define DIAGONALS_STACK (2 * (size_t)KR_PADDED)

/* With p the plain product, x^n = x + 1 gives c[i] = p[i] + p[n + i] + p[n + i - 1]. The rows
 * compute that for i = 0 too, which has no last term. So p[n - 1] must go again, and the last row
 * is p[n - 1] + a[n - 1]*b[n - 1]. */
void kr_multiply_trits(int8_t *out, const int8_t *a, const int8_t *b, size_t count)
{
    KR_ALIGNED int8_t upper[KR_PADDED], lower[KR_PADDED];
    const int top = a[KR_N - 1] * b[KR_N - 1];

    (void)count;
    memcpy(upper, b, sizeof upper);
    upper[0] = (int8_t)(b[0] + b[KR_N - 1]);
    lower[0] = 0;
    for (size_t i = 1; i < KR_PADDED; i++)
        lower[i] = (int8_t)(b[i] + b[i - 1]);
    multiply_rows(out, a, upper, lower, KR_N);

    /* From within 3 to below 2, and then to above -2. */
    const int first = out[0] - out[KR_N - 1] + top;
    out[0] = (int8_t)(first - 3 * ((first + 2) >> 2));
    out[0] = (int8_t)(out[0] - 3 * ((out[0] + 1) >> 2));
}

#endif
#endif
