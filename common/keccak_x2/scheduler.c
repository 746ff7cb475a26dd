/* The `keccak` runner for any number of lanes.
 *
 * Running jobs hold the lowest lanes, so that each step can use the narrowest permutation that
 * covers them. A job keeps its state in place, interleaved with its neighbours', until it ends or
 * moves down into a lane that nothing else can fill. */
#include "common/ct.h"
#include "common/keccak_x2/lane.h"

struct scheduler {
    struct kr_keccak_states states;
    struct lane lanes[KR_KECCAK_LANES];
    const struct kr_hash_job *jobs;
    uint32_t waiting, unfinished; /* sets of jobs */
};

KR_INLINE uint64_t *state_of(struct scheduler *s, size_t lane)
{
    return &s->states.groups[lane / KR_KECCAK_GROUP][0][lane % KR_KECCAK_GROUP];
}

KR_INLINE size_t permutations(const struct kr_hash_job *job)
{
    size_t last_out = (size_t)job->skip_bytes + job->out_bytes - (job->out_bytes > 0);
    return kr_keccak_blocks(job->function, (size_t)job->head_bytes + job->tail_bytes) +
           kr_keccak_blocks(job->function, last_out) + 1;
}

/* If all else fits the free lanes beside the first job, more lanes would only slow that one. */
KR_INLINE size_t choose_width(const struct kr_hash_job *jobs, size_t count)
{
    if (KR_KECCAK_FREE_LANES == 1 || count <= KR_KECCAK_FREE_LANES)
        return KR_KECCAK_LANES;
    size_t room = (KR_KECCAK_FREE_LANES - 1) * permutations(&jobs[0]), others = 0;
    for (size_t i = 1; i < count && others <= room; i++)
        others += permutations(&jobs[i]);
    // NOLINTNEXTLINE(bugprone-branch-clone): in Wasm, every lane is free.
    return others <= room ? KR_KECCAK_FREE_LANES : KR_KECCAK_LANES;
}

/* With eight lanes a list has phases that want different widths: ML-KEM's matrix fits beside H(ek),
 * and its noise comes after both. So whenever all lanes are idle, the jobs that are ready choose.
 */
KR_INLINE size_t revise_width(const struct scheduler *s, size_t width)
{
    if (KR_KECCAK_LANES < 8 || s->waiting != s->unfinished)
        return width;
    size_t first = 0, total = 0;
    for (uint32_t rest = s->waiting; rest != 0; rest &= rest - 1) {
        const struct kr_hash_job *job = &s->jobs[__builtin_ctz(rest)];
        if ((job->after & s->unfinished) == 0) {
            total += permutations(job);
            first = first > 0 ? first : total;
        }
    }
    // NOLINTNEXTLINE(bugprone-branch-clone)
    return total <= KR_KECCAK_FREE_LANES * first ? KR_KECCAK_FREE_LANES : KR_KECCAK_LANES;
}

/* Gives the lane the first job whose inputs exist, if there is one. */
KR_INLINE bool start_next(struct scheduler *s, size_t lane)
{
    for (uint32_t rest = s->waiting; rest != 0; rest &= rest - 1) {
        unsigned index = (unsigned)__builtin_ctz(rest);
        if ((s->jobs[index].after & s->unfinished) == 0) {
            s->waiting &= ~KR_AFTER(index);
            lane_start(&s->lanes[lane], state_of(s, lane), &s->jobs[index], KR_AFTER(index));
            return true;
        }
    }
    return false;
}

static void move_lane(struct scheduler *s, size_t to, size_t from)
{
    s->lanes[to] = s->lanes[from];
    KR_UNROLL
    for (size_t i = 0; i < KR_KECCAK_WORDS; i++)
        WORD(state_of(s, to), i) = WORD(state_of(s, from), i);
    s->lanes[from].job = 0;
}

/* Fills the free lanes below `width`, closes any gaps, and returns the number of running jobs. */
KR_INLINE size_t refill(struct scheduler *s, size_t width)
{
    size_t running = 0;

    while (running < width && (s->lanes[running].job != 0 || start_next(s, running)))
        running++;
    for (size_t lane = KR_KECCAK_LANES - 1; lane > running; lane--) {
        if (s->lanes[lane].job == 0)
            continue;
        move_lane(s, running, lane);
        while (running < lane && s->lanes[running].job != 0)
            running++;
    }
    return running;
}

KR_INLINE void finish(struct scheduler *s, struct lane *lane)
{
    s->unfinished &= ~lane->job;
    lane->job = 0;
}

/* Nothing can join a job that runs alone, so it streams as many whole blocks as it has. Returns
 * whether there were any. */
KR_INLINE bool stream(struct scheduler *s)
{
    struct lane *lane = &s->lanes[0];

    if (lane->suffix != 0 && lane->in_bytes >= lane->rate) {
        size_t left =
            KR_COMMON_NAME(keccak_x1)(&s->states, lane->in, NULL, lane->in_bytes, lane->rate);
        lane->in += lane->in_bytes - left;
        lane->in_bytes = left;
        return true;
    }
    if (lane->suffix == 0 && lane->skip_bytes == 0 && lane->out_bytes >= lane->rate) {
        size_t left =
            KR_COMMON_NAME(keccak_x1)(&s->states, NULL, lane->out, lane->out_bytes, lane->rate);
        lane->out += lane->out_bytes - left;
        lane->out_bytes = left;
        if (left == 0)
            finish(s, lane);
        return true;
    }
    return false;
}

/* Takes the running jobs through permutations until one of them ends. */
KR_INLINE void advance(struct scheduler *s, size_t running)
{
    for (uint32_t before = s->unfinished; s->unfinished == before;) {
        if (running == 1 && stream(s))
            continue;
        KR_UNROLL
        for (size_t i = 0; i < KR_KECCAK_LANES; i++)
            if (i < running && s->lanes[i].suffix != 0)
                lane_absorb(&s->lanes[i], state_of(s, i));
        kr_keccak_permute_lanes(&s->states, running);
        KR_UNROLL
        for (size_t i = 0; i < KR_KECCAK_LANES; i++)
            if (i < running && s->lanes[i].suffix == 0 &&
                lane_squeeze(&s->lanes[i], state_of(s, i)))
                finish(s, &s->lanes[i]);
    }
}

void KR_COMMON_NAME(keccak)(const struct kr_hash_job *jobs, size_t count)
{
    size_t width = choose_width(jobs, count);
    struct scheduler s;

    s.jobs = jobs;
    s.waiting = s.unfinished = (uint32_t)(((uint64_t)1 << count) - 1);
    for (size_t i = 0; i < KR_KECCAK_LANES; i++)
        s.lanes[i].job = 0;
    width = revise_width(&s, width);
    for (size_t running; (running = refill(&s, width)) > 0; width = revise_width(&s, width))
        advance(&s, running);
    kr_wipe(&s.states, sizeof s.states);
}
