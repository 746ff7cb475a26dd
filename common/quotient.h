/* Keeps division instructions out of unoptimised builds too, so that the absence of any can be
 * checked. These divide only public values. */
#ifndef KR_QUOTIENT_H
#define KR_QUOTIENT_H

#include "common/base.h"

/* x / divisor, where both are constants once the caller is inlined and unrolled. */
KR_INLINE size_t kr_constant_quotient(size_t x, size_t divisor)
{
#ifdef __OPTIMIZE__
    return x / divisor;
#else
    size_t quotient = 0;
    for (; x >= divisor; x -= divisor)
        quotient++;
    return quotient;
#endif
}

/* The same for each lane of a vector. */
#ifdef __OPTIMIZE__
#define KR_CONSTANT_QUOTIENTS(vector, divisor) ((vector) / (divisor))
#else
#define KR_CONSTANT_QUOTIENTS(vector, divisor)                                                     \
    ({                                                                                             \
        __typeof__((vector) + (vector)) lanes_ = (vector);                                         \
        for (size_t i_ = 0; i_ < sizeof lanes_ / sizeof lanes_[0]; i_++)                           \
            lanes_[i_] = kr_constant_quotient(lanes_[i_], divisor);                                \
        lanes_;                                                                                    \
    })
#endif

/* Marks a function that has an array of variable length, whose size unoptimised GCC on x86 would
 * round by a division. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__OPTIMIZE__)
#define KR_VARIABLE_FRAME __attribute__((optimize("O2")))
#else
#define KR_VARIABLE_FRAME
#endif

/* The size of such an array. Optimising GCC removes that division only from a function that has a
 * branch, so this makes one. */
KR_INLINE size_t kr_variable_bytes(size_t bytes)
{
#if defined(__x86_64__) && !defined(__clang__)
    if (bytes > PTRDIFF_MAX)
        __builtin_trap();
#endif
    return bytes;
}

#endif
