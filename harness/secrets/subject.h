/* The implementation under test, and the only values that the checks take to be public although
 * they share their origin with a secret. The library's objects are those that users link. */
#ifndef KR_SECRETS_SUBJECT_H
#define KR_SECRETS_SUBJECT_H

#include "schemes/kem.h"

#define KR_ROOM 16384
#define KR_PREPARED_ROOM ((size_t)1 << 20)

struct kr_buffers {
    uint8_t coins[KR_ROOM], pk[KR_ROOM], sk[KR_ROOM], ct[KR_ROOM], ss[KR_SHARED_SECRET_BYTES];
};

struct kr_span {
    size_t start, bytes;
};

/* NULL unless this CPU runs the implementation, and it fits the buffers. Its key generation passes
 * a matrix's seed to kr_make_public before the matrix is sampled. */
const kemrank_kem *kr_subject_open(const char *id);

/* Each program defines this. */
void kr_make_public(uint8_t *memory, size_t bytes);

/* Whether what the last key generation passed to kr_make_public is indeed in its public key. */
bool kr_seed_was_published(const uint8_t *pk);

/* Kyber's and Saber's copy of the public key, and its hash. */
struct kr_span kr_public_part_of_secret_key(const kemrank_kem *kem);

/* Bytes that look random. */
void kr_fill(uint8_t *out, size_t bytes, uint32_t number);

#endif
