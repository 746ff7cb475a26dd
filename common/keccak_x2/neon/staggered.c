/* The `keccak` runner of a core that can permute states in vectors and in general registers at
 * once, one kind about twice as fast as the other.
 *
 * While the fast lanes take two permutations, the slow ones take one. Fast lanes choose their jobs
 * first, so the longest chains are theirs. One that finds nothing to start takes over a slow lane's
 * job. */
#include "common/keccak_x2/queue.h"

enum {
    FAST_LANES = KR_KECCAK_FAST_LANES,
    SLOW_LANES = KR_KECCAK_LANES - FAST_LANES,
};

/* Up to KR_KECCAK_GROUP lanes with interleaved states. */
struct group {
    KR_ALIGNED uint64_t states[KR_KECCAK_GROUP_WORDS];
    struct lane lanes[KR_KECCAK_GROUP];
};

/* Gives jobs to the idle lanes, and returns the number of running ones. */
KR_INLINE size_t refill(struct queue *queue, struct group *group, size_t lanes)
{
    size_t running = 0;
    KR_UNROLL
    for (size_t i = 0; i < lanes; i++)
        running +=
            group->lanes[i].job != 0 || queue_start(queue, &group->lanes[i], &group->states[i]);
    return running;
}

/* Moves one job up from the slow lanes, if they have any. A fast lane must be idle. */
KR_INLINE bool take_over(struct group *fast, struct group *slow)
{
    const size_t to = FAST_LANES > 1 && fast->lanes[0].job != 0;
    const size_t from = SLOW_LANES > 1 && slow->lanes[0].job == 0;
    if (slow->lanes[from].job == 0)
        return false;
    lane_move(&fast->lanes[to], &fast->states[to], &slow->lanes[from], &slow->states[from]);
    return true;
}

KR_INLINE void absorb(struct group *group, size_t lanes)
{
    KR_UNROLL
    for (size_t i = 0; i < lanes; i++)
        if (group->lanes[i].job != 0 && group->lanes[i].suffix != 0)
            lane_absorb(&group->lanes[i], &group->states[i]);
}

KR_INLINE void squeeze(struct queue *queue, struct group *group, size_t lanes)
{
    KR_UNROLL
    for (size_t i = 0; i < lanes; i++)
        if (group->lanes[i].job != 0 && group->lanes[i].suffix == 0 &&
            lane_squeeze(&group->lanes[i], &group->states[i]))
            queue_finish(queue, &group->lanes[i], &group->states[i]);
}

void KR_COMMON_NAME(keccak)(const struct kr_hash_job *jobs, size_t count)
{
    const bool staggers = outgrows(jobs, count, FAST_LANES);
    struct queue queue = queue_of(jobs, count);
    struct group fast, slow;
    bool halfway = false; /* through the slow lanes' permutation */

    for (size_t i = 0; i < KR_KECCAK_GROUP; i++)
        fast.lanes[i].job = slow.lanes[i].job = 0;
    while (queue.unfinished != 0) {
        size_t running = refill(&queue, &fast, FAST_LANES);
        if (running < FAST_LANES && !halfway)
            running += take_over(&fast, &slow);
        const bool all_lanes = halfway || (staggers && running == FAST_LANES &&
                                           refill(&queue, &slow, SLOW_LANES) == SLOW_LANES);

        if (!all_lanes && (FAST_LANES == 1 || running == 1)) {
            const size_t i = FAST_LANES > 1 && fast.lanes[0].job == 0;
            if (fast.lanes[i].job == 0) /* While jobs are unfinished, one of them can start. */
                __builtin_unreachable();
            lane_run_alone(&fast.lanes[i], &fast.states[i]);
            queue_finish(&queue, &fast.lanes[i], &fast.states[i]);
            continue;
        }
        absorb(&fast, FAST_LANES);
        if (all_lanes) {
            if (!halfway)
                absorb(&slow, SLOW_LANES);
            KR_COMMON_NAME(keccak_staggered)(fast.states, slow.states, halfway);
            if (halfway)
                squeeze(&queue, &slow, SLOW_LANES);
            halfway = !halfway;
        } else if (FAST_LANES > 1) {
            KR_COMMON_NAME(keccak_x2)(fast.states);
        }
        squeeze(&queue, &fast, FAST_LANES);
    }
}

const size_t KR_COMMON_NAME(keccak_stack) = 2 * sizeof(struct group) + KR_KECCAK_PERMUTE_STACK;
