/* Wiping the stack.
 *
 * After each operation schemes/operations.c zeroes the stack that it used, which reaches spilled
 * registers and the scratch of every callee. C cannot ask how deep a call went. So schemes,
 * multipliers and hash runners declare their buffers and large spills, and a margin covers the
 * frames around them. `kemrank check --constant-time` shows whether that suffices in a build, and
 * how much would. */
#ifndef KR_STACK_H
#define KR_STACK_H

#include "common/quotient.h"

/* For the stack of calls that follow one another. The macro is for constants. */
KR_INLINE size_t kr_larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

#define KR_LARGER(a, b) ((size_t)(a) + ((size_t)(b) > (size_t)(a)) * ((size_t)(b) - (size_t)(a)))

/* Zeroes `bytes` and the margin below the caller. Each back end has one, for its widest stores. */
typedef void kr_stack_wiper(size_t bytes);

#endif
