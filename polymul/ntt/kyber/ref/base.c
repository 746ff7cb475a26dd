/* Algorithms 11 and 12 of FIPS 203, summed over a row. */
#include "polymul/ntt/kyber/base.h"
#include "polymul/kyber_domain/ref/field.h"
#include "polymul/kyber_domain/ref/twiddles.h"

void kyber_base_cache(struct kyber_cache *cache, const int16_t *b)
{
    for (size_t i = 0; i < KR_N / 2; i++) {
        int16_t *entry = cache->values + 3 * i;
        entry[0] = b[2 * i];
        entry[1] = b[2 * i + 1];
        entry[2] = kyber_reduce(kyber_gammas[i] * b[2 * i + 1]);
    }
}

void kyber_base_dot(int16_t *out, const int16_t *a, const struct kyber_cache *b, unsigned terms)
{
    for (size_t i = 0; i < KR_N / 2; i++) {
        int32_t even = 0, odd = 0;
        for (size_t j = 0; j < terms; j++) {
            const int16_t *pair = a + j * KR_N + 2 * i, *entry = b[j].values + 3 * i;
            even += pair[0] * entry[0] + pair[1] * entry[2];
            odd += pair[0] * entry[1] + pair[1] * entry[0];
        }
        out[2 * i] = kyber_reduce(even);
        out[2 * i + 1] = kyber_reduce(odd);
    }
}
