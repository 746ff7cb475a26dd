/* Algorithms 9 and 10 of FIPS 203. The private order is the standard's. */
#include "polymul/kyber_domain/transform.h"

#include <string.h>

#include "polymul/kyber_domain/ref/field.h"
#include "polymul/kyber_domain/ref/twiddles.h"

static void scale(int16_t *f)
{
    for (unsigned i = 0; i < KR_N; i++)
        f[i] = kyber_reduce(f[i] * kyber_one_over_128);
}

/* Each of seven layers adds less than q/2, so nothing exceeds 2^12 + 3.5q. */
void kyber_forward(int16_t *out, const int16_t *in)
{
    memmove(out, in, KR_N * sizeof *out);
    const int16_t *zeta = kyber_zetas + 1;
    for (size_t length = KR_N / 2; length >= 2; length >>= 1) {
        for (size_t start = 0; start < KR_N; start += 2 * length) {
            const int16_t z = *zeta++;
            for (size_t j = start; j < start + length; j++) {
                const int16_t t = kyber_reduce(z * out[j + length]);
                out[j + length] = (int16_t)(out[j] - t);
                out[j] = (int16_t)(out[j] + t);
            }
        }
    }
}

void kyber_forward_noise(int16_t *out, const int16_t *in)
{
    kyber_forward(out, in);
}

void kyber_forward_noise_scaled(int16_t *out, const int16_t *in)
{
    kyber_forward(out, in);
    scale(out);
}

/* Every layer reduces every coefficient. */
void kyber_inverse_unscaled(int16_t *out, const int16_t *in)
{
    memmove(out, in, KR_N * sizeof *out);
    const int16_t *zeta = kyber_zetas + KR_COUNT(kyber_zetas);
    for (size_t length = 2; length <= KR_N / 2; length <<= 1) {
        for (size_t start = 0; start < KR_N; start += 2 * length) {
            const int16_t z = *--zeta;
            for (size_t j = start; j < start + length; j++) {
                const int16_t t = out[j];
                out[j] = kyber_reduce(t + out[j + length]);
                out[j + length] = kyber_reduce(z * (out[j + length] - t));
            }
        }
    }
}

void kyber_inverse(int16_t *out, const int16_t *in)
{
    kyber_inverse_unscaled(out, in);
    scale(out);
}

void kyber_inverse_standard(int16_t *out, const int16_t *in)
{
    kyber_inverse(out, in);
}

void kyber_to_standard(int16_t *out, const int16_t *in)
{
    for (unsigned i = 0; i < KR_N; i++)
        out[i] = kyber_reduce(in[i]);
}
