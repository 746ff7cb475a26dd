/* Memory between two pages that fault on any access. */
#ifndef KR_TEST_FENCE_H
#define KR_TEST_FENCE_H

#include "tests/support/check.h"

struct fenced {
    uint8_t *start, *end;
};

#ifdef __wasm__

/* Only the end of its memory faults in Wasm, so only the newest area has a fence, after it. */
static inline struct fenced test_fence(size_t bytes)
{
    const size_t page = 1 << 16;
    EXPECT(__builtin_wasm_memory_grow(0, KR_CEIL_DIV(bytes, page)) != SIZE_MAX, "out of memory");
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Wasm gives the end of its memory as a number.
    uint8_t *end = (uint8_t *)(__builtin_wasm_memory_size(0) * page);
    return (struct fenced){end - KR_ROUND_UP(bytes, 4096), end};
}

#else

#include <sys/mman.h>
#include <unistd.h>

static inline struct fenced test_fence(size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), inner = KR_ROUND_UP(bytes, page);
    uint8_t *all = mmap(NULL, inner + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(all != MAP_FAILED && mprotect(all + page, inner, PROT_READ | PROT_WRITE) == 0,
           "cannot map a buffer");
    return (struct fenced){all + page, all + page + inner};
}

#endif

#endif
