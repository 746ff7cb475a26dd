/* Names and attributes for sources that Meson compiles many times.
 *
 * Every such source gets KR_BACKEND (a token such as neon_sha3), KR_NEON and KR_WASM (0 or 1)
 * and KR_X86 (0, or the bits in a vector). A multiplier's sources also get KR_RING, and a scheme's
 * get KR_RING and KR_SET. */
#ifndef KR_BASE_H
#define KR_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "kemrank needs a little-endian processor"
#endif

/* Whether the back end has vectors of 128 bits, or any at all. */
#define KR_V128 (KR_NEON || KR_WASM)
#define KR_VECTORS (KR_V128 || KR_X86)

#define KR_PASTE(scope, backend, name) kr_##scope##_##backend##_##name
#define KR_SYMBOL(scope, backend, name) KR_PASTE(scope, backend, name)

/* The external name of something that is compiled once per back end, ring or set. */
#define KR_COMMON_NAME(name) KR_SYMBOL(common, KR_BACKEND, name)
#define KR_RING_NAME(name) KR_SYMBOL(KR_RING, KR_BACKEND, name)
#define KR_SET_NAME(name) KR_SYMBOL(KR_SET, KR_BACKEND, name)

/* For #if: whether this back end takes the products that are generated for the Apple M1, and not
 * those for the Cortex-A72. Meson makes only its own, so no compiler flag may change the answer. */
#define KR_FOR_M1 KR_SYMBOL(backend, KR_BACKEND, for_m1)
#define kr_backend_neon_sha3_for_m1 1

#define KR_INLINE static inline __attribute__((always_inline))
#define KR_NOINLINE __attribute__((noinline))
#define KR_UNROLL _Pragma("GCC unroll 64")

/* Calls function(..., x), where x is one of four constants, so that each gets code of its own. */
#define KR_CALL_WITH_CONSTANT(x, a, b, c, d, function, ...)                                        \
    ((x) == (a)   ? function(__VA_ARGS__, a)                                                       \
     : (x) == (b) ? function(__VA_ARGS__, b)                                                       \
     : (x) == (c) ? function(__VA_ARGS__, c)                                                       \
                  : function(__VA_ARGS__, d))

#define KR_ALIGNMENT 64
#define KR_ALIGNED __attribute__((aligned(KR_ALIGNMENT)))

#define KR_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define KR_CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
#define KR_ROUND_UP(a, b) (KR_CEIL_DIV(a, b) * (b))

#endif
