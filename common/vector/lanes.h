/* vector.h, and steps on bytes and between lanes that every instruction set supplies. On x86 it
 * narrows the vectors to 256 bits, so include it before vector.h.
 *
 *   kr_low_bytes(first, second)    the low bytes of two vectors
 *   kr_low_words(first, second)    the low 16 bits of two vectors of 32-bit lanes
 *   kr_store_pairs(p, even, odd)   stores the 16-bit lanes of two vectors in turn
 *   kr_widen(x, upper)             half of the signed bytes, in 16-bit lanes
 *   kr_add_scaled(a, x, sign)      adds sign * x to KR_LANES8 words, for a sign of 1 or -1
 *   kr_load_wide, kr_store_narrow  KR_LANES16 unsigned bytes in memory, as 16-bit lanes
 *   KR_LOAD_SHIFTED(p, bits)       kr_load_wide(p) << bits, for a constant below 8
 *   kr_interleave(even, odd, i)    vector i of the 32 bytes that alternate between two arrays
 *   kr_shift_in_T(previous, x)     each lane of x moves up, and the last of `previous` enters
 *   kr_reverse_T(x)                the lanes in reverse order
 *   kr_splat_last(x)               the last byte, in every lane
 *   kr_running_sums(x)             lane i becomes the sum of lanes 0 to i
 *   kr_sum_lanes(x)                the sum of signed bytes; kr_sum_lanes_narrow is modulo 2^8
 *   kr_min_u8, kr_max_u16          lane by lane
 *   kr_max_lane(x)                 the largest 16-bit lane */
#ifndef KR_VECTOR_LANES_H
#define KR_VECTOR_LANES_H

#if KR_NEON
#include "common/vector/neon/lanes.h"
#elif KR_WASM
#include "common/vector/wasm/lanes.h"
#else
#include "common/vector/x86/lanes.h"
#endif

/* The product of two vectors of bytes, or of one and a scalar. Clang would take Wasm's lanes out
 * one by one. */
#if KR_WASM
#define KR_MULTIPLY_BYTES(a, b)                                                                    \
    ((__typeof__(a))kr_multiply_u8((kr_u8v)(a), (kr_u8v)((__typeof__(a)){0} + (b))))
#else
#define KR_MULTIPLY_BYTES(a, b) ((a) * (b))
#endif

#endif
