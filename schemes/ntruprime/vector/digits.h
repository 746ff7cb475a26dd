/* A small coefficient's digit is that coefficient plus 1. */
#ifndef KR_NTRUPRIME_VECTOR_DIGITS_H
#define KR_NTRUPRIME_VECTOR_DIGITS_H

#include "common/vector/vector.h"

/* From the low two bits of each byte. The digit 3 gives 0. */
KR_INLINE kr_u8v coefficients_of(kr_u8v digits)
{
    digits &= 3;
    return (kr_u8v)(digits == 0) - (kr_u8v)(digits == 2);
}

#endif
