/* Asserts the bounds of poly.h. See common/bounds.h. */
#ifndef KR_KYBER_BOUNDS_H
#define KR_KYBER_BOUNDS_H

#include "polymul/kyber_domain/bounds.h"
#include "schemes/kyber/poly.h"

#if KR_ASSERTS

static inline bool is_width(unsigned d)
{
    return d == 4 || d == 5 || d == 10 || d == 11;
}

static inline size_t checked_sample_uniform(int16_t *out, const uint8_t *stream, size_t chunks)
{
    assert(chunks >= 1 && chunks <= 3);
    const size_t count = kyber_sample_uniform(out, stream, chunks);
    assert(count <= chunks * KYBER_CHUNK_CANDIDATES && kr_between(out, count, 0, KR_Q - 1));
    return count;
}

static inline void checked_sample_noise(int16_t *out, const uint8_t *stream, unsigned eta)
{
    assert(eta == 2 || eta == 3);
    kyber_sample_noise(out, stream, eta);
    assert(kr_within(out, KR_N, (int)eta));
}

static inline bool checked_decode(int16_t *out, const uint8_t *in)
{
    const bool reduced = kyber_decode(out, in);
    assert(kr_between(out, KR_N, 0, KYBER_MAX_12_BITS));
    assert(reduced == kr_between(out, KR_N, 0, KR_Q - 1));
    return reduced;
}

static inline void checked_compress(uint8_t *out, const int16_t *a, const int16_t *noise,
                                    unsigned d)
{
    assert(is_width(d) && kyber_sums_fit(a, noise));
    kyber_compress(out, a, noise, d);
}

static inline void checked_decompress(int16_t *out, const uint8_t *in, unsigned d)
{
    assert(is_width(d));
    kyber_decompress(out, in, d);
    assert(kr_between(out, KR_N, 0, KR_Q - 1));
}

static inline void checked_add_message(int16_t *a, const uint8_t *message)
{
    assert(kr_within(a, KR_N, KYBER_LAZY_BOUND));
    kyber_add_message(a, message);
}

static inline void checked_extract_message(uint8_t *message, const int16_t *v, const int16_t *w)
{
    assert(kr_within(v, KR_N, KR_Q - 1) && kr_within(w, KR_N, KR_Q - 1));
    kyber_extract_message(message, v, w);
}

static inline uint32_t checked_mask_differ(const uint8_t *a, const uint8_t *b, size_t bytes)
{
    assert(bytes % 32 == 0);
    const uint32_t mask = kyber_mask_differ(a, b, bytes);
    assert(kr_is_mask(mask));
    return mask;
}

#undef kyber_sample_uniform
#define kyber_sample_uniform checked_sample_uniform
#undef kyber_sample_noise
#define kyber_sample_noise checked_sample_noise
#undef kyber_decode
#define kyber_decode checked_decode
#undef kyber_compress
#define kyber_compress checked_compress
#undef kyber_decompress
#define kyber_decompress checked_decompress
#undef kyber_add_message
#define kyber_add_message checked_add_message
#undef kyber_extract_message
#define kyber_extract_message checked_extract_message
#undef kyber_mask_differ
#define kyber_mask_differ checked_mask_differ

#endif
#endif
