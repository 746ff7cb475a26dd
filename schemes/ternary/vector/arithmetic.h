/* Lane-wise arithmetic modulo 3, and the reversal that division steps need. */
#ifndef KR_TERNARY_VECTOR_ARITHMETIC_H
#define KR_TERNARY_VECTOR_ARITHMETIC_H

#include <string.h>

#include "common/vector/lanes.h"
#include "schemes/ternary/params.h"

/* 1/3 modulo 2^8. It takes 3k + r to k + r*171, so the three residues fill a third of the byte's
 * range each. */
#define INVERSE_OF_3 ((2 * 256 + 1) / 3)

/* In: any signed bytes. Out: -1, 0 or 1. Multiples of 3 land within 42 of zero. */
KR_INLINE kr_s8v centre_mod_3(kr_s8v x)
{
    const kr_s8v y = (kr_s8v)KR_MULTIPLY_BYTES((kr_u8v)x, INVERSE_OF_3);
    return (kr_s8v)(y > INT8_MAX / 3) - (kr_s8v)(y < INT8_MIN / 3);
}

/* x/3, rounded. In: |x| < 2^14, which keeps the quotient's error below 1/6. */
KR_INLINE kr_s16v nearest_third(kr_s16v x)
{
    return kr_mulhi_round_s16(x, kr_splat_s16((0x8000 + 1) / 3));
}

/* In: the same. Out: -1, 0 or 1. */
KR_INLINE kr_s8v narrow_mod_3(kr_s16v first, kr_s16v second)
{
    const kr_u8v quotient =
        kr_low_bytes((kr_u16v)nearest_third(first), (kr_u16v)nearest_third(second));
    return (kr_s8v)(kr_low_bytes((kr_u16v)first, (kr_u16v)second) - KR_MULTIPLY_BYTES(quotient, 3));
}

/* out[i] = in[count - 1 - i] */
KR_INLINE void reverse_trits(int8_t *restrict out, const int8_t *restrict in, size_t count)
{
    for (size_t next = 0; next < count; next += KR_LANES8) {
        const size_t i = next < count - KR_LANES8 ? next : count - KR_LANES8;
        kr_store_s8(&out[i], kr_reverse_s8(kr_load_s8(&in[count - KR_LANES8 - i])));
    }
}

#endif
