/* What the forward transforms of noise share. A back end's forward.c includes this after its
 * twiddles, and defines forward_noise. */
#ifndef KR_KYBER_DOMAIN_VECTOR_NOISE_H
#define KR_KYBER_DOMAIN_VECTOR_NOISE_H

#include "polymul/kyber_domain/vector/barrett.h"

/* Layers 0 and 1 on four vectors that lie `stride` apart, as one step of plain products, times any
 * scale that the weights include.
 * In: |x[i]| <= 3. Out: at most 3q; twiddles.py checks that no output's weights exceed q. */
KR_INLINE void noise_layers(kr_s16v *x, ptrdiff_t stride, const kr_s16v weights[6])
{
    const kr_s16v a = x[0] * weights[0], b = x[stride];
    const kr_s16v c = x[2 * stride] * weights[1], d = x[3 * stride];
    const kr_s16v upper = kr_mla_s16(b * weights[2], d, weights[3]);
    const kr_s16v lower = kr_mla_s16(b * weights[4], d, weights[5]);
    const kr_s16v sum = a + c, difference = a - c;
    x[0] = sum + upper;
    x[stride] = sum - upper;
    x[2 * stride] = difference + lower;
    x[3 * stride] = difference - lower;
}

/* The other five layers take 3q to below 22100. */
KR_NOINLINE static void forward_noise(int16_t *out, const int16_t *in, const kr_s16v weights[6]);

void kyber_forward_noise(int16_t *out, const int16_t *in)
{
    forward_noise(out, in, kyber_noise_weights);
}

void kyber_forward_noise_scaled(int16_t *out, const int16_t *in)
{
    forward_noise(out, in, kyber_scaled_noise_weights);
}

#endif
