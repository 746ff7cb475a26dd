/* Base multiplication by vpmaddwd, which takes the matrix's pairs (a0, a1) just as they lie.
 *
 * For each vector of pairs, the cache holds one of (b0, gamma * b1) and one of (b1, b0). Both are
 * times 2^16, which a Montgomery reduction of the sums takes out, and both are within 2884. */
#include "polymul/kyber_domain/x86/twiddles.h"
#include "polymul/ntt/kyber/base.h"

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

KR_INLINE kr_xv add_products(kr_xv sum, kr_xv a, kr_xv b)
{
#if KR_X86 == 512
    return _mm512_dpwssd_epi32(sum, a, b);
#else
    return _mm256_add_epi32(sum, _mm256_madd_epi16(a, b));
#endif
}

/* The even 16-bit lanes of one vector and the odd ones of another. */
KR_INLINE kr_s16v alternate(kr_xv even, kr_xv odd)
{
#if KR_X86 == 512
    return (kr_s16v)_mm512_mask_blend_epi16(0xaaaaaaaa, even, odd);
#else
    return (kr_s16v)_mm256_blend_epi16(even, odd, 0xaa);
#endif
}

/* Interleaves two vectors of sums, divided by 2^16 modulo q.
 * In: at most 8 * 2^12 * 2884 in magnitude. Out: at most 1442 + 1665. */
KR_INLINE kr_s16v reduce_sums(kr_xv even, kr_xv odd)
{
    const kr_s16v low = alternate(even, KR_X(slli_epi32)(odd, 16));
    const kr_s16v high = alternate(KR_X(srli_epi32)(even, 16), odd);
    return high - kr_mulhi_s16(kr_mul_s16(low, kyber_constant(Q_INVERSE)), kr_splat_s16(KR_Q));
}

KR_INLINE void dot(int16_t *restrict out, const int16_t *a, const struct kyber_cache *b,
                   unsigned terms)
{
#pragma GCC unroll 2
    for (size_t i = 0; i < KR_N; i += KR_LANES16) {
        kr_xv even = {0}, odd = {0};
        KR_UNROLL
        for (size_t j = 0; j < terms; j++) {
            const kr_xv pairs = (kr_xv)kr_load_s16(a + j * KR_N + i);
            const int16_t *entry = b[j].values + 2 * i;
            even = add_products(even, pairs, (kr_xv)kr_load_s16(entry));
            odd = add_products(odd, pairs, (kr_xv)kr_load_s16(entry + KR_LANES16));
        }
        kr_store_s16(out + i, reduce_sums(even, odd));
    }
}

void kyber_base_dot(int16_t *restrict out, const int16_t *a, const struct kyber_cache *b,
                    unsigned terms)
{
    if (terms == 1)
        dot(out, a, b, 1);
    else if (terms == 2)
        dot(out, a, b, 2);
    else if (terms == 3)
        dot(out, a, b, 3);
    else
        dot(out, a, b, 4);
}
