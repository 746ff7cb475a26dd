/* One job's progress through its sponge. Word i of its state is state[i * KR_KECCAK_GROUP]. */
#ifndef KR_KECCAK_X2_LANE_H
#define KR_KECCAK_X2_LANE_H

#include <string.h>

#include "common/keccak_x2/permute.h"

#define WORD(state, i) (state)[(i) * KR_KECCAK_GROUP]

struct lane {
    const uint8_t *in, *tail; /* `in` moves on to the tail when the head runs out */
    uint8_t *out;
    struct kr_sponge *sponge;
    size_t in_bytes, tail_bytes, skip_bytes, out_bytes;
    size_t rate;
    uint32_t job;   /* as a bit of `after` */
    uint8_t suffix; /* zero once all input is absorbed */
};

enum { SEED_BYTES = 32, SHORT_WORDS = KR_SHA3_512_RATE / 8 };

/* Most jobs hash a seed, and perhaps a nonce or a second seed. That fits the shortest block. */
KR_INLINE bool is_short(const struct kr_hash_job *job)
{
    return job->head_bytes == SEED_BYTES && !job->sponge &&
           (job->tail_bytes < 8 || job->tail_bytes == SEED_BYTES);
}

/* Writes the first SHORT_WORDS of a short job's block, `stride` apart, without the padding's end.
 */
KR_INLINE void write_short_block(uint64_t *block, size_t stride, const struct kr_hash_job *job)
{
    enum { SEED_WORDS = SEED_BYTES / 8 };
    uint64_t last = kr_keccak_suffix(job->function);

    KR_UNROLL
    for (size_t i = 0; i < SEED_WORDS; i++)
        memcpy(&block[i * stride], job->head + 8 * i, 8);
    block += SEED_WORDS * stride;
    if (job->tail_bytes == SEED_BYTES) {
        KR_UNROLL
        for (size_t i = 0; i < SEED_WORDS; i++)
            memcpy(&block[i * stride], job->tail + 8 * i, 8);
        block[SEED_WORDS * stride] = last;
        return;
    }
    for (size_t i = job->tail_bytes; i > 0; i--)
        last = last << 8 | job->tail[i - 1];
    KR_UNROLL
    for (size_t i = 0; i <= SEED_WORDS; i++)
        block[i * stride] = i == 0 ? last : 0;
}

KR_INLINE void lane_start(struct lane *lane, uint64_t *state, const struct kr_hash_job *job,
                          uint32_t bit)
{
    lane->job = bit;
    lane->rate = kr_keccak_rate(job->function);
    lane->sponge = job->sponge;
    lane->out = job->out;
    lane->out_bytes = job->out_bytes;
    lane->skip_bytes = job->skip_bytes;

    if (is_short(job)) {
        KR_UNROLL
        for (size_t i = SHORT_WORDS; i < KR_KECCAK_WORDS; i++)
            WORD(state, i) = 0;
        write_short_block(state, KR_KECCAK_GROUP, job);
        WORD(state, lane->rate / 8 - 1) ^= (uint64_t)KR_KECCAK_PAD_END << 56;
        lane->suffix = 0;
        return;
    }
    static const struct kr_sponge fresh;
    const uint64_t *words = (job->sponge ? job->sponge : &fresh)->words;
    KR_UNROLL
    for (size_t i = 0; i < KR_KECCAK_WORDS; i++)
        WORD(state, i) = words[i];
    lane->in = job->head;
    lane->in_bytes = job->head_bytes;
    lane->tail = job->tail;
    lane->tail_bytes = job->tail_bytes;
    lane->suffix = job->sponge && !job->head ? 0 : kr_keccak_suffix(job->function);
}

KR_INLINE void lane_end(struct lane *lane, const uint64_t *state)
{
    lane->job = 0;
    if (!lane->sponge)
        return;
    for (size_t i = 0; i < KR_KECCAK_WORDS; i++)
        lane->sponge->words[i] = WORD(state, i);
}

/* Hands a job and its state to an idle lane. */
KR_INLINE void lane_move(struct lane *to, uint64_t *to_state, struct lane *from,
                         const uint64_t *from_state)
{
    *to = *from;
    from->job = 0;
    KR_UNROLL
    for (size_t i = 0; i < KR_KECCAK_WORDS; i++)
        WORD(to_state, i) = WORD(from_state, i);
}

/* These two move the whole words of at most a block, in straight runs of 16, 8, 4, 2 and 1. */

KR_INLINE void add_words(uint64_t *restrict state, const uint8_t *restrict in, size_t bytes)
{
    KR_UNROLL
    for (size_t run = 16; run > 0; run /= 2) {
        if ((bytes & 8 * run) == 0)
            continue;
        KR_UNROLL
        for (size_t i = 0; i < run; i++) {
            uint64_t word;
            memcpy(&word, in + 8 * i, sizeof word);
            WORD(state, i) ^= word;
        }
        state = &WORD(state, run);
        in += 8 * run;
    }
}

KR_INLINE void copy_words(uint8_t *restrict out, const uint64_t *restrict state, size_t bytes)
{
    KR_UNROLL
    for (size_t run = 16; run > 0; run /= 2) {
        if ((bytes & 8 * run) == 0)
            continue;
        KR_UNROLL
        for (size_t i = 0; i < run; i++)
            memcpy(out + 8 * i, &WORD(state, i), sizeof *state);
        state = &WORD(state, run);
        out += 8 * run;
    }
}

/* Absorbs the next block, with the padding if the input ends in it. */
KR_INLINE void lane_absorb(struct lane *lane, uint64_t *state)
{
    size_t filled = 0;

    if (lane->in_bytes < lane->rate && lane->tail_bytes > 0) {
        filled = lane->in_bytes;
        add_words(state, lane->in, filled);
        lane->in = lane->tail;
        lane->in_bytes = lane->tail_bytes;
        lane->tail_bytes = 0;
    }
    const uint8_t *in = lane->in;
    size_t bytes = lane->in_bytes, room = lane->rate - filled;
    if (bytes >= room) {
        add_words(&WORD(state, filled / 8), in, room);
        lane->in += room;
        lane->in_bytes -= room;
        if (lane->in_bytes + lane->out_bytes == 0)
            lane->suffix = 0;
        return;
    }

    uint64_t last = lane->suffix;
    for (; bytes % 8 != 0; bytes--)
        last = last << 8 | in[bytes - 1];
    add_words(&WORD(state, filled / 8), in, bytes);
    WORD(state, (filled + bytes) / 8) ^= last;
    WORD(state, lane->rate / 8 - 1) ^= (uint64_t)KR_KECCAK_PAD_END << 56;
    lane->suffix = 0;
}

/* Squeezes the block that the last permutation made. Returns whether the job is finished. */
KR_INLINE bool lane_squeeze(struct lane *lane, const uint64_t *state)
{
    if (lane->skip_bytes > 0) {
        lane->skip_bytes -= lane->rate;
        return false;
    }
    uint8_t *out = lane->out;
    if (lane->rate == KR_SHAKE128_RATE && lane->out_bytes >= KR_SHAKE128_RATE) { /* most are */
        copy_words(out, state, KR_SHAKE128_RATE);
        lane->out += KR_SHAKE128_RATE;
        lane->out_bytes -= KR_SHAKE128_RATE;
        return lane->out_bytes == 0;
    }
    size_t bytes = lane->out_bytes < lane->rate ? lane->out_bytes : lane->rate;
    copy_words(out, state, bytes);
    for (size_t i = bytes - bytes % 8; i < bytes; i++)
        out[i] = (uint8_t)(WORD(state, bytes / 8) >> 8 * (i % 8));
    lane->out += bytes;
    lane->out_bytes -= bytes;
    return lane->out_bytes == 0;
}

/* Takes a job to its end on one lane. Whole blocks stream while the state stays in registers. */
KR_INLINE void lane_run_alone(struct lane *lane, uint64_t *state)
{
    const size_t rate = lane->rate;

    while (lane->suffix != 0) {
        if (lane->in_bytes >= rate) {
            const size_t left =
                KR_COMMON_NAME(keccak_x1)(state, lane->in, NULL, lane->in_bytes, rate);
            lane->in += lane->in_bytes - left;
            lane->in_bytes = left;
            if (left + lane->out_bytes == 0)
                return;
        }
        lane_absorb(lane, state);
        if (lane->suffix != 0)
            kr_keccak_permute_one(state);
    }
    for (; lane->skip_bytes > 0; lane->skip_bytes -= rate)
        kr_keccak_permute_one(state);
    if (lane->out_bytes >= rate) {
        const size_t left =
            KR_COMMON_NAME(keccak_x1)(state, NULL, lane->out, lane->out_bytes, rate);
        lane->out += lane->out_bytes - left;
        lane->out_bytes = left;
    }
    if (lane->out_bytes > 0) {
        kr_keccak_permute_one(state);
        lane_squeeze(lane, state);
    }
}

#endif
