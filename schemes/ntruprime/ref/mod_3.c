/* Reduction, multiplication and inversion modulo (3, x^n - x - 1). */
#include "schemes/ntruprime/ref/arithmetic.h"
#include "schemes/ternary/ref/divsteps.h"

void prime_reduce_mod_3(struct prime_small *out, const struct prime_poly *a)
{
    for (size_t i = 0; i < KR_PADDED; i++)
        out->c[i] = centre_mod_3(centre_mod_q(3 * centre_mod_q(a->c[i])));
}

/* The exact product stays below 2n. */
void prime_multiply_mod_3(struct prime_small *out, const struct prime_small *a,
                          const struct prime_small *b)
{
    int16_t product[2 * KR_N] = {0};
    for (size_t i = 0; i < KR_N; i++)
        for (size_t j = 0; j < KR_N; j++)
            product[i + j] = (int16_t)(product[i + j] + a->c[i] * b->c[j]);
    out->c[0] = centre_mod_3(product[0] + product[KR_N]);
    for (size_t i = 1; i < KR_N; i++)
        out->c[i] = centre_mod_3(product[i] + product[KR_N + i] + product[KR_N + i - 1]);
    ZERO_FROM(out->c, KR_N);
}

size_t prime_multiply_mod_3_stack(void)
{
    return sizeof(int16_t[2 * KR_N]);
}

uint32_t prime_invert_mod_3(struct prime_small *out, const struct prime_small *a)
{
    int8_t modulus[TERMS] = {[0] = 1, [KR_N - 1] = -1, [KR_N] = -1};
    ZERO_FROM(out->c, KR_N);
    return invert_by_steps(out->c, a->c, modulus, 3);
}
