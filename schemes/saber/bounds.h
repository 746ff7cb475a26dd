/* Asserts the bounds of poly.h, whose other kernels take and give any bits. See common/bounds.h. */
#ifndef KR_SABER_BOUNDS_H
#define KR_SABER_BOUNDS_H

#include "common/bounds.h"
#include "schemes/saber/poly.h"

#if KR_ASSERTS

static inline void checked_sample(int16_t *s, const uint8_t *noise)
{
    saber_sample(s, noise);
    assert(kr_within(s, KR_N, SABER_MAX_SECRET));
}

static inline void checked_unpack_secret(int16_t *s, const uint8_t *in)
{
    saber_unpack_secret(s, in);
    assert(kr_within(s, KR_N, SABER_MAX_SECRET));
}

#undef saber_sample
#define saber_sample checked_sample
#undef saber_unpack_secret
#define saber_unpack_secret checked_unpack_secret

#endif
#endif
