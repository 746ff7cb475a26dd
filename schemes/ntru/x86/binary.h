/* The 64-bit words of a polynomial modulo 2. */
#ifndef KR_NTRU_X86_BINARY_H
#define KR_NTRU_X86_BINARY_H

#include "schemes/ntru/vector/binary.h"

#define NTRU_WORDS KR_CEIL_DIV(KR_N, 64)
#define NTRU_SPARE_BITS (64 * NTRU_WORDS - KR_N)

_Static_assert(NTRU_SPARE_BITS > 1, "a shift by the spare bits, or one fewer, must split a word");

/* Byte i has bit i set. */
#define NTRU_BIT_OF_BYTE 0x8040201008040201U

/* Word i of the polynomial whose first `count` bits are set. */
KR_INLINE uint64_t first_bits(size_t count, size_t i)
{
    return i < count >> 6 ? UINT64_MAX : i == count >> 6 ? ((uint64_t)1 << (count & 63)) - 1 : 0;
}

#endif
