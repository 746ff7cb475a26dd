/* Little-endian bit strings of fixed-width values. Constant time.
 *
 * `count` and `width` should be compile-time constants, with 1 <= width <= 16. Neither function
 * touches a byte beyond the ceil(count * width / 8) of the string, or a value beyond `count`. The
 * string needs no alignment, and does not overlap the values.
 *
 * Vector code can fuse its own arithmetic with either direction: see neon_wasm/pack.h and
 * x86/pack.h. */
#ifndef KR_PACK_H
#define KR_PACK_H

#include "common/base.h"

/* In: any values, which count modulo 2^width. Out: the last byte is padded with zero bits. */
KR_INLINE void kr_pack(uint8_t *out, const int16_t *in, size_t count, unsigned width);

/* Out: 0 <= out[i] < 2^width. */
KR_INLINE void kr_unpack(int16_t *out, const uint8_t *in, size_t count, unsigned width);

#if KR_VECTORS
#include "common/pack/vector/plain.h"
#else
#include "common/pack/ref/pack.h"
#endif

#endif
