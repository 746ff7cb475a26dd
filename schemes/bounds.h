/* Asserts what a scheme owes to its multiplier and its hash runner. See common/bounds.h. */
#ifndef KR_SCHEMES_BOUNDS_H
#define KR_SCHEMES_BOUNDS_H

#include "polymul/bounds.h"
#include "schemes/kem.h"

#if KR_ASSERTS

static _Thread_local struct {
    kr_hash_runner *hash;
    struct kemrank_kem outer;
} kem_checks;

static inline void checked_hash(const struct kr_hash_job *jobs, size_t count)
{
    assert(count <= KR_MAX_HASH_JOBS);
    for (size_t i = 0; i < count; i++) {
        assert(jobs[i].after < KR_AFTER(i));
        assert(jobs[i].function == KR_SHA512 || jobs[i].tail_bytes == 0 ||
               jobs[i].head_bytes % 8 == 0);
    }
    kem_checks.hash(jobs, count);
}

/* The same implementation with assertions. It lasts until this thread's next call. */
static inline const kemrank_kem *kr_checked(const kemrank_kem *kem)
{
    kem_checks.hash = kem->hash;
    kem_checks.outer = *kem;
    kem_checks.outer.hash = checked_hash;
    kem_checks.outer.multiplier = kr_checked_multiplier(kem->multiplier);
    return &kem_checks.outer;
}

#else

#define kr_checked(kem) (kem)

#endif
#endif
