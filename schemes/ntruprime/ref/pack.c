/* The three encodings: Small, Full and Rounded. */
#include "schemes/ntruprime/levels.h"
#include "schemes/ntruprime/ref/arithmetic.h"

void prime_pack_small(uint8_t out[PRIME_SMALL_BYTES], const struct prime_small *a)
{
    memset(out, 0, PRIME_SMALL_BYTES);
    for (size_t i = 0; i < KR_N; i++)
        out[i >> 2] |= (uint8_t)((a->c[i] + 1) << 2 * (i & 3));
}

void prime_unpack_small(struct prime_small *out, const uint8_t bytes[PRIME_SMALL_BYTES])
{
    for (size_t i = 0; i < KR_N; i++) {
        const int digit = bytes[i >> 2] >> 2 * (i & 3) & 3;
        out->c[i] = (int8_t)(digit - 1 - 2 * (digit & digit >> 1));
    }
    ZERO_FROM(out->c, KR_N);
}

/* Destroys the digits. */
static void encode(uint8_t *out, uint16_t digits[KR_N], const struct level *levels)
{
    for (size_t i = 0; i < LEVELS; i++)
        merge_digits(out, digits, digits, &levels[i], 0);
    write_root(out, &levels[LEVELS], digits[0]);
}

static void decode(uint16_t digits[KR_N], const uint8_t *in, const struct level *levels)
{
    uint16_t next[KR_N];
    digits[0] = read_root(in, &levels[LEVELS]);
    for (size_t i = LEVELS; i > 0; i--) {
        memcpy(next, digits, levels[i].count * sizeof *next);
        split_digits(digits, next, in, &levels[i - 1], 0);
    }
}

void prime_pack_full(uint8_t out[PRIME_FULL_BYTES], const struct prime_poly *a)
{
    uint16_t digits[KR_N];
    for (size_t i = 0; i < KR_N; i++)
        digits[i] = (uint16_t)(centre_mod_q(a->c[i]) + PRIME_HALF_Q);
    encode(out, digits, full_levels);
}

void prime_unpack_full(struct prime_poly *out, const uint8_t bytes[PRIME_FULL_BYTES])
{
    decode((uint16_t *)out->c, bytes, full_levels);
    for (size_t i = 0; i < KR_N; i++)
        out->c[i] = (int16_t)(out->c[i] - PRIME_HALF_Q);
    ZERO_FROM(out->c, KR_N);
}

/* (q - 1)/2 is a multiple of 3, so the rounding may follow its addition. */
void prime_pack_rounded(uint8_t out[PRIME_ROUNDED_BYTES], const struct prime_poly *a)
{
    uint16_t digits[KR_N];
    for (size_t i = 0; i < KR_N; i++)
        digits[i] = third((uint16_t)(centre_mod_q(a->c[i]) + PRIME_HALF_Q + 1));
    encode(out, digits, rounded_levels);
}

void prime_unpack_rounded(struct prime_poly *out, const uint8_t bytes[PRIME_ROUNDED_BYTES])
{
    decode((uint16_t *)out->c, bytes, rounded_levels);
    for (size_t i = 0; i < KR_N; i++)
        out->c[i] = (int16_t)(3 * out->c[i] - PRIME_HALF_Q);
    ZERO_FROM(out->c, KR_N);
}
