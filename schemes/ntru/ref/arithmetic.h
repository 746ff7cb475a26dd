/* Small reductions that the portable kernels share. None divides. */
#ifndef KR_NTRU_REF_ARITHMETIC_H
#define KR_NTRU_REF_ARITHMETIC_H

#include <string.h>

#include "schemes/ntru/poly.h"
#include "schemes/ternary/ref/arithmetic.h"

/* Out: -q/2 <= x < q/2. */
static inline int centre_mod_q(int x)
{
    return (int)((unsigned)(x + KR_Q / 2) & (KR_Q - 1)) - KR_Q / 2;
}

/* The specification's S3. In: |a[i]| <= 2^13. */
static inline void to_s3(struct ntru_ternary *out, const int16_t a[KR_N])
{
    memset(out, 0, sizeof *out);
    for (size_t i = 0; i < NTRU_DEGREE; i++)
        out->c[i] = centre_mod_3(a[i] - a[KR_N - 1]);
}

#endif
