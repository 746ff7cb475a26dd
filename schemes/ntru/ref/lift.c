/* Lift(m): m itself in HPS, and (x - 1) * S3(m / (x - 1)) in HRSS. */
#include "schemes/ntru/ref/arithmetic.h"

#if NTRU_HRSS

/* Subtracting t*Phi makes the coefficients sum to 0 modulo 3. Then x - 1 divides the result, and
 * the quotient is minus its running sum, which stays within 2n. */
void ntru_add_lift(struct ntru_poly *a, const struct ntru_ternary *m, int sign)
{
    int sum = 0;
    for (size_t i = 0; i < KR_N; i++)
        sum += m->c[i];
    const int8_t t = centre_mod_3(KR_N * centre_mod_3(sum));

    int16_t y[KR_N];
    sum = 0;
    for (size_t i = 0; i < KR_N; i++) {
        sum += m->c[i] - t;
        y[i] = (int16_t)-sum;
    }
    struct ntru_ternary quotient;
    to_s3(&quotient, y);

    a->c[0] = (int16_t)(a->c[0] - sign * quotient.c[0]);
    for (size_t i = 1; i < KR_N; i++)
        a->c[i] = (int16_t)(a->c[i] + sign * (quotient.c[i - 1] - quotient.c[i]));
}

#else

void ntru_add_lift(struct ntru_poly *a, const struct ntru_ternary *m, int sign)
{
    for (size_t i = 0; i < KR_N; i++)
        a->c[i] = (int16_t)(a->c[i] + sign * m->c[i]);
}

#endif
