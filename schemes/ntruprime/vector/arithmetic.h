/* Lane-wise reduction modulo q. */
#ifndef KR_NTRUPRIME_VECTOR_ARITHMETIC_H
#define KR_NTRUPRIME_VECTOR_ARITHMETIC_H

#include "schemes/ntruprime/poly.h"
#include "schemes/ternary/vector/arithmetic.h"

/* In: |x| < 3q/2. Out: |x| < q/2. */
KR_INLINE kr_s16v centre_mod_q(kr_s16v x)
{
    return x - ((kr_s16v)(x > PRIME_HALF_Q) & KR_Q) + ((kr_s16v)(x < -PRIME_HALF_Q) & KR_Q);
}

#endif
