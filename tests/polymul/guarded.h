/* Buffers of an exact size, full of junk, between guard bytes. */
#ifndef KR_TEST_GUARDED_H
#define KR_TEST_GUARDED_H

#include <string.h>

#include "tests/support/check.h"

enum { GUARD_BYTES = 256, GUARD_VALUE = 0xa5 };

struct guarded {
    void *data;
    size_t bytes;
    void *allocation;
};

/* The data is aligned to `alignment`, at most KR_ALIGNMENT, and to nothing larger. */
static inline struct guarded guarded_new(size_t bytes, size_t alignment)
{
    size_t boundary = 2 * (size_t)KR_ALIGNMENT;
    size_t total = KR_ROUND_UP(alignment + GUARD_BYTES + bytes + GUARD_BYTES, boundary);
    uint8_t *allocation = aligned_alloc(boundary, total);

    EXPECT(allocation, "out of memory");
    memset(allocation, GUARD_VALUE, total);
    return (struct guarded){allocation + alignment + GUARD_BYTES, bytes, allocation};
}

/* Frees the buffer, and tells whether its guards were intact. */
static inline bool guarded_free(struct guarded buffer)
{
    const uint8_t *before = (const uint8_t *)buffer.data - GUARD_BYTES;
    const uint8_t *after = (const uint8_t *)buffer.data + buffer.bytes;
    bool intact = true;

    for (size_t i = 0; i < GUARD_BYTES; i++)
        intact &= before[i] == GUARD_VALUE && after[i] == GUARD_VALUE;
    free(buffer.allocation);
    return intact;
}

#endif
