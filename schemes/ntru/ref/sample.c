/* The samplers Iid, IidPlus and FixedType. */
#include "common/ct.h"
#include "schemes/ntru/ref/arithmetic.h"
#include "schemes/ternary/sort.h"

void ntru_sample_iid(struct ntru_ternary *out, const uint8_t bytes[NTRU_IID_BYTES])
{
    memset(out, 0, sizeof *out);
    for (size_t i = 0; i < NTRU_DEGREE; i++)
        out->c[i] = centre_mod_3(bytes[i]);
}

#if NTRU_HRSS

void ntru_correlate(struct ntru_ternary *a)
{
    int correlation = 0;
    for (size_t i = 0; i < NTRU_DEGREE; i++)
        correlation += a->c[i] * a->c[i + 1];

    const int sign = 1 - 2 * (int)kr_opaque((uint32_t)correlation >> 31);
    for (size_t i = 0; i < NTRU_DEGREE; i += 2)
        a->c[i] = (int8_t)(sign * a->c[i]);
}

#else

void ntru_sample_fixed_type(struct ntru_ternary *out, const uint8_t bytes[NTRU_FIXED_TYPE_BYTES])
{
    int32_t words[KR_SORT_WORDS];
    uint64_t pending = 0;
    unsigned bits = 0;

    for (size_t i = 0; i < NTRU_DEGREE; i++) {
        for (; bits < NTRU_SORT_KEY_BITS; bits += 8)
            pending |= (uint64_t)*bytes++ << bits;
        const uint32_t digit = i < NTRU_HALF_WEIGHT ? 1 : i < 2 * NTRU_HALF_WEIGHT ? 2 : 0;
        words[i] = (int32_t)((uint32_t)pending << 2 | digit);
        pending >>= NTRU_SORT_KEY_BITS;
        bits -= NTRU_SORT_KEY_BITS;
    }
    kr_sort(words);

    memset(out, 0, sizeof *out);
    for (size_t i = 0; i < NTRU_DEGREE; i++)
        out->c[i] = centre_mod_3(words[i] & 3);
}

uint32_t ntru_not_fixed_type(const struct ntru_ternary *a)
{
    int sum = 0, weight = 0;
    for (size_t i = 0; i < NTRU_DEGREE; i++) {
        sum += a->c[i];
        weight += a->c[i] & 1;
    }
    return kr_mask_nonzero((uint32_t)(sum | (weight - 2 * NTRU_HALF_WEIGHT)));
}

#endif
