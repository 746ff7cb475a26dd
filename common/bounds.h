/* What the bounds.h of each module builds on.
 *
 * A caller includes a module's bounds.h in place of the kernels' own header. With KR_CHECK_BOUNDS,
 * which Meson's debug build defines, each kernel's name then stands for a wrapper that asserts the
 * stated bounds around the call. So one wrapper serves every back end, in C or in assembly.
 * Otherwise the headers add nothing. The assertions read secrets, and are not constant-time. */
#ifndef KR_BOUNDS_H
#define KR_BOUNDS_H

#include "common/base.h"

#if defined(KR_CHECK_BOUNDS) && !defined(NDEBUG)
#define KR_ASSERTS 1
#else
#define KR_ASSERTS 0
#endif

#if KR_ASSERTS
#include <assert.h>

/* Sanitizers would spend more time in these scans than in the kernels. */
#define KR_SCAN static inline __attribute__((no_sanitize("address", "undefined")))

/* Defines NAME(values, count, low, high): whether low <= values[i] <= high throughout. */
#define KR_DEFINE_RANGE(name, type)                                                                \
    KR_SCAN bool name(const void *values, size_t count, int64_t low, int64_t high)                 \
    {                                                                                              \
        typedef __typeof__(type) __attribute__((may_alias)) word;                                  \
        bool inside = true;                                                                        \
        for (const word *x = values; count > 0; count--, x++)                                      \
            inside &= (*x >= low) & (*x <= high);                                                  \
        return inside;                                                                             \
    }

KR_DEFINE_RANGE(kr_range_s8, int8_t)
KR_DEFINE_RANGE(kr_range_s16, int16_t)
KR_DEFINE_RANGE(kr_range_s32, int32_t)

static inline bool kr_aligned(const void *pointer, uintptr_t alignment)
{
    return ((uintptr_t)pointer & (alignment - 1)) == 0;
}

/* Whether coefficients are aligned to 16 bytes, and in [low, high]. */
static inline bool kr_between(const int16_t *a, size_t count, int low, int high)
{
    return kr_aligned(a, 16) && kr_range_s16(a, count, low, high);
}

static inline bool kr_within(const int16_t *a, size_t count, int bound)
{
    return kr_between(a, count, -bound, bound);
}

static inline bool kr_is_mask(uint32_t mask)
{
    return mask == 0 || mask == UINT32_MAX;
}

#endif
#endif
