/* The three encodings: Small, Full and Rounded. A level's last vector overlaps the one before, and
 * levels.h takes the pairs that are too few or irregular. */
#include "schemes/ntruprime/levels.h"
#include "schemes/ntruprime/vector/arithmetic.h"
#include "schemes/ntruprime/vector/digits.h"

enum { PADDED_SMALL_BYTES = KR_PADDED / 4 };

_Static_assert(PADDED_SMALL_BYTES % KR_LANES16 == 0, "Small must fill whole vectors");

/* The low byte of each word gets the word's four digits. */
KR_INLINE kr_u32v gather_digits(const int8_t *coefficients)
{
    kr_u32v x = (kr_u32v)(kr_load_s8(coefficients) + 1);
    x += x >> 6;
    return x + (x >> 12);
}

void prime_pack_small(uint8_t out[PRIME_SMALL_BYTES], const struct prime_small *a)
{
    uint8_t bytes[PADDED_SMALL_BYTES];
    for (size_t i = 0; i < sizeof bytes; i += KR_LANES16) {
        const int8_t *c = &a->c[4 * i];
        kr_store_narrow(&bytes[i], kr_low_words(gather_digits(c), gather_digits(c + KR_LANES8)));
    }
    memcpy(out, bytes, PRIME_SMALL_BYTES);
    out[PRIME_SMALL_BYTES - 1] &= 0xff >> 2 * (4 * PRIME_SMALL_BYTES - KR_N);
}

void prime_unpack_small(struct prime_small *out, const uint8_t bytes[PRIME_SMALL_BYTES])
{
    for (size_t next = 0; next < PRIME_SMALL_BYTES; next += KR_LANES16) {
        const size_t last = PRIME_SMALL_BYTES - KR_LANES16, i = next < last ? next : last;
        const kr_u16v x = kr_load_wide(&bytes[i]);
        const kr_u16v low = (x & 15) * 0x41, high = (x >> 4) * 0x41; /* a digit in each byte */
        kr_store_pairs(&out->c[4 * i], (kr_u16v)coefficients_of((kr_u8v)low),
                       (kr_u16v)coefficients_of((kr_u8v)high));
    }
    ZERO_FROM(out->c, KR_N);
}

/* The pairs of a level that vectors take: all with the usual radices, if those fill one. */
KR_INLINE size_t pairs_in_vectors(const struct level *level)
{
    const size_t pairs = (level->count - (level->last_radix != level->radix)) >> 1;
    return pairs < KR_LANES16 ? 0 : pairs;
}

KR_INLINE kr_u32v merge_pairs(const uint16_t *digits, uint16_t radix)
{
    const kr_u32v x = (kr_u32v)kr_load_u16(digits);
#if KR_NEON
    return x + (x >> 16) * (radix - 0x10000U);
#else
    return kr_multiply_pairs((kr_s16v)x, (kr_s16v)kr_splat_u32((uint32_t)radix << 16 | 1));
#endif
}

KR_INLINE void merge_vectors(uint8_t *out, uint16_t *next, const uint16_t *digits, uint16_t radix,
                             size_t pairs, bool two_bytes)
{
    for (size_t start = 0; start < pairs; start += KR_LANES16) {
        const size_t i = start < pairs - KR_LANES16 ? start : pairs - KR_LANES16;
        const kr_u32v x = merge_pairs(&digits[2 * i], radix);
        const kr_u32v y = merge_pairs(&digits[2 * i + KR_LANES16], radix);
        if (two_bytes) {
            kr_store_u8(&out[2 * i], (kr_u8v)kr_low_words(x, y));
            kr_store_u16(&next[i], kr_low_words(x >> 16, y >> 16));
        } else {
            kr_store_narrow(&out[i], kr_low_words(x, y));
            kr_store_u16(&next[i], kr_low_words(x >> 8, y >> 8));
        }
    }
}

/* Destroys the digits. */
static void encode(uint8_t *out, uint16_t *digits, const struct level *levels)
{
    KR_ALIGNED uint16_t room[KR_PADDED / 2];
    uint16_t *const buffers[2] = {digits, room};

    for (size_t i = 0; i < LEVELS; i++) {
        const struct level *level = &levels[i];
        const size_t pairs = pairs_in_vectors(level);
        uint16_t *own = buffers[i & 1], *next = buffers[~i & 1];
        if (level->bytes == 2)
            merge_vectors(out + level->offset, next, own, level->radix, pairs, true);
        else
            merge_vectors(out + level->offset, next, own, level->radix, pairs, false);
        merge_digits(out, next, own, level, 2 * pairs);
    }
    write_root(out, &levels[LEVELS], buffers[LEVELS & 1][0]);
}

/* Divides low + 256^bytes * top by the radix, all in 16 bits.
 *
 * With top < 2^14 the first estimate is off by at most 3/4 for `top` and by about 1 for `low`, so a
 * remainder below 2^15 in size is exact in wrapping lanes. The second leaves it below the radix. */
KR_INLINE void split_vectors(uint16_t *digits, const uint16_t *next, const uint8_t *in,
                             struct level level, size_t pairs, bool two_bytes)
{
    const kr_s16v radix = kr_splat_s16((int16_t)level.radix);
    for (size_t start = 0; start < pairs; start += KR_LANES16) {
        const size_t i = start < pairs - KR_LANES16 ? start : pairs - KR_LANES16;
        const kr_u16v low = two_bytes ? (kr_u16v)kr_load_u8(&in[2 * i]) : kr_load_wide(&in[i]);
        const kr_s16v top = kr_load_s16(&next[i]);

        kr_s16v high = kr_mulhi_round_s16(top, kr_splat_s16(level.quotients.fraction));
        high = kr_mla_s16(high, top, kr_splat_s16(level.quotients.whole));
        if (two_bytes)
            high += kr_mulhi_round_s16((kr_s16v)(low >> 1), kr_splat_s16(level.quotients.of_2_16));
        kr_s16v rest =
            kr_mls_s16((kr_s16v)(two_bytes ? low : low | (kr_u16v)top << 8), high, radix);

        const kr_s16v more = kr_mulhi_round_s16(rest, kr_splat_s16(level.quotients.of_2_15));
        rest = kr_mls_s16(rest, more, radix);
        const kr_s16v borrow = rest >> 15;
        high += more + borrow;
        kr_store_pairs(&digits[2 * i], (kr_u16v)(rest + (radix & borrow)),
                       (kr_u16v)(high - (radix & (kr_s16v)(high >= radix))));
    }
}

static void decode(uint16_t *digits, const uint8_t *in, const struct level *levels)
{
    KR_ALIGNED uint16_t room[KR_PADDED / 2];
    uint16_t *const buffers[2] = {digits, room};

    buffers[LEVELS & 1][0] = read_root(in, &levels[LEVELS]);
    for (size_t i = LEVELS; i-- > 0;) {
        const struct level *level = &levels[i];
        const size_t pairs = pairs_in_vectors(level);
        uint16_t *own = buffers[i & 1], *next = buffers[~i & 1];
        if (level->bytes == 2)
            split_vectors(own, next, in + level->offset, *level, pairs, true);
        else
            split_vectors(own, next, in + level->offset, *level, pairs, false);
        split_digits(own, next, in, level, 2 * pairs);
    }
}

/* out = factor * digit - (q - 1)/2 */
KR_INLINE void unpack(struct prime_poly *out, const uint8_t *bytes, const struct level *levels,
                      int16_t factor)
{
    ZERO_FROM(out->c, KR_N);
    decode((uint16_t *)out->c, bytes, levels);
    FOR_EACH_VECTOR (i, KR_LANES16)
        kr_store_s16(&out->c[i], kr_load_s16(&out->c[i]) * factor - PRIME_HALF_Q);
    ZERO_FROM(out->c, KR_N);
}

void prime_unpack_full(struct prime_poly *out, const uint8_t bytes[PRIME_FULL_BYTES])
{
    unpack(out, bytes, full_levels, 1);
}

void prime_unpack_rounded(struct prime_poly *out, const uint8_t bytes[PRIME_ROUNDED_BYTES])
{
    unpack(out, bytes, rounded_levels, 3);
}

void prime_pack_full(uint8_t out[PRIME_FULL_BYTES], const struct prime_poly *a)
{
    KR_ALIGNED uint16_t digits[KR_PADDED];
    FOR_EACH_VECTOR (i, KR_LANES16)
        kr_store_s16(&digits[i], centre_mod_q(kr_load_s16(&a->c[i])) + PRIME_HALF_Q);
    encode(out, digits, full_levels);
}

void prime_pack_rounded(uint8_t out[PRIME_ROUNDED_BYTES], const struct prime_poly *a)
{
    KR_ALIGNED uint16_t digits[KR_PADDED];
    FOR_EACH_VECTOR (i, KR_LANES16) {
        const kr_s16v x = centre_mod_q(kr_load_s16(&a->c[i]));
        kr_store_s16(&digits[i], nearest_third(x) + PRIME_HALF_Q / 3);
    }
    encode(out, digits, rounded_levels);
}
