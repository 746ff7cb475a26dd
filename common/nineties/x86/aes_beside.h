/* AES jobs that advance two blocks at a time, between the rounds of a hash. The hash leaves the AES
 * unit idle, and eight of its rounds take about as long as AES-256 does from start to end. */
#ifndef KR_NINETIES_X86_AES_BESIDE_H
#define KR_NINETIES_X86_AES_BESIDE_H

#include "common/nineties/x86/aes.h"

/* What one block of SHA-256 has time for. */
#define PAIR_BYTES (2 * sizeof(blocks))
#define SHARE_BYTES (8 * PAIR_BYTES)

struct streams {
    blocks keys[KR_AES256_ROUNDS + 1];
    words counter;
    const struct kr_hash_job *job, *end;
    size_t written;            /* of that job's bytes */
    uint8_t last[SHARE_BYTES]; /* for a share that is more than the job still lacks */
};

/* Two blocks on their way. */
struct pair {
    blocks x[2];
};

/* Does one of the four quarters of a pair's work. The last writes it out. */
KR_INLINE void advance_pair(struct pair *pair, unsigned quarter, struct streams *s, uint8_t *out)
{
    if (quarter == 0) {
        KR_UNROLL
        for (size_t i = 0; i < 2; i++)
            pair->x[i] = next_counters(&s->counter) ^ s->keys[0];
    }
    KR_UNROLL
    for (size_t round = 1; round < KR_AES256_ROUNDS; round++) {
        if (round / 4 != quarter)
            continue;
        /* Compilers would move these together, and load their key by an instruction of its own. */
        __asm__ volatile("vaesenc %2, %0, %0\nvaesenc %2, %1, %1"
                         : "+x"(pair->x[0]), "+x"(pair->x[1])
                         : "m"(s->keys[round]));
    }
    if (quarter == 3) {
        KR_UNROLL
        for (size_t i = 0; i < 2; i++)
            _mm_storeu_si128((void *)(out + i * sizeof(blocks)),
                             AES_LAST_ROUND(pair->x[i], s->keys[KR_AES256_ROUNDS]));
    }
}

KR_INLINE void start_streams(struct streams *s, const struct kr_hash_job *jobs, size_t count)
{
    s->job = jobs;
    s->end = jobs + count;
    s->written = 0;
    if (count > 0)
        expand_key(s->keys, jobs->head);
}

/* Where the next share goes, or NULL if all jobs are done. */
KR_INLINE uint8_t *start_share(struct streams *s)
{
    if (s->job == s->end)
        return NULL;
    if (s->written == 0)
        s->counter = first_counters(s->job);
    return s->job->out_bytes - s->written < SHARE_BYTES ? s->last : s->job->out + s->written;
}

KR_INLINE void end_share(struct streams *s)
{
    const size_t left = s->job->out_bytes - s->written;
    if (left < SHARE_BYTES)
        kr_copy_short(s->job->out + s->written, s->last, left, SHARE_BYTES);
    s->written += SHARE_BYTES;
    if (left <= SHARE_BYTES) {
        s->job++;
        s->written = 0;
    }
}

/* Completes the job that was begun, and returns the first that was not. */
KR_INLINE const struct kr_hash_job *end_streams(struct streams *s)
{
    while (s->written > 0) {
        uint8_t *out = start_share(s);
#pragma GCC unroll 1
        for (size_t i = 0; i < SHARE_BYTES; i += PAIR_BYTES) {
            struct pair pair;
            KR_UNROLL
            for (unsigned quarter = 0; quarter < 4; quarter++)
                advance_pair(&pair, quarter, s, out + i);
        }
        end_share(s);
    }
    return s->job;
}

#endif
