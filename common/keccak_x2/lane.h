/* One job's progress through its sponge. Word i of its state is state[i * KR_KECCAK_GROUP]. */
#ifndef KR_KECCAK_X2_LANE_H
#define KR_KECCAK_X2_LANE_H

#include <string.h>

#include "common/keccak_x2/permute.h"

#define WORD(state, i) (state)[(i) * KR_KECCAK_GROUP]

struct lane {
    const uint8_t *in, *tail; /* `in` moves on to the tail when the head runs out */
    uint8_t *out;
    size_t in_bytes, tail_bytes, skip_bytes, out_bytes;
    size_t rate;
    uint32_t job;   /* as a bit of `after` */
    uint8_t suffix; /* zero once the padding is absorbed */
};

KR_INLINE void lane_start(struct lane *lane, uint64_t *state, const struct kr_hash_job *job,
                          uint32_t bit)
{
    *lane = (struct lane){
        .in = job->head,
        .tail = job->tail,
        .out = job->out,
        .in_bytes = job->head_bytes,
        .tail_bytes = job->tail_bytes,
        .skip_bytes = job->skip_bytes,
        .out_bytes = job->out_bytes,
        .rate = kr_keccak_rate(job->function),
        .job = bit,
        .suffix = kr_keccak_suffix(job->function),
    };
    KR_UNROLL
    for (size_t i = 0; i < KR_KECCAK_WORDS; i++)
        WORD(state, i) = 0;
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
    size_t bytes = lane->out_bytes < lane->rate ? lane->out_bytes : lane->rate;
    copy_words(out, state, bytes);
    for (size_t i = bytes - bytes % 8; i < bytes; i++)
        out[i] = (uint8_t)(WORD(state, bytes / 8) >> 8 * (i % 8));
    lane->out += bytes;
    lane->out_bytes -= bytes;
    return lane->out_bytes == 0;
}

#endif
