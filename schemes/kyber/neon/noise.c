/* The centred binomial distribution.
 *
 * With its negative bits flipped, a coefficient's field has eta more ones than its value. So
 * fields need only be masked and counted, and never shifted. */
#include "common/vector.h"
#include "schemes/kyber/poly.h"

/* Stores the 32 coefficients with these counts. */
KR_INLINE void store_counts(int16_t *out, uint8x16x2_t counts, unsigned eta)
{
    const kr_u8v bias = kr_splat_u8((uint8_t)eta);
    KR_UNROLL
    for (size_t i = 0; i < 2; i++, out += KR_LANES8) {
        kr_store_u16(out, vsubl_u8(vget_low_u8(counts.val[i]), vget_low_u8(bias)));
        kr_store_u16(out + KR_LANES16, vsubl_high_u8(counts.val[i], bias));
    }
}

KR_INLINE void sample_eta_2(int16_t *restrict out, const uint8_t *restrict stream)
{
    KR_UNROLL
    for (size_t i = 0; i < KR_N; i += 2 * KR_LANES8, stream += KR_VECTOR_BYTES) {
        const kr_u8v x = kr_load_u8(stream) ^ 0xcc;
        store_counts(out + i, vzipq_u8(vcntq_u8(x & 0x0f), vcntq_u8(x & 0xf0)), 2);
    }
}

/* Three bytes hold four fields, whose negative bits are those of 0xe38e38. */
KR_INLINE void sample_eta_3(int16_t *restrict out, const uint8_t *restrict stream)
{
    KR_UNROLL
    for (size_t i = 0; i < KR_N; i += 4 * KR_LANES8, stream += 3 * KR_VECTOR_BYTES) {
        const uint8x16x3_t bytes = vld3q_u8(stream);
        const kr_u8v x = bytes.val[0] ^ 0x38, y = bytes.val[1] ^ 0x8e, z = bytes.val[2] ^ 0xe3;
        const uint8x16x2_t even = vzipq_u8(vcntq_u8(x & 0x3f), vcntq_u8((y & 0xf0) | (z & 0x03)));
        const uint8x16x2_t odd = vzipq_u8(vcntq_u8((x & 0xc0) | (y & 0x0f)), vcntq_u8(z & 0xfc));
        store_counts(out + i, vzipq_u8(even.val[0], odd.val[0]), 3);
        store_counts(out + i + 2 * KR_LANES8, vzipq_u8(even.val[1], odd.val[1]), 3);
    }
}

void kyber_sample_noise(int16_t *out, const uint8_t *stream, unsigned eta)
{
    if (eta == 2)
        sample_eta_2(out, stream);
    else
        sample_eta_3(out, stream);
}
