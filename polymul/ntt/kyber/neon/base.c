/* Base multiplication, eight pairs at a time. The cache holds a vector each of b0, b1 and
 * gamma * b1 for every eight pairs. */
#include "polymul/ntt/kyber/base.h"
#include "polymul/kyber_domain/neon/field.h"
#include "polymul/kyber_domain/neon_wasm/twiddles.h"

enum { BLOCKS = KYBER_VECTORS / 2, BLOCK = 2 * KR_LANES16, CACHED_BLOCK = 3 * KR_LANES16 };

void kyber_base_cache(struct kyber_cache *restrict cache, const int16_t *restrict b)
{
    KR_UNROLL
    for (size_t i = 0; i < BLOCKS; i++) {
        int16_t *entry = cache->values + i * CACHED_BLOCK;
        const kr_s16v b1 = kr_load_s16(b + i * BLOCK + KR_LANES16);
        kr_store_s16(entry, kr_load_s16(b + i * BLOCK));
        kr_store_s16(entry + KR_LANES16, b1);
        kr_store_s16(entry + 2 * KR_LANES16, kyber_multiply(b1, &kyber_gammas[i]));
    }
}

struct sums {
    struct kyber_wide even, odd;
};

KR_INLINE void add_product(struct kyber_wide *sum, kr_s16v a, kr_s16v b)
{
    sum->low = vmlal_s16(sum->low, vget_low_s16(a), vget_low_s16(b));
    sum->high = vmlal_high_s16(sum->high, a, b);
}

KR_INLINE struct kyber_wide product(kr_s16v a, kr_s16v b)
{
    return (struct kyber_wide){vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)};
}

KR_INLINE struct sums dot_block(const int16_t *a, const struct kyber_cache *b, size_t block,
                                unsigned terms)
{
    struct sums sums;
    KR_UNROLL
    for (size_t j = 0; j < terms; j++) {
        const int16_t *pairs = a + j * KR_N + block * BLOCK;
        const int16_t *entry = b[j].values + block * CACHED_BLOCK;
        const kr_s16v first = kr_load_s16(pairs), second = kr_load_s16(pairs + KR_LANES16);
        const kr_s16v a0 = vuzp1q_s16(first, second), a1 = vuzp2q_s16(first, second);
        const kr_s16v b0 = kr_load_s16(entry), b1 = kr_load_s16(entry + KR_LANES16);
        if (j == 0) {
            sums = (struct sums){product(a0, b0), product(a0, b1)};
        } else {
            add_product(&sums.even, a0, b0);
            add_product(&sums.odd, a0, b1);
        }
        add_product(&sums.even, a1, kr_load_s16(entry + 2 * KR_LANES16));
        add_product(&sums.odd, a1, b0);
    }
    return sums;
}

KR_INLINE void store_block(int16_t *out, struct sums sums)
{
    kr_store_s16(out, kyber_reduce_wide(sums.even));
    kr_store_s16(out + KR_LANES16, kyber_reduce_wide(sums.odd));
}

/* Each block's reduction overlaps the next block's products. */
KR_INLINE void dot(int16_t *restrict out, const int16_t *a, const struct kyber_cache *b,
                   unsigned terms)
{
    struct sums sums = dot_block(a, b, 0, terms);
    for (size_t i = 1; i < BLOCKS; i++) {
        store_block(out + (i - 1) * BLOCK, sums);
        sums = dot_block(a, b, i, terms);
    }
    store_block(out + KR_N - BLOCK, sums);
}

void kyber_base_dot(int16_t *restrict out, const int16_t *a, const struct kyber_cache *b,
                    unsigned terms)
{
    KR_CALL_WITH_CONSTANT(terms, 1, 2, 3, 4, dot, out, a, b);
}
