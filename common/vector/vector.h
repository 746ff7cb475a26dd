/* The thin layer under lane-wise vector code.
 *
 * For T in u8, s8, u16, s16, u32, s32 and u64, it defines the type kr_Tv, and kr_load_T, kr_store_T
 * and kr_splat_T. Memory needs only the alignment of a lane. Use C's operators on these types for
 * + - * & | ^ ~ and shifts by a constant; unsigned lanes wrap. For s16 and s32 there are also:
 *
 *   kr_min_T, kr_max_T
 *   kr_mul_T(a, b)          a*b, wrapping
 *   kr_mla_T(c, a, b)       c + a*b, wrapping
 *   kr_mls_T(c, a, b)       c - a*b, wrapping
 *   kr_mulhi_round_T(a, b)  a*b / 2^(bits - 1), rounded; a and b are not both the minimum. Only
 *                           NEON has it for s32.
 *
 * x86 and Wasm can sum pairs of products, and have:
 *
 *   kr_multiply_pairs(a, b)  32-bit lane i is a[2i]*b[2i] + a[2i + 1]*b[2i + 1], wrapping
 *   kr_add_pairs(c, a, b)    c + kr_multiply_pairs(a, b)
 *   kr_mulhi_s16(a, b)       a*b / 2^16, rounded down
 *   kr_weave(even, odd)      the even 16-bit lanes of one vector, and the odd ones of another
 *
 * neon_wasm/moves.h has the moves between lanes that NEON and Wasm share. Code that needs others is
 * specific to an instruction set, and uses its intrinsics directly. */
#ifndef KR_VECTOR_H
#define KR_VECTOR_H

#include "common/vector/hide.h"

#if KR_NEON
#include "common/vector/neon/vector.h"
#elif KR_WASM
#include "common/vector/wasm/vector.h"
#elif KR_X86
#include "common/vector/x86/vector.h"
#else
#error "this back end has no vectors"
#endif

#define KR_LANES8 KR_VECTOR_BYTES
#define KR_LANES16 (KR_VECTOR_BYTES / 2)
#define KR_LANES32 (KR_VECTOR_BYTES / 4)
#define KR_LANES64 (KR_VECTOR_BYTES / 8)

#endif
