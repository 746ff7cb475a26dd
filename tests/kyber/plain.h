/* Kyber's arithmetic by definition, for tests to compare with. */
#ifndef KR_TEST_KYBER_PLAIN_H
#define KR_TEST_KYBER_PLAIN_H

#include "tests/support/check.h"

enum { N = 256, Q = 3329 };

static inline int residue(int64_t x)
{
    return (int)((x % Q + Q) % Q);
}

static inline int get_field(const uint8_t *bytes, size_t index, unsigned width)
{
    int value = 0;
    for (size_t i = 0, bit = index * width; i < width; i++, bit++)
        value |= (bytes[bit / 8] >> bit % 8 & 1) << i;
    return value;
}

static inline void set_field(uint8_t *bytes, size_t index, unsigned width, int value)
{
    for (size_t i = 0, bit = index * width; i < width; i++, bit++)
        bytes[bit / 8] =
            (uint8_t)((bytes[bit / 8] & ~(1 << bit % 8)) | (value >> i & 1) << bit % 8);
}

#endif
