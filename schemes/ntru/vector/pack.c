/* Polynomials modulo q as bit strings. Unpacking leaves the bits above q as they come. */
#include <string.h>

#include "common/pack/pack.h"
#include "schemes/ntru/poly.h"

#define WHOLE_VECTORS (NTRU_DEGREE / KR_LANES16 * KR_LANES16)
#define WRITTEN KR_ROUND_UP(NTRU_DEGREE, KR_LANES16)

struct unpacking {
    int16_t *out;
    kr_u16v sums;
};

static inline void store_and_add(void *context, size_t index, kr_s16v values)
{
    struct unpacking *u = context;
    if (index >= WHOLE_VECTORS)
        values &= (kr_s16v)(KR_LANE_NUMBERS < NTRU_DEGREE - WHOLE_VECTORS);
    kr_store_s16(&u->out[index], values);
    u->sums += (kr_u16v)values;
}

/* Returns the sum of the coefficients. */
KR_INLINE uint16_t unpack(struct ntru_poly *out, const uint8_t *bytes)
{
    struct unpacking u = {out->c, kr_splat_u16(0)};
    kr_unpack_into(bytes, NTRU_DEGREE, KR_LOG_Q, store_and_add, &u);
    memset(out->c + WRITTEN, 0, (KR_PADDED - WRITTEN) * sizeof out->c[0]);
#if KR_NEON
    return vaddvq_u16(u.sums);
#else
    uint16_t lanes[KR_LANES16], sum = 0;
    kr_store_u16(lanes, u.sums);
    for (size_t i = 0; i < KR_LANES16; i++)
        sum += lanes[i];
    return sum;
#endif
}

void ntru_pack(uint8_t bytes[restrict NTRU_POLY_BYTES], const struct ntru_poly *restrict a)
{
    kr_pack(bytes, a->c, NTRU_DEGREE, KR_LOG_Q);
}

void ntru_unpack_reduced(struct ntru_poly *restrict out,
                         const uint8_t bytes[restrict NTRU_POLY_BYTES])
{
    unpack(out, bytes);
}

void ntru_unpack_sum_zero(struct ntru_poly *restrict out,
                          const uint8_t bytes[restrict NTRU_POLY_BYTES])
{
    out->c[KR_N - 1] = (int16_t)-unpack(out, bytes);
}
