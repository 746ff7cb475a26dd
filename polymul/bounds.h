/* Asserts the contract of polymul.h around any multiplier. See common/bounds.h. */
#ifndef KR_POLYMUL_BOUNDS_H
#define KR_POLYMUL_BOUNDS_H

#include "common/bounds.h"
#include "polymul/polymul.h"

#if KR_ASSERTS

/* A product's steps take no context, so each thread has one checked multiplier at a time. */
static _Thread_local struct {
    const struct kr_multiplier *inner;
    struct kr_multiplier outer;
    struct kr_product small, full;
    unsigned largest_small; /* |coefficient| so far */
} polymul_checks;

static inline bool is_padded(const int16_t *a, const struct kr_ring *ring)
{
    return kr_aligned(a, 16) && kr_range_s16(a + ring->n, ring->padded - ring->n, 0, 0);
}

/* A full operand, or a result. */
static inline bool is_full(const int16_t *a)
{
    const struct kr_ring *ring = polymul_checks.inner->ring;
    const bool wraps = (ring->q & (ring->q - 1)) == 0;
    return is_padded(a, ring) && (wraps || kr_within(a, ring->n, (int)ring->q - 1));
}

static inline void checked_prepare_full(void (*prepare)(void *, const int16_t *), void *prepared,
                                        const int16_t *a)
{
    assert(kr_aligned(prepared, KR_ALIGNMENT) && is_full(a));
    prepare(prepared, a);
}

static inline void checked_prepare_small(void (*prepare)(void *, const int16_t *), void *prepared,
                                         const int16_t *b)
{
    const struct kr_ring *ring = polymul_checks.inner->ring;
    assert(kr_aligned(prepared, KR_ALIGNMENT) && is_padded(b, ring));
    assert(kr_within(b, ring->n, (int)ring->max_small));
    while (!kr_within(b, ring->n, (int)polymul_checks.largest_small))
        polymul_checks.largest_small++;
    prepare(prepared, b);
}

static inline void checked_dot(const struct kr_product *product, bool small, void *acc,
                               const void *lhs, const void *rhs, unsigned terms)
{
    const struct kr_ring *ring = polymul_checks.inner->ring;
    assert(kr_aligned(acc, KR_ALIGNMENT) && terms >= 1 && terms <= ring->max_terms);
    assert(!small || terms * polymul_checks.largest_small <= ring->max_weight);
    product->dot(acc, lhs, rhs, terms);
}

static inline void checked_finish(const struct kr_product *product, int16_t *out, void *acc)
{
    product->finish(out, acc);
    assert(is_full(out));
}

/* Defines checked_KIND(), which fills and returns the checked form of that product. */
#define POLYMUL_CHECKED(kind, is_small)                                                            \
    static inline void kind##_lhs(void *lhs, const int16_t *a)                                     \
    {                                                                                              \
        checked_prepare_full(polymul_checks.inner->kind->prepare_lhs, lhs, a);                     \
    }                                                                                              \
    static inline void kind##_rhs(void *rhs, const int16_t *b)                                     \
    {                                                                                              \
        checked_prepare_##kind(polymul_checks.inner->kind->prepare_rhs, rhs, b);                   \
    }                                                                                              \
    static inline void kind##_dot(void *acc, const void *lhs, const void *rhs, unsigned terms)     \
    {                                                                                              \
        checked_dot(polymul_checks.inner->kind, is_small, acc, lhs, rhs, terms);                   \
    }                                                                                              \
    static inline void kind##_finish(int16_t *out, void *acc)                                      \
    {                                                                                              \
        checked_finish(polymul_checks.inner->kind, out, acc);                                      \
    }                                                                                              \
    static inline const struct kr_product *checked_##kind(void)                                    \
    {                                                                                              \
        const struct kr_product *p = polymul_checks.inner->kind;                                   \
        if (!p)                                                                                    \
            return NULL;                                                                           \
        polymul_checks.kind =                                                                      \
            (struct kr_product){p->lhs_bytes, p->rhs_bytes, p->acc_bytes, kind##_lhs,              \
                                kind##_rhs,   kind##_dot,   kind##_finish};                        \
        return &polymul_checks.kind;                                                               \
    }

POLYMUL_CHECKED(small, true)
POLYMUL_CHECKED(full, false)

/* The same multiplier with assertions. It lasts until this thread's next call. */
static inline const struct kr_multiplier *kr_checked_multiplier(const struct kr_multiplier *inner)
{
    polymul_checks.inner = inner;
    polymul_checks.largest_small = 0;
    polymul_checks.outer = *inner;
    polymul_checks.outer.small = checked_small();
    polymul_checks.outer.full = checked_full();
    return &polymul_checks.outer;
}

#endif
#endif
