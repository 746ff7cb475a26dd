/* The base product of the portable Toeplitz multiplier. */
#ifndef KR_TMVP_REF_LEAF_H
#define KR_TMVP_REF_LEAF_H

#include "common/base.h"

/* c += matrix * vector modulo 2^16, where matrix[side + k] is the diagonal t[k]. */
KR_INLINE void add_leaf(uint16_t *restrict c, const uint16_t *matrix, const uint16_t *vector,
                        size_t side)
{
    for (size_t j = 0; j < side; j++)
        for (size_t i = 0; i < side; i++)
            c[i] += (uint16_t)((uint32_t)matrix[side + i - j] * vector[j]);
}

#endif
