/* SHA-2's blocks and padding. */
#include "common/nineties/sha2.h"

struct sha2 {
    sha2_word state[8];
    uint8_t block[SHA2_BLOCK];
    size_t filled;
};

static void absorb(struct sha2 *hash, const uint8_t *in, size_t bytes)
{
    while (bytes > 0) {
        size_t part = bytes - bytes % SHA2_BLOCK;
        if (hash->filled == 0 && part > 0) {
            SHA2_COMPRESS(hash->state, in, part / SHA2_BLOCK);
        } else {
            size_t room = SHA2_BLOCK - hash->filled;
            part = bytes < room ? bytes : room;
            memcpy(hash->block + hash->filled, in, part);
            hash->filled = (hash->filled + part) % SHA2_BLOCK;
            if (hash->filled == 0)
                SHA2_COMPRESS(hash->state, hash->block, 1);
        }
        in += part;
        bytes -= part;
    }
}

/* A one bit, zeros, and the length in the block's last two words. */
static void pad(struct sha2 *hash, uint64_t message_bytes)
{
    uint64_t length = __builtin_bswap64(8 * message_bytes);

    hash->block[hash->filled++] = 0x80;
    memset(hash->block + hash->filled, 0, SHA2_BLOCK - hash->filled);
    if (hash->filled > SHA2_BLOCK - 2 * sizeof(sha2_word)) {
        SHA2_COMPRESS(hash->state, hash->block, 1);
        memset(hash->block, 0, SHA2_BLOCK);
    }
    memcpy(hash->block + SHA2_BLOCK - sizeof length, &length, sizeof length);
    SHA2_COMPRESS(hash->state, hash->block, 1);
}

void SHA2_HASH(const struct kr_hash_job *job)
{
    struct sha2 hash;

    memcpy(hash.state, SHA2_INITIAL, sizeof hash.state);
    hash.filled = 0;
    absorb(&hash, job->head, job->head_bytes);
    absorb(&hash, job->tail, job->tail_bytes);
    pad(&hash, (uint64_t)job->head_bytes + job->tail_bytes);
    for (size_t i = 0; i < 8; i++)
        hash.state[i] = SHA2_SWAP_BYTES(hash.state[i]);
    memcpy(job->out, hash.state, job->out_bytes);
}
