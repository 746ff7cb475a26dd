/* Inversion modulo (2, Phi) and (3, Phi). */
#include "schemes/ntru/ref/arithmetic.h"
#include "schemes/ternary/ref/divsteps.h"

KR_INLINE void invert(int8_t *out, const int8_t *a, int p)
{
    int8_t phi[KR_N];
    memset(phi, 1, sizeof phi);
    invert_by_steps(out, a, phi, p);
}

void ntru_invert_mod_2(struct ntru_bytes *out, const struct ntru_bytes *a)
{
    int8_t reduced[NTRU_DEGREE];
    for (size_t i = 0; i < NTRU_DEGREE; i++)
        reduced[i] = (int8_t)((a->c[i] ^ a->c[KR_N - 1]) & 1);
    memset(out, 0, sizeof *out);
    invert((int8_t *)out->c, reduced, 2);
}

void ntru_invert_mod_3(struct ntru_ternary *out, const struct ntru_ternary *a)
{
    memset(out, 0, sizeof *out);
    invert(out->c, a->c, 3);
}

size_t ntru_invert_mod_3_stack(void)
{
    return 5 * sizeof(int8_t[KR_N]);
}
