/* Lane-wise steps that the vector kernels share. Each instruction set supplies the rest:
 *
 *   low_bytes(first, second)       the low bytes of two vectors
 *   widen(x, upper)                half of the signed bytes, in 16-bit lanes
 *   add_scaled(a, x, sign)         adds sign * x to KR_LANES8 coefficients, for a sign of 1 or -1
 *   load_wide(p), store_narrow     KR_LANES16 unsigned bytes in memory, as 16-bit lanes
 *   LOAD_SHIFTED(p, bits)          load_wide(p) << bits, for a constant below 8
 *   interleave(even, odd, i)       vector i of the 32 bytes that alternate between two arrays
 *   shift_in_T(previous, x)        each lane of x moves up, and the last of `previous` enters
 *   reverse_T(x)                   the lanes in reverse order
 *   splat_last(x)                  the last byte, in every lane
 *   running_sums(x)                lane i becomes the sum of lanes 0 to i
 *   sum_lanes, sum_lanes_narrow    the sum of signed bytes: exact, or modulo 2^8
 *   min_u8, max_u16, max_lane */
#ifndef KR_NTRU_LANES_H
#define KR_NTRU_LANES_H

#include <string.h>

#include "schemes/ntru/poly.h"

#if KR_NEON
#include "schemes/ntru/neon/lanes.h"
#elif KR_WASM
#include "schemes/ntru/wasm/lanes.h"
#else
#include "schemes/ntru/x86/lanes.h"
#endif

/* The product of two vectors of bytes, or of one and a scalar. Clang would take Wasm's lanes out
 * one by one. */
#if KR_WASM
#define MULTIPLY_BYTES(a, b)                                                                       \
    ((__typeof__(a))multiply_bytes((kr_u8v)(a), (kr_u8v)((__typeof__(a)){0} + (b))))
#else
#define MULTIPLY_BYTES(a, b) ((a) * (b))
#endif

/* 1/3 modulo 2^8. It takes 3k + r to k + r*171, so the three residues fill a third of the byte's
 * range each. */
#define INVERSE_OF_3 ((2 * 256 + 1) / 3)

/* In: any signed bytes. Out: -1, 0 or 1. Multiples of 3 land within 42 of zero. */
KR_INLINE kr_s8v centre_mod_3(kr_s8v x)
{
    const kr_s8v y = (kr_s8v)MULTIPLY_BYTES((kr_u8v)x, INVERSE_OF_3);
    return (kr_s8v)(y > INT8_MAX / 3) - (kr_s8v)(y < INT8_MIN / 3);
}

/* In: |x| < 2^14, which keeps the quotient's error below 1/6. Out: -1, 0 or 1. */
KR_INLINE kr_s8v narrow_mod_3(kr_s16v first, kr_s16v second)
{
    const kr_s16v third = kr_splat_s16((0x8000 + 1) / 3);
    const kr_u8v quotient = low_bytes((kr_u16v)kr_mulhi_round_s16(first, third),
                                      (kr_u16v)kr_mulhi_round_s16(second, third));
    return (kr_s8v)(low_bytes((kr_u16v)first, (kr_u16v)second) - MULTIPLY_BYTES(quotient, 3));
}

/* Steps over a polynomial, padding included. */
#define FOR_EACH_VECTOR(i, lanes)                                                                  \
    _Pragma("GCC unroll 4") for (size_t i = 0; (i) < KR_PADDED; (i) += (lanes))

/* Zeroes an array of KR_PADDED coefficients from `first` on. */
#define ZERO_FROM(array, first)                                                                    \
    memset(&(array)[first], 0, (KR_PADDED - (first)) * sizeof((array)[0]))

#endif
