/* Asserts the bounds of base.h. See common/bounds.h. */
#ifndef KR_NTT_KYBER_BOUNDS_H
#define KR_NTT_KYBER_BOUNDS_H

#include "polymul/kyber_domain/bounds.h"
#include "polymul/ntt/kyber/base.h"

#if KR_ASSERTS

static inline void checked_base_cache(struct kyber_cache *cache, const int16_t *b)
{
    assert(kr_within(b, KR_N, KYBER_LAZY_BOUND));
    kyber_base_cache(cache, b);
}

static inline void checked_base_dot(int16_t *out, const int16_t *a, const struct kyber_cache *b,
                                    unsigned terms)
{
    assert(terms >= 1 && terms <= KR_MAX_TERMS && kr_within(a, terms * KR_N, KYBER_MAX_12_BITS));
    kyber_base_dot(out, a, b, terms);
    assert(kr_within(out, KR_N, KYBER_TIGHT_BOUND));
}

#undef kyber_base_cache
#define kyber_base_cache checked_base_cache
#undef kyber_base_dot
#define kyber_base_dot checked_base_dot

#endif
#endif
