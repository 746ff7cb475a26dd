/* Buffers that show a write past either end. */
#ifndef KR_GUARDED_H
#define KR_GUARDED_H

#include "common/base.h"

/* Exactly `bytes` of memory between two canaries, `offset` bytes past a 64-byte boundary. */
struct kr_guarded {
    uint8_t *data, *block;
    size_t bytes;
};
struct kr_guarded kr_guarded_new(size_t bytes, size_t offset);

/* Frees the memory, and tells whether both canaries were intact. */
bool kr_guarded_free(struct kr_guarded *buffer);

#endif
