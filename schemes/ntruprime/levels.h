/* The levels of Encode and Decode, and what they do with one pair of digits. Nothing divides.
 *
 * Each level merges neighbouring digits, writes the low bytes of the result, and passes the rest to
 * the next. A last digit without a partner passes unchanged. One digit remains, the root. */
#ifndef KR_NTRUPRIME_LEVELS_H
#define KR_NTRUPRIME_LEVELS_H

#include "common/ct.h"
#include "schemes/ntruprime/poly.h"
#include "schemes/ternary/header.h"

struct level {
    uint16_t count, radix, last_radix; /* only the last digit's radix can differ */
    uint16_t offset;                   /* of its bytes */
    uint8_t bytes, last_bytes;         /* of a pair, 1 or 2 */
    /* For vectors, rounded: 256^bytes / radix is whole + fraction / 2^15. */
    struct {
        int16_t whole, fraction, of_2_16, of_2_15;
    } quotients;
    uint64_t reciprocal; /* 2^RECIPROCAL_BITS / radix, rounded up */
};

/* Defines `full_levels` and `rounded_levels`: LEVELS levels, and then the root. */
#include KR_RING_HEADER(radices)

/* floor(x / radix). In: x < 2^28, so the reciprocal's error is less than 1 / radix. */
KR_INLINE uint32_t quotient(const struct level *level, uint32_t x)
{
    return (uint32_t)(x * level->reciprocal >> RECIPROCAL_BITS);
}

/* Encodes the digits from an even index on. `next` may be `digits`. */
KR_INLINE void merge_digits(uint8_t *out, uint16_t *next, const uint16_t *digits,
                            const struct level *level, size_t first)
{
    out += level->offset + first / 2 * level->bytes;
    for (size_t i = first; i + 1 < level->count; i += 2) {
        const unsigned bytes = i + 2 == level->count ? level->last_bytes : level->bytes;
        uint32_t merged = digits[i] + (uint32_t)level->radix * digits[i + 1];
        for (unsigned k = 0; k < bytes; k++, merged >>= 8)
            *out++ = (uint8_t)merged;
        next[i / 2] = (uint16_t)merged;
    }
    if (level->count & 1)
        next[level->count / 2] = digits[level->count - 1];
}

/* Decodes those. A merged value exceeds the product of its radices by less than that product, so
 * one subtraction reduces the second digit. */
KR_INLINE void split_digits(uint16_t *restrict digits, const uint16_t *restrict next,
                            const uint8_t *in, const struct level *level, size_t first)
{
    in += level->offset + first / 2 * level->bytes;
    for (size_t i = first; i + 1 < level->count; i += 2, in += level->bytes) {
        const bool last = i + 2 == level->count;
        const uint32_t radix = last ? level->last_radix : level->radix;
        uint32_t merged = next[i / 2];
        for (unsigned k = last ? level->last_bytes : level->bytes; k > 0; k--)
            merged = merged << 8 | in[k - 1];
        const uint32_t high = quotient(level, merged), excess = high - radix;
        digits[i] = (uint16_t)(merged - high * level->radix);
        digits[i + 1] = (uint16_t)(excess + (radix & kr_opaque(excess >> 16)));
    }
    if (level->count & 1)
        digits[level->count - 1] = next[level->count / 2];
}

KR_INLINE void write_root(uint8_t *out, const struct level *root, uint16_t digit)
{
    memcpy(out + root->offset, &digit, sizeof digit);
}

KR_INLINE uint16_t read_root(const uint8_t *in, const struct level *root)
{
    const uint32_t digit = in[root->offset] | (uint32_t)in[root->offset + 1] << 8;
    return (uint16_t)(digit - quotient(root, digit) * root->radix);
}

#endif
