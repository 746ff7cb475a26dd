/* Defines the two products of binary.h from a back end's `multiply`. One source includes this. */
#ifndef KR_NTRU_VECTOR_CARRYLESS_H
#define KR_NTRU_VECTOR_CARRYLESS_H

#include "schemes/ntru/vector/binary.h"

/* Writes the vectors that hold the first `bits` bits of a*b, with zeros after those bits. */
KR_INLINE void multiply(struct ntru_bits *out, const struct ntru_bits *a, const struct ntru_bits *b,
                        size_t bits);

void ntru_multiply_bits(struct ntru_bits *out, const struct ntru_bits *a, const struct ntru_bits *b)
{
    multiply(out, a, b, KR_N);
}

void ntru_multiply_to_symmetric(struct ntru_bits *out, const struct ntru_bits *a,
                                const struct ntru_bits *b)
{
    multiply(out, a, b, NTRU_HALF_BITS);
    ntru_mirror_bits(out);
}

#endif
