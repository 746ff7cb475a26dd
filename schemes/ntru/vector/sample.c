/* The samplers Iid and IidPlus, and the test for FixedType's weights. */
#include "common/ct.h"
#include "schemes/ntru/poly.h"
#include "schemes/ternary/vector/arithmetic.h"

/* Residue 0 lands in 0..85, residue 2 in 86..170 and residue 1 above. */
KR_INLINE void sample_vector(int8_t *out, const uint8_t *bytes)
{
    const kr_u8v y = KR_MULTIPLY_BYTES(kr_load_u8(bytes), INVERSE_OF_3);
    const kr_s8v is_one = (kr_s8v)(y >= INVERSE_OF_3);
    kr_store_s8(out, (kr_s8v)(y > UINT8_MAX / 3) - is_one - is_one);
}

void ntru_sample_iid(struct ntru_ternary *restrict out,
                     const uint8_t bytes[restrict NTRU_IID_BYTES])
{
    const size_t last = NTRU_DEGREE - KR_LANES8;
#pragma GCC unroll 4
    for (size_t i = 0; i < last; i += KR_LANES8)
        sample_vector(&out->c[i], &bytes[i]);
    sample_vector(&out->c[last], &bytes[last]);
    ZERO_FROM(out->c, NTRU_DEGREE);
}

/* A lane that sums one ternary value from each vector cannot overflow. */
_Static_assert(KR_PADDED / KR_LANES8 <= INT8_MAX, "byte sums overflow");

#if NTRU_HRSS

void ntru_correlate(struct ntru_ternary *a)
{
    kr_s8v sums = kr_splat_s8(0), previous = sums;
    FOR_EACH_VECTOR (i, KR_LANES8) {
        const kr_s8v current = kr_load_s8(&a->c[i]);
        sums += KR_MULTIPLY_BYTES(current, kr_shift_in_s8(previous, current));
        previous = current;
    }

    /* Given a comparison, Clang would load a constant under the secret sign as AVX-512's mask. */
    const uint32_t negative = kr_mask_nonzero((uint16_t)kr_sum_lanes(sums) >> 15);
    const kr_s8v negate = (kr_s8v)kr_splat_s16((int16_t)(negative & 0xff));
    FOR_EACH_VECTOR (i, KR_LANES8)
        kr_store_s8(&a->c[i], (kr_load_s8(&a->c[i]) ^ negate) - negate);
}

#else

uint32_t ntru_not_fixed_type(const struct ntru_ternary *a)
{
    kr_s8v sums = kr_splat_s8(0), weights = sums;
    FOR_EACH_VECTOR (i, KR_LANES8) {
        const kr_s8v x = kr_load_s8(&a->c[i]);
        sums += x;
        weights += x & 1;
    }
    const int excess = kr_sum_lanes(weights) - 2 * NTRU_HALF_WEIGHT;
    return kr_mask_nonzero((uint32_t)(kr_sum_lanes(sums) | excess));
}

#endif
