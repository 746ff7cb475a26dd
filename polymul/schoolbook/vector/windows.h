/* What the vector schoolbook products share.
 *
 * With t[k] = b[k] and t[k - n] = wrap * b[k], the product is c[i] = sum of a[j] * t[i - j]. So a
 * vector of outputs takes, for each a[j], one multiple of a window that slides along t. */
#ifndef KR_SCHOOLBOOK_VECTOR_WINDOWS_H
#define KR_SCHOOLBOOK_VECTOR_WINDOWS_H

#include <string.h>

#include "common/vector/vector.h"
#include "polymul/ring.h"

#define POLY_BYTES (KR_PADDED * sizeof(int16_t))

/* The form in which t holds coefficients of b. Each back end defines it. */
KR_INLINE kr_s16v window_form(kr_s16v b);

/* Writes t[-KR_PADDED .. KR_PADDED). Entries below -n meet only the zero padding of a. */
static void extend(void *rhs, const int16_t *b)
{
    int16_t *t = (int16_t *)rhs + KR_PADDED;

    memset(rhs, 0, (KR_PADDED - KR_N) * sizeof *t);
    for (int k = 0; k < KR_PADDED; k += KR_LANES16) {
        kr_u16v x = (kr_u16v)window_form(kr_load_s16(b + k));
        kr_store_u16(t + k - KR_N, KR_WRAP > 0 ? x : -x);
    }
    for (int k = 0; k < KR_PADDED; k += KR_LANES16)
        kr_store_s16(t + k, window_form(kr_load_s16(b + k)));
}

static void finish(int16_t *out, void *acc)
{
    memcpy(out, acc, KR_N * sizeof *out);
    memset(out + KR_N, 0, (KR_PADDED - KR_N) * sizeof *out);
}

#endif
