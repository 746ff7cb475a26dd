/* A `keccak` runner for any number of lanes that advance in step.
 *
 * Running jobs hold the lowest lanes, so that each step can use the narrowest permutation that
 * covers them. A job keeps its state in place, interleaved with its neighbours', until it ends or
 * moves down into a lane that nothing else can fill. */
#include "common/keccak_x2/queue.h"

struct scheduler {
    KR_ALIGNED uint64_t
        states[KR_CEIL_DIV(KR_KECCAK_LANES, KR_KECCAK_GROUP) * KR_KECCAK_GROUP_WORDS];
    struct lane lanes[KR_KECCAK_LANES];
    struct queue queue;
};

KR_INLINE uint64_t *state_of(struct scheduler *s, size_t lane)
{
    return &s->states[kr_keccak_state_of(lane)];
}

/* With eight lanes a list has phases that want different widths: ML-KEM's matrix fits beside H(ek),
 * and its noise comes after both. So whenever all lanes are idle, the jobs that are ready choose.
 */
KR_INLINE size_t revise_width(const struct queue *queue, size_t width)
{
    if (KR_KECCAK_LANES < 8 || queue->waiting != queue->unfinished)
        return width;
    size_t first = 0, total = 0;
    for (uint32_t rest = queue->waiting; rest != 0; rest &= rest - 1) {
        const struct kr_hash_job *job = &queue->jobs[__builtin_ctz(rest)];
        if ((job->after & queue->unfinished) == 0) {
            total += permutations(job);
            first = first > 0 ? first : total;
        }
    }
    // NOLINTNEXTLINE(bugprone-branch-clone): in Wasm, every lane is free.
    return total <= KR_KECCAK_FREE_LANES * first ? KR_KECCAK_FREE_LANES : KR_KECCAK_LANES;
}

/* Fills the free lanes below `width`, closes any gaps, and returns the number of running jobs. */
KR_INLINE size_t refill(struct scheduler *s, size_t width)
{
    size_t running = 0;

    if (width > KR_KECCAK_LANES)
        __builtin_unreachable();
    while (running < width && (s->lanes[running].job != 0 ||
                               queue_start(&s->queue, &s->lanes[running], state_of(s, running))))
        running++;
    for (size_t lane = KR_KECCAK_LANES - 1; lane > running; lane--) {
        if (s->lanes[lane].job == 0)
            continue;
        lane_move(&s->lanes[running], state_of(s, running), &s->lanes[lane], state_of(s, lane));
        while (running < lane && s->lanes[running].job != 0)
            running++;
    }
    return running;
}

/* Takes the running jobs through permutations until one of them ends. */
KR_INLINE void advance(struct scheduler *s, size_t running)
{
    if (running == 1) {
        lane_run_alone(&s->lanes[0], state_of(s, 0));
        queue_finish(&s->queue, &s->lanes[0], state_of(s, 0));
        return;
    }
    for (uint32_t before = s->queue.unfinished; s->queue.unfinished == before;) {
        KR_UNROLL
        for (size_t i = 0; i < KR_KECCAK_LANES; i++)
            if (i < running && s->lanes[i].suffix != 0)
                lane_absorb(&s->lanes[i], state_of(s, i));
        kr_keccak_permute_lanes(s->states, running);
        KR_UNROLL
        for (size_t i = 0; i < KR_KECCAK_LANES; i++)
            if (i < running && s->lanes[i].suffix == 0 &&
                lane_squeeze(&s->lanes[i], state_of(s, i)))
                queue_finish(&s->queue, &s->lanes[i], state_of(s, i));
    }
}

void KR_COMMON_NAME(keccak)(const struct kr_hash_job *jobs, size_t count)
{
    // NOLINTNEXTLINE(bugprone-branch-clone)
    size_t width =
        outgrows(jobs, count, KR_KECCAK_FREE_LANES) ? KR_KECCAK_LANES : KR_KECCAK_FREE_LANES;
    struct scheduler s;

    s.queue = queue_of(jobs, count);
    for (size_t i = 0; i < KR_KECCAK_LANES; i++)
        s.lanes[i].job = 0;
    width = revise_width(&s.queue, width);
    for (size_t running; (running = refill(&s, width)) > 0; width = revise_width(&s.queue, width))
        advance(&s, running);
}

const size_t KR_COMMON_NAME(keccak_stack) = sizeof(struct scheduler) + KR_KECCAK_PERMUTE_STACK;
