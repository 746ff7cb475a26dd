/* The portable `keccak` runner: one sponge, one job after another. */
#include <string.h>

#include "common/keccak/keccak.h"

struct sponge {
    union {
        uint64_t words[KR_KECCAK_WORDS];
        uint8_t bytes[8 * KR_KECCAK_WORDS];
    };
    size_t rate, position;
};

static void absorb(struct sponge *sponge, const uint8_t *in, size_t bytes)
{
    while (bytes > 0) {
        size_t room = sponge->rate - sponge->position, part = bytes < room ? bytes : room;
        uint8_t *to = sponge->bytes + sponge->position;
        for (size_t i = 0; i < part; i++)
            to[i] ^= in[i];
        in += part;
        bytes -= part;
        sponge->position += part;
        if (sponge->position == sponge->rate) {
            KR_COMMON_NAME(keccak_permute)(sponge->words);
            sponge->position = 0;
        }
    }
}

static void run_job(const struct kr_hash_job *job)
{
    struct sponge sponge = {.rate = kr_keccak_rate(job->function)};

    if (job->sponge)
        memcpy(sponge.words, job->sponge->words, sizeof sponge.words);
    absorb(&sponge, job->head, job->head_bytes);
    absorb(&sponge, job->tail, job->tail_bytes);
    if (!job->sponge || (job->head && job->out_bytes > 0)) {
        sponge.bytes[sponge.position] ^= kr_keccak_suffix(job->function);
        sponge.bytes[sponge.rate - 1] ^= KR_KECCAK_PAD_END;
    }

    for (size_t done = 0; done < job->skip_bytes; done += sponge.rate)
        KR_COMMON_NAME(keccak_permute)(sponge.words);
    for (size_t done = 0; done < job->out_bytes; done += sponge.rate) {
        size_t left = job->out_bytes - done;
        KR_COMMON_NAME(keccak_permute)(sponge.words);
        memcpy(job->out + done, sponge.bytes, left < sponge.rate ? left : sponge.rate);
    }
    if (job->sponge)
        memcpy(job->sponge->words, sponge.words, sizeof sponge.words);
}

/* A permutation spills up to three states. */
const size_t KR_COMMON_NAME(keccak_stack) = 4 * sizeof(struct sponge);

void KR_COMMON_NAME(keccak)(const struct kr_hash_job *jobs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        run_job(&jobs[i]);
}
