/* AES-256 in counter mode on AES-NI, or on VAES with two or four blocks to a vector.
 *
 * Meson compiles this a second time, with VAES and KR_AES_WIDE, and the first copy hands over to
 * that one where the CPU allows. */
#include "common/nineties/x86/aes.h"
#include "common/cpu.h"

/* Enough vectors in flight to hide the latency of a round. */
#define BATCH 8

/* Encrypts a constant number of vectors, writes at most `bytes` of them, and advances the counters.
 * A partial vector passes through `last`. */
KR_INLINE void write_batch(uint8_t *out, size_t bytes, size_t vectors, const blocks *keys,
                           words *counters, blocks *last)
{
    blocks x[BATCH];

    KR_UNROLL
    for (size_t v = 0; v < vectors; v++)
        x[v] = next_counters(counters) ^ keys[0];
    KR_UNROLL
    for (size_t round = 1; round < KR_AES256_ROUNDS; round++) {
        KR_UNROLL
        for (size_t v = 0; v < vectors; v++)
            x[v] = AES_ROUND(x[v], keys[round]);
    }
    KR_UNROLL
    for (size_t v = 0; v < vectors; v++) {
        const blocks stream = AES_LAST_ROUND(x[v], keys[KR_AES256_ROUNDS]);
        if (bytes < sizeof stream) {
            *last = stream;
            break;
        }
        memcpy(out, &stream, sizeof stream);
        out += sizeof stream;
        bytes -= sizeof stream;
    }
    kr_copy_short(out, (const uint8_t *)last, bytes, sizeof *last);
}

kr_hash_runner KR_COMMON_NAME(aes256_ctr_wide);

#ifdef KR_AES_WIDE
void KR_COMMON_NAME(aes256_ctr_wide)(const struct kr_hash_job *jobs, size_t count)
#else
void KR_COMMON_NAME(aes256_ctr)(const struct kr_hash_job *jobs, size_t count)
#endif
{
#ifndef KR_AES_WIDE
    if (kr_cpu_features() & KR_CPU_VAES) {
        KR_COMMON_NAME(aes256_ctr_wide)(jobs, count);
        return;
    }
#endif
    const size_t batch_bytes = BATCH * sizeof(blocks);
    blocks keys[KR_AES256_ROUNDS + 1], last;

    expand_key(keys, jobs->head);
    for (const struct kr_hash_job *job = jobs; job < jobs + count; job++) {
        words counters = first_counters(job);
        uint8_t *out = job->out;
        size_t left = job->out_bytes;

        for (; left >= batch_bytes; left -= batch_bytes, out += batch_bytes)
            write_batch(out, batch_bytes, BATCH, keys, &counters, &last);
        if (left > batch_bytes / 2)
            write_batch(out, left, BATCH, keys, &counters, &last);
        else if (left > batch_bytes / 4)
            write_batch(out, left, BATCH / 2, keys, &counters, &last);
        else if (left > 0)
            write_batch(out, left, BATCH / 4, keys, &counters, &last);
    }
}

#ifndef KR_AES_WIDE
/* The round keys and a batch, in whole vectors. */
const size_t KR_COMMON_NAME(nineties_stack) = KR_LARGER(sizeof(kr_xv[KR_AES256_ROUNDS + 1 + BATCH]),
                                                        KR_SHA2_STACK);
#endif
