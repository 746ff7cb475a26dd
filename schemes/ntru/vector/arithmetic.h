/* Lane-wise arithmetic modulo 3, and the loops that the vector kernels share. */
#ifndef KR_NTRU_VECTOR_ARITHMETIC_H
#define KR_NTRU_VECTOR_ARITHMETIC_H

#include <string.h>

#include "common/vector/lanes.h"
#include "schemes/ntru/poly.h"

/* 1/3 modulo 2^8. It takes 3k + r to k + r*171, so the three residues fill a third of the byte's
 * range each. */
#define INVERSE_OF_3 ((2 * 256 + 1) / 3)

/* In: any signed bytes. Out: -1, 0 or 1. Multiples of 3 land within 42 of zero. */
KR_INLINE kr_s8v centre_mod_3(kr_s8v x)
{
    const kr_s8v y = (kr_s8v)KR_MULTIPLY_BYTES((kr_u8v)x, INVERSE_OF_3);
    return (kr_s8v)(y > INT8_MAX / 3) - (kr_s8v)(y < INT8_MIN / 3);
}

/* In: |x| < 2^14, which keeps the quotient's error below 1/6. Out: -1, 0 or 1. */
KR_INLINE kr_s8v narrow_mod_3(kr_s16v first, kr_s16v second)
{
    const kr_s16v third = kr_splat_s16((0x8000 + 1) / 3);
    const kr_u8v quotient = kr_low_bytes((kr_u16v)kr_mulhi_round_s16(first, third),
                                         (kr_u16v)kr_mulhi_round_s16(second, third));
    return (kr_s8v)(kr_low_bytes((kr_u16v)first, (kr_u16v)second) - KR_MULTIPLY_BYTES(quotient, 3));
}

/* Steps over a polynomial, padding included. */
#define FOR_EACH_VECTOR(i, lanes)                                                                  \
    _Pragma("GCC unroll 4") for (size_t i = 0; (i) < KR_PADDED; (i) += (lanes))

/* Zeroes an array of KR_PADDED coefficients from `first` on. */
#define ZERO_FROM(array, first)                                                                    \
    memset(&(array)[first], 0, (KR_PADDED - (first)) * sizeof((array)[0]))

#endif
