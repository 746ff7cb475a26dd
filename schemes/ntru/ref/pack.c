/* Polynomials modulo q as bit strings. */
#include <string.h>

#include "common/pack/pack.h"
#include "schemes/ntru/poly.h"

void ntru_pack(uint8_t bytes[NTRU_POLY_BYTES], const struct ntru_poly *a)
{
    kr_pack(bytes, a->c, NTRU_DEGREE, KR_LOG_Q);
}

void ntru_unpack_reduced(struct ntru_poly *out, const uint8_t bytes[NTRU_POLY_BYTES])
{
    kr_unpack(out->c, bytes, NTRU_DEGREE, KR_LOG_Q);
    memset(&out->c[NTRU_DEGREE], 0, (KR_PADDED - NTRU_DEGREE) * sizeof out->c[0]);
}

void ntru_unpack_sum_zero(struct ntru_poly *out, const uint8_t bytes[NTRU_POLY_BYTES])
{
    ntru_unpack_reduced(out, bytes);
    int32_t sum = 0;
    for (size_t i = 0; i < NTRU_DEGREE; i++)
        sum += out->c[i];
    out->c[KR_N - 1] = (int16_t)-sum;
}
