/* Ternary polynomials as five base-3 digits a byte. Both directions work on a vector of bytes at a
 * time, and let the last vector overlap the one before. */
#ifndef KR_NTRU_VECTOR_TRITS_H
#define KR_NTRU_VECTOR_TRITS_H

#include "schemes/ntru/poly.h"
#include "schemes/ternary/vector/arithmetic.h"

#define DIGITS 5
#define LAST_VECTOR (NTRU_TRIT_BYTES - KR_LANES8)

_Static_assert((DIGITS * NTRU_TRIT_BYTES) <= KR_PADDED, "the last digits lie in the padding");

#endif
