/* Reduction modulo 3, without a division. */
#ifndef KR_TERNARY_REF_ARITHMETIC_H
#define KR_TERNARY_REF_ARITHMETIC_H

#include "common/base.h"

/* floor(x / 3). The factor is (2^17 + 1) / 3, so the error is below 1/6. */
static inline uint16_t third(uint16_t x)
{
    return (uint16_t)((uint32_t)x * ((0x20000 + 1) / 3) >> 17);
}

/* In: |x| <= 2^14. Out: -1, 0 or 1. */
static inline int8_t centre_mod_3(int x)
{
    const uint16_t shifted = (uint16_t)(x + 3 * 0x2000 + 1);
    return (int8_t)(shifted - 3 * third(shifted) - 1);
}

#endif
