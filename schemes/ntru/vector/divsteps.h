/* Inversion modulo 3 and a polynomial of half Phi's degree. */
#ifndef KR_NTRU_DIVSTEPS_H
#define KR_NTRU_DIVSTEPS_H

#include "schemes/ntru/params.h"

/* A row holds half a vector of coefficients, one bit each. */
#define NTRU_DIVSTEP_ROW_BITS (KR_V128 ? 64 : KR_X86 / 2)
#define NTRU_DIVSTEP_ROWS KR_CEIL_DIV(NTRU_HALF_DEGREE + 1, NTRU_DIVSTEP_ROW_BITS)

/* Values -1, 0 and 1, the highest power first, and then zeros. The extra 16 let a vector start at
 * any coefficient. */
struct ntru_reversed {
    KR_ALIGNED int8_t c[NTRU_DIVSTEP_ROW_BITS * NTRU_DIVSTEP_ROWS + 16];
};

/* g = 1/g modulo Phi, both in powers of y = x + 1/x, in constant time; zero gives zero. There Phi
 * has NTRU_HALF_DEGREE + 1 coefficients, and g has one fewer. Out: what follows those is
 * unspecified. */
#define ntru_divsteps KR_SET_NAME(divsteps)
void ntru_divsteps(struct ntru_reversed *g);

#endif
