/* Lane-wise Barrett arithmetic modulo q, in constant time, for every back end with vectors.
 * Multiplication by a constant follows Becker et al., "Neon NTT" (ePrint 2021/986). */
#ifndef KR_KYBER_DOMAIN_VECTOR_BARRETT_H
#define KR_KYBER_DOMAIN_VECTOR_BARRETT_H

#include "common/vector/vector.h"
#include "polymul/kyber_domain/transform.h"

#define KYBER_VECTORS (KR_N / KR_LANES16)

/* 2^shift / q, rounded. */
#define KYBER_RECIPROCAL(shift) (((((int64_t)1 << 62) / KR_Q >> (61 - (shift))) + 1) >> 1)

/* Constant multipliers, each with value * 2^15 / q, rounded. */
struct kyber_factor {
    kr_s16v value, quotient;
};

/* A constant, hidden so that compilers do not trade a product or comparison for more steps. */
KR_INLINE kr_s16v kyber_constant(int16_t value)
{
    kr_s16v x = kr_splat_s16(value);
#if KR_NEON
    __asm__("" : "+w"(x));
#elif KR_X86 && !defined(KR_SIMDE)
    __asm__("" : "+v"(x));
#endif
    return x;
}

/* a - quotient * q. The constant is negative because on NEON, Clang would spend an instruction on
 * turning a subtraction into a sum. */
KR_INLINE kr_s16v kyber_remainder(kr_s16v a, kr_s16v quotient)
{
    return kr_mla_s16(a, quotient, kyber_constant(-KR_Q));
}

/* Barrett multiplication. In: any a. Out: at most q/2 + |a| q / 2^16 in magnitude, which is below
 * 1665 + |a| / 19. The quotient errs by 1/2 from rounding and by |a| / 2^16 from its constant. */
KR_INLINE kr_s16v kyber_multiply(kr_s16v a, const struct kyber_factor *w)
{
    return kyber_remainder(kr_mul_s16(a, w->value), kr_mulhi_round_s16(a, w->quotient));
}

/* In: any a. Out: at most q/2 + 0.01594 |a| in magnitude, since the reciprocal 10 is that much too
 * large. That is 2047 at KYBER_LAZY_BOUND, and 2187 at most. */
KR_INLINE kr_s16v kyber_reduce(kr_s16v a)
{
    return kyber_remainder(a, kr_mulhi_round_s16(a, kr_splat_s16(KYBER_RECIPROCAL(15))));
}

#endif
