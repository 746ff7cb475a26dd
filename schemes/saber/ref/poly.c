/* The kernels of poly.h in portable C. */
#include "schemes/saber/poly.h"
#include "common/ct.h"
#include "common/pack/pack.h"

void saber_sample(int16_t *s, const uint8_t noise[SABER_NOISE_BYTES])
{
    kr_unpack(s, noise, KR_N, SABER_MU);
    for (size_t i = 0; i < KR_N; i++) {
        int sum = 0;
        for (int bit = 0; bit < SABER_MU / 2; bit++)
            sum += ((s[i] >> bit) & 1) - ((s[i] >> (SABER_MU / 2 + bit)) & 1);
        s[i] = (int16_t)sum;
    }
}

void saber_pack_secret(uint8_t out[SABER_Q_BYTES], const int16_t *s)
{
    kr_pack(out, s, KR_N, KR_LOG_Q);
}

/* max(x, 0), without a branch. */
static int32_t positive_part(int32_t x)
{
    return x & ~(int32_t)kr_opaque((uint32_t)(x >> 31));
}

void saber_unpack_secret(int16_t *s, const uint8_t in[SABER_Q_BYTES])
{
    kr_unpack(s, in, KR_N, KR_LOG_Q);
    for (size_t i = 0; i < KR_N; i++) {
        const int32_t centred = (s[i] ^ (KR_Q / 2)) - KR_Q / 2;
        s[i] = (int16_t)(centred - positive_part(centred - SABER_MAX_SECRET) +
                         positive_part(-centred - SABER_MAX_SECRET));
    }
}

void saber_unpack_q(int16_t *a, const uint8_t in[SABER_Q_BYTES])
{
    kr_unpack(a, in, KR_N, KR_LOG_Q);
}

void saber_unpack_p(int16_t *b, const uint8_t in[SABER_P_BYTES])
{
    kr_unpack(b, in, KR_N, SABER_LOG_P);
}

void saber_round_pack(uint8_t out[SABER_P_BYTES], const int16_t *a)
{
    int16_t b[KR_N];
    for (size_t i = 0; i < KR_N; i++)
        b[i] = (int16_t)((a[i] + SABER_H1) >> (KR_LOG_Q - SABER_LOG_P));
    kr_pack(out, b, KR_N, SABER_LOG_P);
}

void saber_hide_message(uint8_t c[SABER_T_BYTES], const int16_t *v,
                        const uint8_t m[SABER_SEED_BYTES])
{
    int16_t w[KR_N];
    kr_unpack(w, m, KR_N, 1);
    for (size_t i = 0; i < KR_N; i++)
        w[i] = (int16_t)((v[i] + SABER_H1 - (w[i] << (SABER_LOG_P - 1))) >>
                         (SABER_LOG_P - SABER_LOG_T));
    kr_pack(c, w, KR_N, SABER_LOG_T);
}

void saber_recover_message(uint8_t m[SABER_SEED_BYTES], const int16_t *v,
                           const uint8_t c[SABER_T_BYTES])
{
    int16_t w[KR_N];
    kr_unpack(w, c, KR_N, SABER_LOG_T);
    for (size_t i = 0; i < KR_N; i++)
        w[i] = (int16_t)((v[i] + SABER_H2 - (w[i] << (SABER_LOG_P - SABER_LOG_T))) >>
                         (SABER_LOG_P - 1));
    kr_pack(m, w, KR_N, 1);
}
