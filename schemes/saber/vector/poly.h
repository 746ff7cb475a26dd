/* The kernels of poly.h that every vector back end shares. Its one source includes this. */
#ifndef KR_SABER_VECTOR_POLY_H
#define KR_SABER_VECTOR_POLY_H

#include "common/pack/pack.h"
#include "schemes/saber/poly.h"
#if KR_NEON
#include "common/pack/neon/binomial.h"
#endif

/* The back end defines these two. In: below 2^mu. */
KR_INLINE kr_s16v count_ones(kr_s16v fields);
/* From q to p. Adding h1 before the shift is rounding. */
static inline kr_s16v load_rounded(const void *a, size_t i);

static inline void store(void *out, size_t i, kr_s16v values)
{
    kr_store_s16((int16_t *)out + i, values);
}

/* With the second half of its bits inverted, a field has mu/2 more ones than its coefficient. */
static inline void store_binomial(void *out, size_t i, kr_s16v fields)
{
    const int16_t second_half = (1 << SABER_MU) - (1 << SABER_MAX_SECRET);
    store(out, i, count_ones(kr_low_bits(fields, SABER_MU) ^ second_half) - SABER_MAX_SECRET);
}

void saber_sample(int16_t *s, const uint8_t noise[SABER_NOISE_BYTES])
{
#if KR_NEON && SABER_MU == 6
    kr_binomial_3(s, noise, KR_N);
#elif KR_NEON && SABER_MU == 8
    kr_binomial_4(s, noise, KR_N);
#else
    kr_unpack_into(noise, KR_N, SABER_MU, store_binomial, s);
#endif
}

void saber_pack_secret(uint8_t out[SABER_Q_BYTES], const int16_t *s)
{
    kr_pack(out, s, KR_N, KR_LOG_Q);
}

static inline void store_clamped(void *out, size_t i, kr_s16v values)
{
    const kr_s16v limit = kr_splat_s16(SABER_MAX_SECRET);
    const kr_s16v centred = (kr_s16v)((kr_u16v)values << (16 - KR_LOG_Q)) >> (16 - KR_LOG_Q);
    store(out, i, kr_max_s16(kr_min_s16(centred, limit), -limit));
}

void saber_unpack_secret(int16_t *s, const uint8_t in[SABER_Q_BYTES])
{
    kr_unpack_into(in, KR_N, KR_LOG_Q, store_clamped, s);
}

void saber_unpack_q(int16_t *a, const uint8_t in[SABER_Q_BYTES])
{
    kr_unpack_into(in, KR_N, KR_LOG_Q, store, a);
}

void saber_unpack_p(int16_t *b, const uint8_t in[SABER_P_BYTES])
{
    kr_unpack_into(in, KR_N, SABER_LOG_P, store, b);
}

void saber_round_pack(uint8_t out[SABER_P_BYTES], const int16_t *a)
{
    kr_pack_from(out, KR_N, SABER_LOG_P, load_rounded, a);
}

#endif
