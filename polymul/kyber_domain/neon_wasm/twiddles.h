/* The constants of the NTT, which twiddles.py derives. */
#ifndef KR_KYBER_DOMAIN_NEON_WASM_TWIDDLES_H
#define KR_KYBER_DOMAIN_NEON_WASM_TWIDDLES_H

#include "polymul/kyber_domain/vector/barrett.h"

#define kyber_forward_twiddles KR_RING_NAME(forward_twiddles)
#define kyber_inverse_twiddles KR_RING_NAME(inverse_twiddles)
#define kyber_scaled_last_twiddles KR_RING_NAME(scaled_last_twiddles)
#define kyber_gammas KR_RING_NAME(gammas)
#define kyber_radix KR_RING_NAME(radix)
#define kyber_noise_weights KR_RING_NAME(noise_weights)
#define kyber_scaled_noise_weights KR_RING_NAME(scaled_noise_weights)

/* Layer by layer from index 1: a vector for each group of butterflies through the fifth layer, and
 * then for each of the 16 pairs of vectors in the sixth and in the seventh. */
extern const struct kyber_factor kyber_forward_twiddles[64], kyber_inverse_twiddles[64];

/* 1/128, and the inverse transform's last twiddle times that. */
extern const struct kyber_factor kyber_scaled_last_twiddles[2];

/* Each pair of NTT values is a residue modulo x^2 - gamma. */
#if KR_NEON
extern const struct kyber_factor kyber_gammas[KYBER_VECTORS / 2];
#else
/* (1, gamma) for each pair, times 2^16; and 2^16 alone. */
extern const struct kyber_factor kyber_gammas[KYBER_VECTORS], kyber_radix[1];
#endif

/* The weights of the first two layers as one step, and the same times 1/128. */
extern const kr_s16v kyber_noise_weights[6], kyber_scaled_noise_weights[6];

#endif
