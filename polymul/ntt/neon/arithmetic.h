/* Arithmetic modulo a transform's prime, on 32-bit lanes. */
#ifndef KR_NTT_NEON_ARITHMETIC_H
#define KR_NTT_NEON_ARITHMETIC_H

#include "polymul/ntt/neon/layout.h"

KR_INLINE kr_s32v ntt_load(const int32_t *x, size_t vector)
{
    return kr_load_s32(x + KR_LANES32 * vector);
}

KR_INLINE void ntt_store(int32_t *x, size_t vector, kr_s32v value)
{
    kr_store_s32(x + KR_LANES32 * vector, value);
}

/* Barrett multiplication. Out: at most p (1/2 + |x| / 2^32), so below 0.56 p if |x| < 6 P. */
KR_INLINE kr_s32v ntt_multiply(kr_s32v x, const struct ntt_twiddle *w, kr_s32v p)
{
    const kr_s32v quotient = kr_mulhi_round_s32(x, w->quotient);
    return kr_mls_s32(kr_mul_s32(x, w->value), quotient, p);
}

/* Four 64-bit sums. */
struct ntt_wide {
    int64x2_t low, high;
};

KR_INLINE struct ntt_wide ntt_wide_product(kr_s32v a, kr_s32v b)
{
    return (struct ntt_wide){vmull_s32(vget_low_s32(a), vget_low_s32(b)), vmull_high_s32(a, b)};
}

KR_INLINE struct ntt_wide ntt_wide_add_product(struct ntt_wide sum, kr_s32v a, kr_s32v b)
{
    return (struct ntt_wide){vmlal_s32(sum.low, vget_low_s32(a), vget_low_s32(b)),
                             vmlal_high_s32(sum.high, a, b)};
}

/* Montgomery reduction: sum / 2^32 modulo p. Out: at most p/2 + |sum| / 2^32. */
KR_INLINE kr_s32v ntt_reduce(struct ntt_wide sum, kr_s32v p, kr_s32v minus_p_inverse)
{
    const kr_s32v low = vuzp1q_s32((kr_s32v)sum.low, (kr_s32v)sum.high);
    sum = ntt_wide_add_product(sum, kr_mul_s32(low, minus_p_inverse), p);
    return vuzp2q_s32((kr_s32v)sum.low, (kr_s32v)sum.high);
}

#endif
