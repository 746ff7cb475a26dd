/* The `keccak` runner of one lane. */
#include "common/keccak_x2/lane.h"

#if KR_NEON && !KR_FOR_M1 /* where that lane is in general registers */
#define HAS_SHORT

/* The state of such a job never reaches memory. */
KR_INLINE void run_short(const struct kr_hash_job *job)
{
    uint64_t block[SHORT_WORDS];

    write_short_block(block, 1, job);
    if (job->function == KR_SHA3_512)
        block[SHORT_WORDS - 1] ^= (uint64_t)KR_KECCAK_PAD_END << 56;
    KR_COMMON_NAME(keccak_short)(block, job->out, job->out_bytes, kr_keccak_rate(job->function));
}
#endif

void KR_COMMON_NAME(keccak)(const struct kr_hash_job *jobs, size_t count)
{
    for (const struct kr_hash_job *job = jobs; count > 0; count--, job++) {
#ifdef HAS_SHORT
        if (is_short(job) && job->skip_bytes == 0 && job->out_bytes % 8 == 0) {
            run_short(job);
            continue;
        }
#endif
        KR_ALIGNED uint64_t state[KR_KECCAK_GROUP_WORDS];
        struct lane lane;
        lane_start(&lane, state, job, 0);
        lane_run_alone(&lane, state);
        lane_end(&lane, state);
    }
}

const size_t KR_COMMON_NAME(keccak_stack) =
    sizeof(uint64_t[KR_KECCAK_GROUP_WORDS + SHORT_WORDS]) + KR_KECCAK_PERMUTE_STACK;
