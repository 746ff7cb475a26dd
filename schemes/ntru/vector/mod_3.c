/* Reduction and multiplication modulo (3, Phi). */
#include "polymul/narrow/bounds.h"
#include "schemes/ntru/poly.h"
#include "schemes/ternary/vector/arithmetic.h"

/* The centred value plus q/2, an offset that cancels in a difference. */
KR_INLINE kr_s16v offset_centred(kr_s16v x)
{
    return (x & (KR_Q - 1)) ^ (KR_Q / 2);
}

/* Differences are below q <= 2^14. */
void ntru_reduce_mod_3(struct ntru_ternary *restrict out, const struct ntru_poly *restrict a)
{
    const kr_s16v last = offset_centred(kr_splat_s16(a->c[KR_N - 1]));
    FOR_EACH_VECTOR (i, KR_LANES8)
        kr_store_s8(&out->c[i],
                    narrow_mod_3(offset_centred(kr_load_s16(&a->c[i])) - last,
                                 offset_centred(kr_load_s16(&a->c[i + KR_LANES16])) - last));
    ZERO_FROM(out->c, KR_N);
}

void ntru_multiply_mod_3(struct ntru_ternary *out, const struct ntru_ternary *a,
                         const struct ntru_ternary *b)
{
    kr_multiply_trits(out->c, a->c, b->c, KR_N);
}

size_t ntru_multiply_mod_3_stack(void)
{
    return kr_multiply_trits_stack;
}
