/* Reduction modulo q, for the portable kernels. */
#ifndef KR_NTRUPRIME_REF_ARITHMETIC_H
#define KR_NTRUPRIME_REF_ARITHMETIC_H

#include "schemes/ntruprime/poly.h"
#include "schemes/ternary/ref/arithmetic.h"

/* In: |x| < 3q/2. Out: |x| < q/2. */
static inline int centre_mod_q(int x)
{
    return x - (KR_Q & ((PRIME_HALF_Q - x) >> 15)) + (KR_Q & ((PRIME_HALF_Q + x) >> 15));
}

#endif
