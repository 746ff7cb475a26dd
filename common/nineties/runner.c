/* The `nineties` runner. It takes jobs in order, and hands runs of AES jobs over together.
 * Only x86 without SHA-NI takes some early, to run them beside a long hash. */
#include "common/cpu.h"
#include "common/nineties/nineties.h"

/* The end of the run of AES jobs from `first` that share its key and need no job from `next` on. */
static size_t end_of_run(const struct kr_hash_job *jobs, size_t first, size_t count, size_t next)
{
    size_t end = first + 1;
    while (end < count && jobs[end].function == KR_AES256_CTR &&
           jobs[end].head == jobs[first].head && jobs[end].after >> next == 0)
        end++;
    return end;
}

/* Runs SHA-256 job `i`. The AES jobs before `*early` have run, and it may add to them. */
KR_INLINE void run_sha256(const struct kr_hash_job *jobs, size_t i, size_t count, size_t *early)
{
#if KR_X86
    enum { LONG_BYTES = 256 };
    if (!(kr_cpu_features() & KR_CPU_SHA_NI)) {
        size_t first = i + 1;
        while (first < count && jobs[first].function != KR_AES256_CTR)
            first++;
        if (jobs[i].head_bytes < LONG_BYTES || *early > i || first == count ||
            jobs[first].after >> i != 0) {
            KR_COMMON_NAME(sha256_beside_aes)(&jobs[i], jobs, 0);
            return;
        }
        const size_t ready = end_of_run(jobs, first, count, i) - first;
        *early = first + KR_COMMON_NAME(sha256_beside_aes)(&jobs[i], &jobs[first], ready);
        return;
    }
#endif
    (void)count, (void)early;
    KR_COMMON_NAME(sha256)(&jobs[i]);
}

void KR_COMMON_NAME(nineties)(const struct kr_hash_job *jobs, size_t count)
{
    size_t early = 0;
    for (size_t i = 0; i < count;) {
        if (jobs[i].function == KR_SHA256) {
            run_sha256(jobs, i++, count, &early);
        } else if (jobs[i].function == KR_SHA512) {
            KR_COMMON_NAME(sha512)(&jobs[i++]);
        } else if (i < early) {
            i = early;
        } else {
            size_t end = end_of_run(jobs, i, count, i);
            KR_COMMON_NAME(aes256_ctr)(&jobs[i], end - i);
            i = end;
        }
    }
}
