/* Saber's hashes, as jobs for the runner.
 *
 * The matrix is one long stream, and the digest of its product another. Where KR_HASH_IN_PARTS, the
 * end of the matrix is made only as rows need it, beside the digest of the rows before. */
#ifndef KR_SABER_JOBS_H
#define KR_SABER_JOBS_H

#include "common/keccak/keccak.h"
#include "schemes/saber/params.h"

/* Appends a job to a list, and returns its bit. */
KR_INLINE uint32_t add_job(struct kr_hash_job *jobs, size_t *count, struct kr_hash_job job)
{
    jobs[*count] = job;
    return KR_AFTER((*count)++);
}

KR_INLINE struct kr_hash_job shake_job(void *out, uint16_t bytes, const uint8_t *seed,
                                       uint32_t after)
{
    return (struct kr_hash_job){KR_SHAKE128,  after,
                                .head = seed, .head_bytes = SABER_SEED_BYTES,
                                .out = out,   .out_bytes = bytes};
}

/* out = H(in). */
KR_INLINE struct kr_hash_job digest_job(uint8_t *out, const void *in, uint16_t bytes)
{
    return (struct kr_hash_job){KR_SHA3_256, .head = in, .head_bytes = bytes, .out = out,
                                .out_bytes = SABER_SEED_BYTES};
}

/* out = H(left || right) or G(left || right). */
KR_INLINE struct kr_hash_job pair_job(enum kr_hash_function function, uint8_t *out,
                                      const uint8_t *left, const uint8_t *right, uint32_t after)
{
    return (struct kr_hash_job){
        .function = function,
        .after = after,
        .head = left,
        .head_bytes = SABER_SEED_BYTES,
        .tail = right,
        .tail_bytes = SABER_SEED_BYTES,
        .out = out,
        .out_bytes = function == KR_SHA3_512 ? 2 * SABER_SEED_BYTES : SABER_SEED_BYTES,
    };
}

/* How far the two long hashes have come. */
struct long_hashes {
    KR_ALIGNED uint8_t matrix[SABER_L][SABER_L][SABER_Q_BYTES];
    size_t made, digested; /* bytes */
    struct kr_sponge matrix_sponge, *digest_sponge;
};

KR_INLINE bool has_entries(const struct long_hashes *h, size_t entries)
{
    return !KR_HASH_IN_PARTS || h->made >= entries * SABER_Q_BYTES;
}

/* Makes more of the matrix, until it has this many entries. */
KR_INLINE struct kr_hash_job more_matrix_job(struct long_hashes *h, size_t entries)
{
    const size_t start = h->made;
    const size_t blocks = kr_keccak_blocks(KR_SHAKE128, entries * SABER_Q_BYTES - 1) + 1;
    h->made = entries < SABER_L * SABER_L ? blocks * KR_SHAKE128_RATE : sizeof h->matrix;
    return (struct kr_hash_job){KR_SHAKE128, .out = (uint8_t *)h->matrix + start,
                                .out_bytes = (uint16_t)(h->made - start),
                                .sponge = &h->matrix_sponge};
}

/* Starts the matrix, and makes at least this many entries. */
KR_INLINE struct kr_hash_job matrix_job(struct long_hashes *h, size_t entries, const uint8_t *seed,
                                        uint32_t after)
{
    struct kr_hash_job job = shake_job(h->matrix, sizeof h->matrix, seed, after);
    h->made = sizeof h->matrix;
    if (KR_HASH_IN_PARTS && entries < SABER_L * SABER_L) {
        h->made = 0;
        h->matrix_sponge = (struct kr_sponge){{0}};
        job.out_bytes = more_matrix_job(h, entries).out_bytes;
        job.sponge = &h->matrix_sponge;
    }
    return job;
}

/* The sponge belongs on the wiped stack, since the check for residue cannot tell that a key or a
 * ciphertext is public. */
KR_INLINE void start_digest(struct long_hashes *h, struct kr_sponge *sponge)
{
    h->digested = 0;
    if (KR_HASH_IN_PARTS) {
        *sponge = (struct kr_sponge){{0}};
        h->digest_sponge = sponge;
    }
}

/* Absorbs the new whole blocks among the first `bytes` of a string. There must be some. */
KR_INLINE struct kr_hash_job more_digest_job(struct long_hashes *h, const void *in, size_t bytes)
{
    const size_t start = h->digested;
    h->digested = kr_keccak_blocks(KR_SHA3_256, bytes) * kr_keccak_rate(KR_SHA3_256);
    return (struct kr_hash_job){KR_SHA3_256, .head = (const uint8_t *)in + start,
                                .head_bytes = (uint16_t)(h->digested - start),
                                .sponge = h->digest_sponge};
}

/* out = H(in), of which more_digest_job may have taken a part. */
KR_INLINE struct kr_hash_job last_digest_job(struct long_hashes *h, uint8_t *out, const void *in,
                                             size_t bytes)
{
    struct kr_hash_job job =
        digest_job(out, (const uint8_t *)in + h->digested, (uint16_t)(bytes - h->digested));
    job.sponge = KR_HASH_IN_PARTS && h->digested > 0 ? h->digest_sponge : NULL;
    return job;
}

#endif
