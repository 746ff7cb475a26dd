/* What Wasm adds to barrett.h, in constant time. */
#ifndef KR_KYBER_WASM_FIELD_H
#define KR_KYBER_WASM_FIELD_H

#include "polymul/kyber_domain/vector/barrett.h"

/* (a + b) * 2^shift / q, rounded, modulo 2^16. In: the sum fits 16 bits, and shift <= 11.
 * The first estimate errs by at most 1, so its remainder fits 16 bits and shows which way. */
KR_INLINE kr_s16v kyber_quotient_of_sum(kr_s16v a, kr_s16v b, unsigned shift)
{
    const kr_s16v x = a + b, reciprocal = kr_splat_s16((int16_t)KYBER_RECIPROCAL(15 + shift));
    const kr_s16v estimate = kr_mulhi_round_s16(x, reciprocal);
    const kr_s16v remainder = kyber_remainder((kr_s16v)((kr_u16v)x << shift), estimate);
    return estimate - (remainder > KR_Q / 2) + (remainder < -(KR_Q / 2));
}

/* In: any a. Out: the residue in [0, q). */
KR_INLINE kr_u16v kyber_canonical(kr_s16v a)
{
    const kr_u16v r = (kr_u16v)kyber_reduce(a);
    return (kr_u16v)wasm_u16x8_min((v128_t)r, (v128_t)(r + KR_Q));
}

#endif
