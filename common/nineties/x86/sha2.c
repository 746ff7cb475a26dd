/* SHA-512 on x86, and SHA-256 without SHA-NI.
 *
 * Blocks go in batches, whose schedule is made during the first one's rounds. The loops take only
 * eight rounds at a time, so that they stay in Intel's cache of decoded instructions. */
#include "common/nineties/x86/aes_beside.h"

/* Every CPU runs SHA-512, and lanes lose where a vector addition takes two cycles. */
#if KR_X86 == 512 && KR_SHA2_BITS == 256
#include "common/nineties/x86/sha256_lanes.h"
#else
#include "common/nineties/x86/sha2_scalar.h"
#endif

/* A one bit and the length follow the message. */
KR_INLINE size_t padded_bytes(const struct kr_hash_job *job)
{
    const size_t bytes = (size_t)job->head_bytes + job->tail_bytes;
    return KR_ROUND_UP(bytes + 1 + 2 * sizeof(sha2_word), SHA2_BLOCK);
}

/* Copies what the block at byte `start` of the message has of a part that lies at byte `first`. */
KR_INLINE void copy_overlap(uint8_t *block, size_t start, const uint8_t *part, size_t first,
                            size_t bytes)
{
    const size_t from = kr_larger(start, first);
    const size_t to = first + bytes < start + SHA2_BLOCK ? first + bytes : start + SHA2_BLOCK;
    if (from < to)
        memcpy(block + (from - start), part + (from - first), to - from);
}

/* Puts together the block at byte `start` of the padded message. */
static KR_NOINLINE void gather_block(uint8_t block[SHA2_BLOCK], const struct kr_hash_job *job,
                                     size_t start)
{
    const size_t bytes = (size_t)job->head_bytes + job->tail_bytes;
    const uint64_t length = __builtin_bswap64(8 * bytes);

    memset(block, 0, SHA2_BLOCK);
    copy_overlap(block, start, job->head, 0, job->head_bytes);
    copy_overlap(block, start, job->tail, job->head_bytes, job->tail_bytes);
    if (bytes - start < SHA2_BLOCK)
        block[bytes - start] = 0x80;
    if (start + SHA2_BLOCK == padded_bytes(job))
        memcpy(block + SHA2_BLOCK - sizeof length, &length, sizeof length);
}

/* Finds the batch at byte `start`, and returns how many blocks it has. Others repeat the first. */
KR_INLINE size_t find_batch(const uint8_t *batch[SHA2_BATCH], uint8_t room[SHA2_BATCH][SHA2_BLOCK],
                            const struct kr_hash_job *job, size_t start)
{
    size_t count = 0;
    KR_UNROLL
    for (size_t i = 0; i < SHA2_BATCH; i++, start += SHA2_BLOCK) {
        if (start + SHA2_BLOCK <= job->head_bytes) {
            batch[count++] = job->head + start;
        } else if (i == 0 || start < padded_bytes(job)) {
            gather_block(room[i], job, start);
            batch[count++] = room[i];
        } else {
            batch[i] = batch[0];
        }
    }
    return count;
}

/* Does a multiple of eight rounds. With a window, the schedule keeps sixteen words ahead of them,
 * from the first round on. With streams, each eight write a pair of blocks to `out`. */
KR_INLINE void run_rounds(struct variables *x, sha2_word *addends, size_t rounds,
                          struct window *window, struct streams *beside, uint8_t *out)
{
    const sha2_word *constants = SHA2_ROUND_CONSTANTS + 16;
#pragma GCC unroll 1
    for (const sha2_word *end = addends + addend_offset(rounds); addends != end;) {
        struct pair pair;
        KR_UNROLL
        for (unsigned i = 0; i < 4; i++) {
            if (beside)
                advance_pair(&pair, i, beside, out);
            two_rounds(x, 2 * i, addends + addend_offset(EARLY_ROUNDS));
            if (window)
                *(word_pairs *)(addends + addend_offset(16 + 2 * i)) =
                    extend_schedule(window, i, constants + 2 * i);
        }
        if (window)
            turn_window(window);
        if (beside)
            out += PAIR_BYTES;
        constants += 8;
        addends += addend_offset(8);
    }
}

/* The rounds of one block. The first of a batch has the window. */
KR_INLINE void run_block(struct variables *x, sha2_word *addends, bool first, struct window *window,
                         struct streams *beside, uint8_t *out)
{
    const size_t scheduling = first ? SHA2_ROUNDS - 16 : 0;
    if (first)
        run_rounds(x, addends, scheduling, window, beside, out);
    run_rounds(x, addends + addend_offset(scheduling), SHA2_ROUNDS - scheduling, NULL, beside,
               beside ? out + scheduling / 8 * PAIR_BYTES : NULL);
}

KR_INLINE void hash(const struct kr_hash_job *job, struct streams *beside)
{
    uint8_t room[SHA2_BATCH][SHA2_BLOCK];
    union addends addends;
    struct chain chain;

    addends.pairs[SHA2_ROUNDS / 2] = (word_pairs){0};
    start_chain(&chain);
    for (size_t start = 0; start < padded_bytes(job); start += sizeof room) {
        const uint8_t *batch[SHA2_BATCH];
        const size_t count = find_batch(batch, room, job, start);
        struct window window;

        start_schedule(&window, &addends, batch);
        for (size_t i = 0; i < count; i++) {
            uint8_t *out = beside ? start_share(beside) : NULL;
            struct variables x;

            start_block(&x, &chain, addends_of(&addends, i));
            if (out)
                run_block(&x, addends_of(&addends, i), i == 0, &window, beside, out);
            else
                run_block(&x, addends_of(&addends, i), i == 0, &window, NULL, NULL);
            end_block(&chain, &x);
            if (out)
                end_share(beside);
        }
    }

    sha2_word digest[8];
    KR_UNROLL
    for (size_t i = 0; i < 8; i++)
        digest[i] = SHA2_SWAP_BYTES(chain_word(&chain, i));
    memcpy(job->out, digest, job->out_bytes);
}

#if KR_SHA2_BITS == 256
size_t KR_COMMON_NAME(sha256_beside_aes)(const struct kr_hash_job *job,
                                         const struct kr_hash_job *aes, size_t count)
{
    struct streams streams;
    start_streams(&streams, aes, count);
    hash(job, &streams);
    return (size_t)(end_streams(&streams) - aes);
}
#else
void SHA2_HASH(const struct kr_hash_job *job)
{
    hash(job, NULL);
}
#endif
