/* The centred binomial distribution. A lane takes two coefficients' fields, each of eta positive
 * bits and then eta negative ones, and counts all four groups at once. */
#include "common/pack/pack.h"
#include "schemes/kyber/poly.h"

struct target {
    int16_t *out;
    int eta;
};

static inline void store_pairs(void *context, size_t index, kr_s16v fields)
{
    const struct target *target = context;
    const int eta = target->eta;
    const uint16_t group = (uint16_t)((1 << eta) - 1), each_field = (uint16_t)(1 << 2 * eta | 1);
    const uint16_t each_group = (uint16_t)(each_field << eta | each_field);

    /* With its negative bits flipped, a field has eta more ones than its value. */
    const kr_u16v flipped = (kr_u16v)fields ^ (uint16_t)(each_field * group << eta);
    kr_u16v ones = flipped & each_group;
    KR_UNROLL
    for (int bit = 1; bit < eta; bit++)
        ones += flipped >> bit & each_group;
    ones = (ones & (uint16_t)(each_field * group)) + (ones >> eta & (uint16_t)(each_field * group));

    const kr_u16v even = (ones & (uint16_t)((1 << 2 * eta) - 1)) - (uint16_t)eta;
    const kr_u16v odd = (ones >> 2 * eta) - (uint16_t)eta;
    kr_store_u16(target->out + 2 * index, kr_zip_low_u16(even, odd));
    kr_store_u16(target->out + 2 * index + KR_LANES16, kr_zip_high_u16(even, odd));
}

void kyber_sample_noise(int16_t *restrict out, const uint8_t *restrict stream, unsigned eta)
{
    if (eta == 2)
        kr_unpack_into(stream, KR_N / 2, 4 * 2, store_pairs, &(struct target){out, 2});
    else
        kr_unpack_into(stream, KR_N / 2, 4 * 3, store_pairs, &(struct target){out, 3});
}
