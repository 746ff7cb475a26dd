#include "harness/support/guarded.h"

#include <stdlib.h>
#include <string.h>

#include "harness/support/text.h"

#define CANARY 0xa5
#define CANARY_BYTES 256

struct kr_guarded kr_guarded_new(size_t bytes, size_t offset)
{
    const size_t total = KR_ROUND_UP(offset + bytes + 2 * CANARY_BYTES, KR_ALIGNMENT);
    uint8_t *block = aligned_alloc(KR_ALIGNMENT, total);
    if (!block)
        kr_refuse("out of memory");
    memset(block, CANARY, total);
    return (struct kr_guarded){block + CANARY_BYTES + offset, block, bytes};
}

bool kr_guarded_free(struct kr_guarded *buffer)
{
    const uint8_t *before = buffer->data - CANARY_BYTES, *after = buffer->data + buffer->bytes;
    bool intact = true;
    for (size_t i = 0; i < CANARY_BYTES; i++)
        intact &= before[i] == CANARY && after[i] == CANARY;
    free(buffer->block);
    return intact;
}
