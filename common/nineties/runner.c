/* The `nineties` runner. It takes jobs in order, and hands runs of AES jobs over together. */
#include "common/nineties/nineties.h"

/* The end of the run of AES jobs from `first` that share its key and need none of each other. */
static size_t end_of_run(const struct kr_hash_job *jobs, size_t first, size_t count)
{
    size_t end = first + 1;
    while (end < count && jobs[end].function == KR_AES256_CTR &&
           jobs[end].head == jobs[first].head && jobs[end].after >> first == 0)
        end++;
    return end;
}

void KR_COMMON_NAME(nineties)(const struct kr_hash_job *jobs, size_t count)
{
    for (size_t i = 0; i < count;) {
        if (jobs[i].function == KR_SHA256) {
            KR_COMMON_NAME(sha256)(&jobs[i++]);
        } else if (jobs[i].function == KR_SHA512) {
            KR_COMMON_NAME(sha512)(&jobs[i++]);
        } else {
            size_t end = end_of_run(jobs, i, count);
            KR_COMMON_NAME(aes256_ctr)(&jobs[i], end - i);
            i = end;
        }
    }
}
