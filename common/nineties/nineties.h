/* The parts of the `nineties` runner: SHA-256, SHA-512 and AES-256 in counter mode. */
#ifndef KR_NINETIES_H
#define KR_NINETIES_H

#include <string.h>

#include "common/hash.h"
#include "common/stack.h"

#define KR_AES256_ROUNDS 14

void KR_COMMON_NAME(sha256)(const struct kr_hash_job *job);
void KR_COMMON_NAME(sha512)(const struct kr_hash_job *job);

/* Runs one or more AES jobs that have the same key and do not depend on each other. */
void KR_COMMON_NAME(aes256_ctr)(const struct kr_hash_job *jobs, size_t count);

/* On x86, `sha256` needs SHA-NI, and this does not. Beside the hash it runs the first of `count`
 * such AES jobs, as many as it has time for, and returns their number. */
size_t KR_COMMON_NAME(sha256_beside_aes)(const struct kr_hash_job *job,
                                         const struct kr_hash_job *aes, size_t count);

kr_hash_runner KR_COMMON_NAME(nineties);

/* The runner's stack. The AES source defines it, as at least that of SHA-2's state and schedule. */
extern const size_t KR_COMMON_NAME(nineties_stack);
#define KR_SHA2_STACK (KR_X86 ? 2304 : 768)

/* A job's counter block with the counter at zero. */
KR_INLINE void kr_aes_nonce(uint64_t block[2], const struct kr_hash_job *job)
{
    uint64_t low = 0, high = 0;
    for (size_t i = job->tail_bytes; i > 0; i--) {
        high = high << 8 | low >> 56;
        low = low << 8 | job->tail[i - 1];
    }
    block[0] = low;
    block[1] = high;
}

/* Copies fewer than `limit` bytes, a constant power of two, without a call. */
KR_INLINE void kr_copy_short(uint8_t *to, const uint8_t *from, size_t bytes, size_t limit)
{
    KR_UNROLL
    for (size_t run = limit / 2; run > 0; run /= 2) {
        if ((bytes & run) == 0)
            continue;
        memcpy(to, from, run);
        to += run;
        from += run;
    }
}

#endif
