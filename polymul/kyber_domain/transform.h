/* The FIPS 203 NTT, which Kyber's key format needs whatever the multiplier.
 *
 * Transforms keep NTT values in the back end's private order. All arguments are polynomials aligned
 * to 16 bytes, and `out` may be `in`. Everything runs in constant time. */
#ifndef KR_KYBER_TRANSFORM_H
#define KR_KYBER_TRANSFORM_H

#include "polymul/ring.h"

/* The largest |coefficient| of a lazily reduced result. It leaves room in 16 bits to add noise
 * and a message, and lets a dot product with 12-bit values stay below 2^30. */
#define KYBER_LAZY_BOUND 24000
/* The largest |coefficient| that an inverse transform takes: sixteen of them fit 16 bits. On x86
 * and Wasm, whose base multiplication reduces less, eight do. */
#define KYBER_TIGHT_BOUND (KR_X86 || KR_WASM ? 4095 : 2047)

#define kyber_forward KR_RING_NAME(forward)
#define kyber_forward_noise KR_RING_NAME(forward_noise)
#define kyber_forward_noise_scaled KR_RING_NAME(forward_noise_scaled)
#define kyber_inverse KR_RING_NAME(inverse)
#define kyber_inverse_unscaled KR_RING_NAME(inverse_unscaled)
#define kyber_inverse_standard KR_RING_NAME(inverse_standard)
#define kyber_to_standard KR_RING_NAME(to_standard)

/* NTT(in). In: |in[i]| < 2^12. Out: within KYBER_LAZY_BOUND. */
void kyber_forward(int16_t *out, const int16_t *in);
/* NTT(in). In: |in[i]| <= KR_MAX_SMALL. Out: within KYBER_LAZY_BOUND. */
void kyber_forward_noise(int16_t *out, const int16_t *in);
/* NTT(in) / 128, with the same bounds. Its products suit kyber_inverse_unscaled. */
void kyber_forward_noise_scaled(int16_t *out, const int16_t *in);

/* InvNTT(in). In: within KYBER_TIGHT_BOUND. Out: |out[i]| < q. */
void kyber_inverse(int16_t *out, const int16_t *in);
/* 128 InvNTT(in). In: within KYBER_TIGHT_BOUND. Out: within KYBER_LAZY_BOUND. */
void kyber_inverse_unscaled(int16_t *out, const int16_t *in);
/* InvNTT(in). In: in [0, 2^12), in the standard's order. Out: |out[i]| < q. */
void kyber_inverse_standard(int16_t *out, const int16_t *in);

/* Reduces, and changes to the standard's order.
 * In: within KYBER_LAZY_BOUND. Out: within KYBER_TIGHT_BOUND. */
void kyber_to_standard(int16_t *out, const int16_t *in);

/* a += b, in any one order. The sums must fit 16 bits. */
static inline void kyber_add(int16_t *restrict a, const int16_t *restrict b)
{
    for (unsigned i = 0; i < KR_N; i++)
        a[i] = (int16_t)(a[i] + b[i]);
}

#endif
