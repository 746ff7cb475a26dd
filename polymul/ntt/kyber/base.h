/* Base multiplication: products of residues modulo x^2 - gamma, in constant time. The cache
 * is the asymmetric multiplication of Becker et al., "Neon NTT" (ePrint 2021/986). */
#ifndef KR_NTT_KYBER_BASE_H
#define KR_NTT_KYBER_BASE_H

#include "polymul/kyber_domain/transform.h"

/* The reused operand: each pair (b0, b1) of its NTT values, and gamma * b1. x86 and Wasm hold b0
 * twice. */
struct kyber_cache {
    KR_ALIGNED int16_t values[(KR_X86 || KR_WASM ? 4 : 3) * KR_N / 2];
};

#define kyber_base_cache KR_RING_NAME(base_cache)
#define kyber_base_dot KR_RING_NAME(base_dot)

/* In: NTT values in the private order, within KYBER_LAZY_BOUND. */
void kyber_base_cache(struct kyber_cache *cache, const int16_t *b);

/* out = a[0]∘b[0] + ... over 1 <= terms <= 4 consecutive operands.
 * In: `a` in the standard's order, with |a[i]| < 2^12.
 * Out: in the private order, within KYBER_TIGHT_BOUND.
 * A sum has at most eight products, so it stays below 8 * 2^12 * KYBER_LAZY_BOUND < 2^30, and is
 * reduced once. */
void kyber_base_dot(int16_t *out, const int16_t *a, const struct kyber_cache *b, unsigned terms);

#endif
