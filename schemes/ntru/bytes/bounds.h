/* Asserts the bounds of the kernels on bytes: those of product.h, and the inversion modulo 2.
 * See common/bounds.h. */
#ifndef KR_NTRU_BYTES_BOUNDS_H
#define KR_NTRU_BYTES_BOUNDS_H

#include "common/bounds.h"
#include "schemes/ntru/bytes/product.h"
#include "schemes/ntru/poly.h"

#if KR_ASSERTS

static inline bool bytes_are_padded(const void *a)
{
    return kr_range_s8((const int8_t *)a + KR_N, KR_PADDED - KR_N, 0, 0);
}

static inline bool are_trits(const int8_t *a)
{
    return kr_range_s8(a, KR_N, -1, 1) && bytes_are_padded(a);
}

static inline void checked_multiply_bytes(uint8_t *out, const uint8_t *a, const uint8_t *b,
                                          unsigned bits)
{
    assert(bits >= 1 && bits <= 7 && bytes_are_padded(a) && bytes_are_padded(b));
    ntru_multiply_bytes(out, a, b, bits);
    assert(bytes_are_padded(out));
}

static inline void checked_multiply_trits(int8_t *out, const int8_t *a, const int8_t *b)
{
    assert(are_trits(a) && are_trits(b));
    ntru_multiply_trits(out, a, b);
    assert(are_trits(out));
}

static inline void checked_invert_mod_2(struct ntru_bytes *out, const struct ntru_bytes *a)
{
    assert(bytes_are_padded(a));
    ntru_invert_mod_2(out, a);
    assert(kr_range_s8(out, NTRU_DEGREE, 0, 1) && !out->c[NTRU_DEGREE] && bytes_are_padded(out));
}

#undef ntru_invert_mod_2
#define ntru_invert_mod_2 checked_invert_mod_2
#undef ntru_multiply_bytes
#define ntru_multiply_bytes checked_multiply_bytes
#undef ntru_multiply_trits
#define ntru_multiply_trits checked_multiply_trits

#endif
#endif
