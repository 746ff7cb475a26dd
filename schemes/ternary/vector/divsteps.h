/* Inversion modulo 3 and a polynomial, which generate/modulus.py writes. */
#ifndef KR_TERNARY_DIVSTEPS_H
#define KR_TERNARY_DIVSTEPS_H

#include "schemes/ternary/params.h"

/* Of that polynomial. NTRU inverts in a subfield, where Phi has half its degree. */
#define KR_DIVSTEP_DEGREE (KR_WRAP == 1 ? KR_TRITS / 2 : KR_TRITS)

/* A row holds half a vector of coefficients, one bit each. A step on few rows waits for its moves
 * between lanes, which are slower at 512 bits. */
#define KR_DIVSTEP_ROW_BITS (KR_V128 ? 64 : KR_X86 == 512 && KR_DIVSTEP_DEGREE >= 384 ? 256 : 128)
#define KR_DIVSTEP_ROWS KR_CEIL_DIV(KR_DIVSTEP_DEGREE + 1, KR_DIVSTEP_ROW_BITS)

/* Values -1, 0 and 1, the highest power first, and then zeros. The extra 16 let a vector start at
 * any coefficient. */
struct kr_reversed {
    KR_ALIGNED int8_t c[KR_DIVSTEP_ROW_BITS * KR_DIVSTEP_ROWS + 16];
};

/* g = 1/g, in constant time; zero gives zero. Returns a mask that is set if there is no inverse.
 * g has KR_DIVSTEP_DEGREE coefficients. Out: what follows those is unspecified. */
#define kr_divsteps KR_SET_NAME(divsteps)
uint32_t kr_divsteps(struct kr_reversed *g);

#endif
