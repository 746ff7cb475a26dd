/* Constant-time helpers. A mask is all ones or all zeros. */
#ifndef KR_CT_H
#define KR_CT_H

#include <string.h>

#include "common/base.h"

/* Hides a value from the optimiser, which could otherwise turn a mask into a branch. */
KR_INLINE uint32_t kr_opaque(uint32_t x)
{
    __asm__("" : "+r"(x));
    return x;
}

KR_INLINE uint32_t kr_mask_nonzero(uint32_t x)
{
    return kr_opaque(0U - (kr_opaque(x | (0U - x)) >> 31));
}

/* A mask that is set when the strings differ. */
KR_INLINE uint32_t kr_mask_differ(const uint8_t *a, const uint8_t *b, size_t bytes)
{
    uint8_t difference = 0;
    for (size_t i = 0; i < bytes; i++)
        difference |= a[i] ^ b[i];
    return kr_mask_nonzero(difference);
}

/* Copies `from` over `to` when the mask is set. */
KR_INLINE void kr_copy_if(uint8_t *restrict to, const uint8_t *restrict from, size_t bytes,
                          uint32_t mask)
{
    for (size_t i = 0; i < bytes; i++)
        to[i] ^= (uint8_t)(mask & (to[i] ^ from[i]));
}

/* Zeroes memory even when nothing reads it afterwards. */
KR_INLINE void kr_wipe(void *memory, size_t bytes)
{
#if KR_X86
    /* Given a long constant length GCC writes `rep stos`, which is slower than the library. */
    if (bytes > 64)
        __asm__("" : "+r"(bytes));
#endif
    memset(memory, 0, bytes);
    __asm__ volatile("" : : "r"(memory) : "memory");
}

#endif
