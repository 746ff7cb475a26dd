/* The centred binomial distribution on NEON, for Kyber and Saber. Constant time.
 *
 * A coefficient is the ones among eta bits, less those among the next eta. With the second half of
 * its bits flipped, a field has eta more ones than that. So fields need only be masked and counted,
 * and never shifted. Each function takes 2 eta bits for each of `count` coefficients. */
#ifndef KR_PACK_NEON_BINOMIAL_H
#define KR_PACK_NEON_BINOMIAL_H

#include "common/vector/vector.h"

/* Stores the 16 coefficients with these counts. */
KR_INLINE void kr_store_counts(int16_t *out, kr_u8v counts, uint8_t eta)
{
    const kr_u8v bias = kr_splat_u8(eta);
    kr_store_u16(out, vsubl_u8(vget_low_u8(counts), vget_low_u8(bias)));
    kr_store_u16(out + KR_LANES16, vsubl_high_u8(counts, bias));
}

/* The same for 32 coefficients, from the counts of the even and of the odd ones. */
KR_INLINE void kr_store_zipped_counts(int16_t *out, kr_u8v even, kr_u8v odd, uint8_t eta)
{
    kr_store_counts(out, vzip1q_u8(even, odd), eta);
    kr_store_counts(out + KR_LANES8, vzip2q_u8(even, odd), eta);
}

KR_INLINE void kr_binomial_2(int16_t *restrict out, const uint8_t *restrict stream, size_t count)
{
    KR_UNROLL
    for (size_t i = 0; i < count; i += 2 * KR_LANES8, stream += KR_VECTOR_BYTES) {
        const kr_u8v x = kr_load_u8(stream) ^ 0xcc;
        kr_store_zipped_counts(out + i, vcntq_u8(x & 0x0f), vcntq_u8(x & 0xf0), 2);
    }
}

/* Three bytes hold four fields, whose negative bits are those of 0xe38e38. */
KR_INLINE void kr_binomial_3(int16_t *restrict out, const uint8_t *restrict stream, size_t count)
{
    KR_UNROLL
    for (size_t i = 0; i < count; i += 4 * KR_LANES8, stream += 3 * KR_VECTOR_BYTES) {
        const uint8x16x3_t bytes = vld3q_u8(stream);
        const kr_u8v x = bytes.val[0] ^ 0x38, y = bytes.val[1] ^ 0x8e, z = bytes.val[2] ^ 0xe3;
        const uint8x16x2_t even = vzipq_u8(vcntq_u8(x & 0x3f), vcntq_u8((y & 0xf0) | (z & 0x03)));
        const uint8x16x2_t odd = vzipq_u8(vcntq_u8((x & 0xc0) | (y & 0x0f)), vcntq_u8(z & 0xfc));
        kr_store_zipped_counts(out + i, even.val[0], odd.val[0], 3);
        kr_store_zipped_counts(out + i + 2 * KR_LANES8, even.val[1], odd.val[1], 3);
    }
}

KR_INLINE void kr_binomial_4(int16_t *restrict out, const uint8_t *restrict stream, size_t count)
{
    KR_UNROLL
    for (size_t i = 0; i < count; i += KR_LANES8)
        kr_store_counts(out + i, vcntq_u8(kr_load_u8(stream + i) ^ 0xf0), 4);
}

#endif
