/* Base multiplication on x86 and Wasm, whose sums of two products take the matrix's pairs (a0, a1)
 * just as they lie.
 *
 * For each vector of pairs, the cache holds one of (b0, gamma * b1) and one of (b1, b0). Both are
 * times 2^16, which a Montgomery reduction of the sums takes out, and both are within 2884. */
#include "polymul/ntt/kyber/base.h"

#if KR_WASM
#include "polymul/kyber_domain/neon_wasm/twiddles.h"
#else
#include "polymul/kyber_domain/x86/twiddles.h"
#endif

enum { Q_INVERSE = -3327 };

_Static_assert((uint16_t)(Q_INVERSE * KR_Q) == 1, "Q_INVERSE must be 1/q modulo 2^16");

void kyber_base_cache(struct kyber_cache *restrict cache, const int16_t *restrict b)
{
    for (size_t i = 0; i < KYBER_VECTORS; i++) {
        int16_t *entry = cache->values + 2 * i * KR_LANES16;
        const kr_s16v pairs = kr_load_s16(b + i * KR_LANES16);
        const kr_u32v scaled = (kr_u32v)kyber_multiply(pairs, kyber_radix);
        kr_store_s16(entry, kyber_multiply(pairs, &kyber_gammas[i]));
        kr_store_u32(entry + KR_LANES16, scaled << 16 | scaled >> 16);
    }
}

/* Interleaves two vectors of sums, divided by 2^16 modulo q.
 * In: at most 8 * 2^12 * 2884 in magnitude. Out: at most 1442 + 1665. */
KR_INLINE kr_s16v reduce_sums(kr_u32v even, kr_u32v odd)
{
#if KR_WASM
    const kr_s16v inverse = kyber_constant(Q_INVERSE), q = (kr_s16v)kr_splat_u32(KR_Q);
    even -= kr_multiply_pairs(kr_mul_s16((kr_s16v)even, inverse), q);
    odd -= kr_multiply_pairs(kr_mul_s16((kr_s16v)odd, inverse), q);
    return kr_weave(even >> 16, odd);
#else
    const kr_s16v low = kr_weave(even, odd << 16), high = kr_weave(even >> 16, odd);
    return high - kr_mulhi_s16(kr_mul_s16(low, kyber_constant(Q_INVERSE)), kr_splat_s16(KR_Q));
#endif
}

KR_INLINE void dot(int16_t *restrict out, const int16_t *a, const struct kyber_cache *b,
                   unsigned terms)
{
#pragma GCC unroll 2
    for (size_t i = 0; i < KR_N; i += KR_LANES16) {
        kr_u32v even = {0}, odd = {0};
        KR_UNROLL
        for (size_t j = 0; j < terms; j++) {
            const kr_s16v pairs = kr_load_s16(a + j * KR_N + i);
            const int16_t *entry = b[j].values + 2 * i;
            even = kr_add_pairs(even, pairs, kr_load_s16(entry));
            odd = kr_add_pairs(odd, pairs, kr_load_s16(entry + KR_LANES16));
        }
        kr_store_s16(out + i, reduce_sums(even, odd));
    }
}

void kyber_base_dot(int16_t *restrict out, const int16_t *a, const struct kyber_cache *b,
                    unsigned terms)
{
    KR_CALL_WITH_CONSTANT(terms, 1, 2, 3, 4, dot, out, a, b);
}
