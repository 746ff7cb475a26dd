/* Reduction and multiplication modulo (3, Phi). */
#include "schemes/ntru/ref/arithmetic.h"

void ntru_reduce_mod_3(struct ntru_ternary *out, const struct ntru_poly *a)
{
    int16_t centred[KR_N];
    for (size_t i = 0; i < KR_N; i++)
        centred[i] = (int16_t)centre_mod_q(a->c[i]);
    to_s3(out, centred);
}

/* The exact product stays below n. */
void ntru_multiply_mod_3(struct ntru_ternary *out, const struct ntru_ternary *a,
                         const struct ntru_ternary *b)
{
    int16_t product[2 * KR_N] = {0};
    for (size_t i = 0; i < KR_N; i++)
        for (size_t j = 0; j < KR_N; j++)
            product[i + j] = (int16_t)(product[i + j] + a->c[i] * b->c[j]);
    for (size_t i = 0; i < KR_N; i++)
        product[i] = (int16_t)(product[i] + product[KR_N + i]);
    to_s3(out, product);
}

size_t ntru_multiply_mod_3_stack(void)
{
    return sizeof(int16_t[2 * KR_N]);
}
