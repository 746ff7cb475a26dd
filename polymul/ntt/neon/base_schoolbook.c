/* The base products of transform.h in NEON, for blocks of even degree and a single term. */
#include "polymul/ntt/neon/arithmetic.h"

_Static_assert(!NTT_GOOD && KR_MAX_TERMS == 1 && NTT_RHS_WORDS == NTT_LENGTH,
               "the ring needs other products");

void ntt_forward_rhs(int32_t out[NTT_RHS_WORDS], const int16_t in[NTT_LENGTH],
                     const struct ntt_tables *tables)
{
    ntt_forward(out, in, tables);
}

/* Coefficients are computed from the top. Each step down makes one more coefficient of `a` wrap
 * round, so that one is multiplied by the block's constant in place. */
void ntt_dot(int32_t out[NTT_LENGTH], const int32_t *lhs, const int32_t *rhs, unsigned terms,
             const struct ntt_tables *tables)
{
    (void)terms;
    const kr_s32v p = kr_splat_s32(tables->p), minus_p_inverse = kr_splat_s32(-tables->p_inverse);
    for (size_t block = 0; block < NTT_PARTS * NTT_RADIX; block++) {
        const struct ntt_twiddle *c = &tables->parts[block / NTT_RADIX].constant[block % NTT_RADIX];
        kr_s32v a[NTT_BASE], b[NTT_BASE];
        KR_UNROLL
        for (size_t i = 0; i < NTT_BASE; i++) {
            a[i] = ntt_load(lhs, i);
            b[i] = ntt_load(rhs, i);
        }
        KR_UNROLL
        for (size_t step = 1; step <= NTT_BASE; step++) {
            const size_t i = NTT_BASE - step;
            struct ntt_wide sum = ntt_wide_product(a[i], b[0]);
            if (i > 0)
                a[i] = ntt_multiply(a[i], c, p);
            KR_UNROLL
            for (size_t j = 1; j < NTT_BASE; j++)
                sum = ntt_wide_add_product(sum, a[j <= i ? i - j : NTT_BASE + i - j], b[j]);
            ntt_store(out, i, ntt_reduce(sum, p, minus_p_inverse));
        }
        out += KR_LANES32 * NTT_BASE;
        lhs += KR_LANES32 * NTT_BASE;
        rhs += KR_LANES32 * NTT_BASE;
    }
}
