/* transform.h in AVX2 and AVX-512, for NTRU's rings. tables.h gives the layout and the bounds. */
#include "polymul/ntt/x86/base.h"
#include "polymul/ntt/x86/forward.h"
#include "polymul/ntt/x86/inverse.h"

void ntt_forward(int32_t out[NTT_LENGTH], const int16_t in[NTT_LENGTH],
                 const struct ntt_tables *tables)
{
    forward((int16_t *)out, in, tables, false);
}

void ntt_forward_rhs(int32_t out[NTT_RHS_WORDS], const int16_t in[NTT_LENGTH],
                     const struct ntt_tables *tables)
{
    forward((int16_t *)out, in, tables, true);
}

void ntt_dot(int32_t out[NTT_LENGTH], const int32_t *lhs, const int32_t *rhs, unsigned terms,
             const struct ntt_tables *tables)
{
    (void)terms;
    for (size_t k = 0; k < tables->count; k++)
        multiply_transforms((int16_t *)out + k * NTT_LENGTH, (const int16_t *)lhs + k * NTT_LENGTH,
                            (const int16_t *)rhs + k * NTT_LENGTH, &tables->primes[k]);
}

void ntt_inverse(int16_t out[NTT_LENGTH], int32_t in[NTT_LENGTH], const struct ntt_tables *tables)
{
    inverse(out, (int16_t *)in, tables, 2);
}

/* The second table's prime follows the first's two, as its residues do. */
void ntt_inverse_pair(int16_t out[NTT_LENGTH], int32_t in[2 * NTT_LENGTH],
                      const struct ntt_tables *first, const struct ntt_tables *second)
{
    (void)second;
    inverse(out, (int16_t *)in, first, 3);
}
