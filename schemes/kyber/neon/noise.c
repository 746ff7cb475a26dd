/* Noise on NEON. */
#include "common/pack/neon/binomial.h"
#include "schemes/kyber/poly.h"

void kyber_sample_noise(int16_t *out, const uint8_t *stream, unsigned eta)
{
    if (eta == 2)
        kr_binomial_2(out, stream, KR_N);
    else
        kr_binomial_3(out, stream, KR_N);
}
