#include "harness/secrets/subject.h"

#include <string.h>

enum { SEED_BYTES = 32, MATRIX_INDEX_BYTES = 2 };

static kemrank_kem subject;
static kr_hash_runner *own_hash;
static uint8_t seed[SEED_BYTES];

static bool is_kyber(const kemrank_kem *kem)
{
    return strcmp(kem->family, "kyber") == 0;
}

/* Kyber and Saber, whose keys have the same parts in the same order. */
static bool has_matrix(const kemrank_kem *kem)
{
    return kem->scheme->rank > 1;
}

/* Whether this is a stream of the matrix that waits for its seed, as only in key generation.
 * Kyber's names an entry, and Saber's seed is the output of the first job, a stream too. */
static bool awaits_matrix_seed(const struct kr_hash_job *job, const struct kr_hash_job *first)
{
    if (is_kyber(&subject))
        return job->after && job->tail_bytes == MATRIX_INDEX_BYTES;
    return job->after && first->function == KR_SHAKE128 && job->head == first->out;
}

/* Such a stream is made again from the public seed, so it is public only if it depends on nothing
 * else. */
static KR_NOINLINE void publish_seed(const struct kr_hash_job *jobs, size_t count)
{
    static struct kr_hash_job again[KR_MAX_HASH_JOBS];
    size_t streams = 0;
    for (size_t i = 0; i < count; i++) {
        if (awaits_matrix_seed(&jobs[i], jobs)) {
            if (jobs[i].sponge)
                *jobs[i].sponge = (struct kr_sponge){{0}};
            again[streams] = jobs[i];
            again[streams++].after = 0;
        }
    }
    if (streams == 0)
        return;
    kr_make_public((uint8_t *)again[0].head, SEED_BYTES);
    memcpy(seed, again[0].head, SEED_BYTES);
    own_hash(again, streams);
}

static void hash_and_publish(const struct kr_hash_job *jobs, size_t count)
{
    own_hash(jobs, count);
    publish_seed(jobs, count);
}

const kemrank_kem *kr_subject_open(const char *id)
{
    const kemrank_kem *kem = kemrank_find(id);
    if (!kem || kem->scheme->pk_bytes > KR_ROOM || kem->scheme->sk_bytes > KR_ROOM ||
        kem->scheme->ct_bytes > KR_ROOM ||
        kemrank_prepared_public_key_bytes(kem) > KR_PREPARED_ROOM ||
        kemrank_prepared_secret_key_bytes(kem) > KR_PREPARED_ROOM)
        return NULL;
    subject = *kem;
    own_hash = kem->hash;
    if (has_matrix(kem))
        subject.hash = hash_and_publish;
    return &subject;
}

bool kr_seed_was_published(const uint8_t *pk)
{
    return !has_matrix(&subject) ||
           memcmp(pk + subject.scheme->pk_bytes - SEED_BYTES, seed, SEED_BYTES) == 0;
}

struct kr_span kr_public_part_of_secret_key(const kemrank_kem *kem)
{
    if (!has_matrix(kem))
        return (struct kr_span){0, 0};
    const size_t bytes = kem->scheme->pk_bytes + SEED_BYTES; /* and then comes z */
    return (struct kr_span){kem->scheme->sk_bytes - SEED_BYTES - bytes, bytes};
}

/* Marsaglia's xorshift64. */
void kr_fill(uint8_t *out, size_t bytes, uint32_t number)
{
    uint64_t x = ((uint64_t)number + 1) * 0x9e3779b97f4a7c15U; /* 2^64 over the golden ratio */
    for (size_t i = 0; i < bytes; i++) {
        x ^= x << 13;
        x ^= x >> 7;
        x ^= x << 17;
        out[i] = (uint8_t)(x >> 32);
    }
}
