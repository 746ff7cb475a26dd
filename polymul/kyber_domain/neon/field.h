/* What NEON adds to barrett.h, in constant time. */
#ifndef KR_KYBER_NEON_FIELD_H
#define KR_KYBER_NEON_FIELD_H

#include "polymul/kyber_domain/vector/barrett.h"

/* Eight lanes of 32 bits. */
struct kyber_wide {
    kr_s32v low, high;
};

KR_INLINE kr_s16v kyber_narrow(struct kyber_wide x)
{
    return vuzp1q_s16((kr_s16v)x.low, (kr_s16v)x.high);
}

/* x * 2^shift / q, modulo 2^16. It errs by 1/2 from rounding and by |x| / 2^32 from its constant.
 * In: shift <= 11. */
KR_INLINE kr_s16v kyber_quotient(struct kyber_wide x, unsigned shift)
{
    const kr_s32v reciprocal = kr_splat_s32((int32_t)KYBER_RECIPROCAL(31 + shift));
    return kyber_narrow((struct kyber_wide){kr_mulhi_round_s32(x.low, reciprocal),
                                            kr_mulhi_round_s32(x.high, reciprocal)});
}

/* (a + b) * 2^shift / q, rounded, modulo 2^16. In: the sum fits 16 bits, and shift <= 11.
 * The quotient errs by at most 2^-17, and no fraction with denominator q is that near a half. */
KR_INLINE kr_s16v kyber_quotient_of_sum(kr_s16v a, kr_s16v b, unsigned shift)
{
    const struct kyber_wide x = {vaddl_s16(vget_low_s16(a), vget_low_s16(b)), vaddl_high_s16(a, b)};
    return kyber_quotient(x, shift);
}

/* In: |x| <= 2^15 KYBER_LAZY_BOUND. Out: within KYBER_TIGHT_BOUND, since the reciprocal is only
 * 0.31 too large. */
KR_INLINE kr_s16v kyber_reduce_wide(struct kyber_wide x)
{
    return kyber_remainder(kyber_narrow(x), kyber_quotient(x, 0));
}

/* In: any a. Out: the residue in [0, q). */
KR_INLINE kr_u16v kyber_canonical(kr_s16v a)
{
    const kr_u16v r = (kr_u16v)kyber_reduce(a);
    return vminq_u16(r, r + KR_Q);
}

#endif
