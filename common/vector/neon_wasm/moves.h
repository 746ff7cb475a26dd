/* What NEON and Wasm, whose vectors have 128 bits, share beyond vector.h. Constant time.
 *
 * For T in u8, u16, u32 and u64:
 *
 *   kr_zip_low_T(a, b), kr_zip_high_T     the lanes of one half of a and of b, in turn
 *   kr_unzip_even_T(a, b), kr_unzip_odd_T  every second lane of a, and then of b
 *
 * And:
 *
 *   KR_WINDOW(a, b, start)     16 bytes of a and then b, from a constant start
 *   kr_look_up(table, index)   a byte of the table for each index, or zero from 16 up
 *   kr_test_T(a, b)            for u8 and u16, a mask of the lanes in which a & b is not zero
 *   kr_select(mask, a, b)      the bits of a where the mask is set, and elsewhere those of b
 *   kr_any(x)                  a word that is zero just when x is
 *
 * Wasm's engines make one or two x86 instructions of each zip, window and look-up, but five or more
 * of a shuffle that they do not know. So other moves should be look-ups. */
#ifndef KR_VECTOR_NEON_WASM_MOVES_H
#define KR_VECTOR_NEON_WASM_MOVES_H

#include "common/vector/vector.h"

#define KR_BYTE_NUMBERS ((kr_u8v){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})

#define KR_V128_BINARY(name, T, result)                                                            \
    KR_INLINE kr_##T##v kr_##name##_##T(kr_##T##v a, kr_##T##v b)                                  \
    {                                                                                              \
        return (kr_##T##v)(result);                                                                \
    }

#if KR_NEON

#define KR_V128_MOVES(T)                                                                           \
    KR_V128_BINARY(zip_low, T, vzip1q_##T(a, b))                                                   \
    KR_V128_BINARY(zip_high, T, vzip2q_##T(a, b))                                                  \
    KR_V128_BINARY(unzip_even, T, vuzp1q_##T(a, b))                                                \
    KR_V128_BINARY(unzip_odd, T, vuzp2q_##T(a, b))

KR_V128_MOVES(u8)
KR_V128_MOVES(u16)
KR_V128_MOVES(u32)
KR_V128_MOVES(u64)
KR_V128_BINARY(test, u8, vtstq_u8(a, b))
KR_V128_BINARY(test, u16, vtstq_u16(a, b))

#define KR_WINDOW(a, b, start) ((__typeof__(a))vextq_u8((kr_u8v)(a), (kr_u8v)(b), start))

KR_INLINE kr_u8v kr_look_up(kr_u8v table, kr_u8v index)
{
    return vqtbl1q_u8(table, index);
}

KR_INLINE kr_u64v kr_select(kr_u64v mask, kr_u64v a, kr_u64v b)
{
    return vbslq_u64(mask, a, b);
}

KR_INLINE uint32_t kr_any(kr_u8v x)
{
    return vmaxvq_u32((kr_u32v)x);
}

#else

/* The intrinsic keeps Clang from merging two shuffles into one that engines do not know. */
#define KR_SHUFFLE(a, b, source, ...)                                                              \
    wasm_i8x16_shuffle((v128_t)(a), (v128_t)(b), source(0, __VA_ARGS__), source(1, __VA_ARGS__),   \
                       source(2, __VA_ARGS__), source(3, __VA_ARGS__), source(4, __VA_ARGS__),     \
                       source(5, __VA_ARGS__), source(6, __VA_ARGS__), source(7, __VA_ARGS__),     \
                       source(8, __VA_ARGS__), source(9, __VA_ARGS__), source(10, __VA_ARGS__),    \
                       source(11, __VA_ARGS__), source(12, __VA_ARGS__), source(13, __VA_ARGS__),  \
                       source(14, __VA_ARGS__), source(15, __VA_ARGS__))

/* The source of byte i, in lanes of `size` bytes. */
#define KR_ZIPPED(i, size, half)                                                                   \
    ((i) / (size) % 2 * 16 + (half) * 8 + (i) / (size) / 2 * (size) + (i) % (size))
#define KR_UNZIPPED(i, size, odd) (((i) / (size) * 2 + (odd)) * (size) + (i) % (size))
#define KR_SHIFTED(i, start) ((i) + (start))

#define KR_V128_MOVES(T, size)                                                                     \
    KR_V128_BINARY(zip_low, T, KR_SHUFFLE(a, b, KR_ZIPPED, size, 0))                               \
    KR_V128_BINARY(zip_high, T, KR_SHUFFLE(a, b, KR_ZIPPED, size, 1))                              \
    KR_V128_BINARY(unzip_even, T, KR_SHUFFLE(a, b, KR_UNZIPPED, size, 0))                          \
    KR_V128_BINARY(unzip_odd, T, KR_SHUFFLE(a, b, KR_UNZIPPED, size, 1))

KR_V128_MOVES(u8, 1)
KR_V128_MOVES(u16, 2)
KR_V128_MOVES(u32, 4)
KR_V128_MOVES(u64, 8)
KR_V128_BINARY(test, u8, (a & b) != 0)
KR_V128_BINARY(test, u16, (a & b) != 0)

#define KR_WINDOW(a, b, start) ((__typeof__(a))KR_SHUFFLE(a, b, KR_SHIFTED, start))

KR_INLINE kr_u8v kr_look_up(kr_u8v table, kr_u8v index)
{
    return (kr_u8v)wasm_i8x16_swizzle((v128_t)table, (v128_t)index);
}

KR_INLINE kr_u64v kr_select(kr_u64v mask, kr_u64v a, kr_u64v b)
{
    return (kr_u64v)wasm_v128_bitselect((v128_t)a, (v128_t)b, (v128_t)mask);
}

KR_INLINE uint32_t kr_any(kr_u8v x)
{
    return wasm_i8x16_bitmask((v128_t)(x != 0));
}

#endif

#endif
