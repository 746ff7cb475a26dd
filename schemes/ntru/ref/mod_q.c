/* Linear maps modulo q. Results wrap modulo 2^16, which q divides. */
#include "common/ct.h"
#include "schemes/ntru/ref/arithmetic.h"

void ntru_widen(struct ntru_poly *out, const struct ntru_ternary *a)
{
    for (size_t i = 0; i < KR_PADDED; i++)
        out->c[i] = (int16_t)a->c[i];
}

uint32_t ntru_narrow(struct ntru_ternary *out, const struct ntru_poly *a)
{
    uint32_t differences = 0;
    *out = (struct ntru_ternary){0};
    for (size_t i = 0; i < NTRU_DEGREE; i++) {
        const int centred = centre_mod_q((int16_t)(a->c[i] - a->c[KR_N - 1]));
        out->c[i] = centre_mod_3(centred);
        differences |= (uint32_t)(centred - out->c[i]);
    }
    return kr_mask_nonzero(differences);
}

void ntru_reduce_mod_phi(struct ntru_poly *a)
{
    const int last = a->c[KR_N - 1];
    for (size_t i = 0; i < KR_N; i++)
        a->c[i] = (int16_t)(a->c[i] - last);
}

void ntru_times_g_factor(struct ntru_poly *a)
{
#if NTRU_HRSS
    int previous = a->c[KR_N - 1];
    for (size_t i = 0; i < KR_N; i++) {
        const int current = a->c[i];
        a->c[i] = (int16_t)(3 * (previous - current));
        previous = current;
    }
#else
    for (size_t i = 0; i < KR_N; i++)
        a->c[i] = (int16_t)(3 * a->c[i]);
#endif
}
