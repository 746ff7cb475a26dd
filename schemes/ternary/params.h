/* What NTRU and NTRU Prime share: sampling by a sort, and arithmetic modulo 3. Each family compiles
 * these sources with its own. */
#ifndef KR_TERNARY_PARAMS_H
#define KR_TERNARY_PARAMS_H

#include "polymul/ring.h"

/* The coefficients of a ternary polynomial. NTRU's are modulo Phi = (x^n - 1) / (x - 1). */
#define KR_TRITS (KR_N - (KR_WRAP == 1))

/* Steps over a polynomial, padding included. */
#define FOR_EACH_VECTOR(i, lanes)                                                                  \
    _Pragma("GCC unroll 4") for (size_t i = 0; (i) < KR_PADDED; (i) += (lanes))

/* Zeroes an array of KR_PADDED coefficients from `first` on. */
#define ZERO_FROM(array, first)                                                                    \
    memset(&(array)[first], 0, (KR_PADDED - (first)) * sizeof((array)[0]))

#endif
