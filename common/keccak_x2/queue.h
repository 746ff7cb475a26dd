/* The jobs of a list that wait for a lane. */
#ifndef KR_KECCAK_X2_QUEUE_H
#define KR_KECCAK_X2_QUEUE_H

#include "common/keccak_x2/lane.h"

struct queue {
    const struct kr_hash_job *jobs;
    uint32_t waiting, unfinished; /* sets of jobs */
};

KR_INLINE struct queue queue_of(const struct kr_hash_job *jobs, size_t count)
{
    const uint32_t all = (uint32_t)(((uint64_t)1 << count) - 1);
    return (struct queue){jobs, all, all};
}

/* Gives an idle lane the first job whose inputs exist, if there is one. */
KR_INLINE bool queue_start(struct queue *queue, struct lane *lane, uint64_t *state)
{
    for (uint32_t rest = queue->waiting; rest != 0; rest &= rest - 1) {
        const unsigned index = (unsigned)__builtin_ctz(rest);
        if ((queue->jobs[index].after & queue->unfinished) == 0) {
            queue->waiting &= ~KR_AFTER(index);
            lane_start(lane, state, &queue->jobs[index], KR_AFTER(index));
            return true;
        }
    }
    return false;
}

KR_INLINE void queue_finish(struct queue *queue, struct lane *lane, const uint64_t *state)
{
    queue->unfinished &= ~lane->job;
    lane_end(lane, state);
}

KR_INLINE size_t permutations(const struct kr_hash_job *job)
{
    size_t last_out = (size_t)job->skip_bytes + job->out_bytes - (job->out_bytes > 0);
    return kr_keccak_blocks(job->function, (size_t)job->head_bytes + job->tail_bytes) +
           kr_keccak_blocks(job->function, last_out) + 1;
}

/* Whether a list is more than `lanes` lanes can do while its first job lasts. If it is not, more
 * lanes would only slow that job. */
KR_INLINE bool outgrows(const struct kr_hash_job *jobs, size_t count, size_t lanes)
{
    if (lanes == 1 || count <= lanes)
        return count > lanes;
    size_t room = (lanes - 1) * permutations(&jobs[0]), others = 0;
    for (size_t i = 1; i < count && others <= room; i++)
        others += permutations(&jobs[i]);
    return others > room;
}

#endif
