/* Asserts the bounds of narrow.h. See common/bounds.h. */
#ifndef KR_NARROW_BOUNDS_H
#define KR_NARROW_BOUNDS_H

#include "common/bounds.h"
#include "polymul/narrow/narrow.h"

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
    kr_multiply_bytes(out, a, b, bits);
    assert(bytes_are_padded(out));
}

static inline void checked_multiply_trits(int8_t *out, const int8_t *a, const int8_t *b,
                                          size_t count)
{
    assert(count <= KR_N && are_trits(a) && are_trits(b));
    kr_multiply_trits(out, a, b, count);
    assert(kr_range_s8(out, count, -1, 1) && bytes_are_padded(out));
    assert(!KR_WRAP || out[KR_N - 1] == 0);
}

#undef kr_multiply_bytes
#define kr_multiply_bytes checked_multiply_bytes
#undef kr_multiply_trits
#define kr_multiply_trits checked_multiply_trits

#endif
#endif
