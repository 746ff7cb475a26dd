/* Newton's iteration, v = v + v*(1 - a*v), which doubles the correct bits of v = 1/a. */
#include <string.h>

#include "schemes/ntru/bounds.h"

/* The cyclic product modulo 2^8. `out` may be an operand. */
static void multiply(struct ntru_bytes *out, const struct ntru_bytes *a, const struct ntru_bytes *b)
{
    uint8_t product[2 * KR_N] = {0};
    for (size_t i = 0; i < KR_N; i++)
        for (size_t j = 0; j < KR_N; j++)
            product[i + j] += (uint8_t)(a->c[i] * b->c[j]);
    memset(out, 0, sizeof *out);
    for (size_t i = 0; i < KR_N; i++)
        out->c[i] = (uint8_t)(product[i] + product[KR_N + i]);
}

static void low_bytes(struct ntru_bytes *out, const struct ntru_poly *a)
{
    for (size_t i = 0; i < KR_PADDED; i++)
        out->c[i] = (uint8_t)a->c[i];
}

/* Out: eight correct bits. */
void KR_SET_NAME(start_inverse)(struct ntru_poly *v, const struct ntru_poly *a)
{
    struct ntru_bytes low, inverse, t;

    low_bytes(&low, a);
    ntru_invert_mod_2(&inverse, &low);
    for (unsigned bits = 1; bits < 8; bits *= 2) {
        multiply(&t, &low, &inverse);
        multiply(&t, &t, &inverse);
        for (size_t i = 0; i < KR_N; i++)
            inverse.c[i] = (uint8_t)(2 * inverse.c[i] - t.c[i]);
    }
    for (size_t i = 0; i < KR_PADDED; i++)
        v->c[i] = inverse.c[i];
}

/* Reduced modulo Phi, 1 - a*v is a multiple of 2^8, so its upper byte gives the whole correction.
 */
void KR_SET_NAME(finish_inverse)(struct ntru_poly *v, const struct ntru_poly *av)
{
    struct ntru_bytes low, error = {0};

    for (size_t i = 0; i < KR_N; i++)
        error.c[i] = (uint8_t)((uint16_t)((i == 0) - av->c[i] + av->c[KR_N - 1]) >> 8);
    low_bytes(&low, v);
    multiply(&error, &error, &low);
    for (size_t i = 0; i < KR_N; i++)
        v->c[i] = (int16_t)(v->c[i] + 256 * error.c[i]);
}

size_t ntru_inverse_stack(void)
{
    return 9 * sizeof(struct ntru_bytes);
}
