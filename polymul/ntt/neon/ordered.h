/* Vector instructions that stay in the order in which they are written.
 *
 * The Cortex-A72 has one multiply pipe and looks only about twenty instructions ahead. To keep that
 * pipe busy, the inner loops overlap the stages of successive operations. The compilers undo such
 * an order, or spill registers, so each instruction is volatile assembly. They still choose
 * registers and addresses. */
#ifndef KR_NTT_NEON_ORDERED_H
#define KR_NTT_NEON_ORDERED_H

#include "polymul/ntt/neon/arithmetic.h"

#define NTT_ORDERED __asm__ volatile

#define NTT_ORDERED_BINARY(name, instruction)                                                      \
    KR_INLINE kr_s32v name(kr_s32v a, kr_s32v b)                                                   \
    {                                                                                              \
        kr_s32v result;                                                                            \
        NTT_ORDERED(instruction " %0.4s, %1.4s, %2.4s" : "=w"(result) : "w"(a), "w"(b));           \
        return result;                                                                             \
    }

NTT_ORDERED_BINARY(ordered_add, "add")
NTT_ORDERED_BINARY(ordered_sub, "sub")
NTT_ORDERED_BINARY(ordered_mul, "mul")
NTT_ORDERED_BINARY(ordered_mulhi_round, "sqrdmulh")

/* ntt_multiply in two stages. */
struct ntt_pending {
    kr_s32v product, quotient;
};

KR_INLINE struct ntt_pending ntt_start_multiply(kr_s32v x, const struct ntt_twiddle *w)
{
    const kr_s32v quotient = ordered_mulhi_round(x, w->quotient);
    return (struct ntt_pending){ordered_mul(x, w->value), quotient};
}

KR_INLINE kr_s32v ntt_finish_multiply(struct ntt_pending x, kr_s32v p)
{
    NTT_ORDERED("mls %0.4s, %1.4s, %2.4s" : "+w"(x.product) : "w"(x.quotient), "w"(p));
    return x.product;
}

KR_INLINE void ntt_add_and_subtract(kr_s32v *low, kr_s32v *high)
{
    const kr_s32v difference = ordered_sub(*low, *high);
    *low = ordered_add(*low, *high);
    *high = difference;
}

/* The M1 multiplies as fast as it adds, and copies for nothing. */
#ifdef __ARM_FEATURE_SHA3
#define NTT_CHEAP_PRODUCTS 1
#else
#define NTT_CHEAP_PRODUCTS 0
#endif

/* A butterfly, (low, high) to (low + w high, low - w high), in three stages. The product is added
 * as it is made, and the difference is 2 low less the sum. A Cortex shifts on the pipe that does
 * not multiply. With cheap products, one instruction makes the difference, but with the other sign.
 */
struct ntt_butterfly {
    struct ntt_pending sum;
    kr_s32v low; /* doubled, unless products are cheap */
};

KR_INLINE struct ntt_butterfly ntt_start_butterfly(kr_s32v low, kr_s32v high,
                                                   const struct ntt_twiddle *w)
{
    const kr_s32v quotient = ordered_mulhi_round(high, w->quotient);
    kr_s32v kept = low;
    if (!NTT_CHEAP_PRODUCTS)
        NTT_ORDERED("shl %0.4s, %1.4s, #1" : "=w"(kept) : "w"(low));
    NTT_ORDERED("mla %0.4s, %1.4s, %2.4s" : "+w"(low) : "w"(high), "w"(w->value));
    return (struct ntt_butterfly){{low, quotient}, kept};
}

/* `sum` is ntt_finish_multiply of the butterfly's. */
KR_INLINE kr_s32v ntt_difference(const struct ntt_butterfly *b, kr_s32v sum)
{
    if (!NTT_CHEAP_PRODUCTS)
        return ordered_sub(b->low, sum);
    NTT_ORDERED("mls %0.4s, %1.4s, %2.4s" : "+w"(sum) : "w"(b->low), "w"(kr_splat_s32(2)));
    return sum;
}

#endif
