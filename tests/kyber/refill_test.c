/* Rejection sampling when an entry's first blocks run out, for SHAKE and AES.
 *
 * Candidates that are rejected change nothing. So a hash runner that puts some into the matrix's
 * streams must give the same keys and ciphertexts, however many refills they force. */
#include "tests/kyber/session.h"

enum { REAL_BYTES = 1008, PAIR_BYTES = 3, MAX_SEEDS = 1000 };

static kr_hash_runner *real_runner;
static size_t refills, rejected_from, rejected_bytes;

static void counting_runner(const struct kr_hash_job *jobs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        refills += jobs[i].skip_bytes > 0;
    real_runner(jobs, count);
}

static void run_diluted(struct kr_hash_job job)
{
    const size_t block = job.function == KR_SHAKE128 ? KR_SHAKE128_RATE : KR_AES_BLOCK;
    EXPECT(job.skip_bytes % block == 0, "a job skips part of a block");
    refills += job.skip_bytes > 0;

    uint8_t stream[REAL_BYTES];
    struct kr_hash_job whole = job;
    whole.skip_bytes = 0;
    whole.out = stream;
    whole.out_bytes = sizeof stream;
    real_runner(&whole, 1);

    for (size_t i = 0, at = job.skip_bytes; i < job.out_bytes; i++, at++) {
        EXPECT(at < rejected_bytes + REAL_BYTES, "the sampler does not stop");
        if (at < rejected_from)
            job.out[i] = stream[at];
        else
            job.out[i] = at < rejected_from + rejected_bytes ? 0xff : stream[at - rejected_bytes];
    }
}

static void diluting_runner(const struct kr_hash_job *jobs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct kr_hash_job job = jobs[i];
        job.after = 0;
        if (job.tail_bytes == 2) /* the row and the column */
            run_diluted(job);
        else
            real_runner(&job, 1);
    }
}

static void test_refills(const kemrank_kem *kem)
{
    static const size_t rejected_pairs[] = {0, 11, 56, 168, 400};
    static struct session expected, got;
    if (strcmp(kem->multiplier->name, kem->submitted_multiplier) != 0)
        return;

    /* Start from a key for which the real runner refills too. */
    kemrank_kem mock = *kem;
    uint64_t seed = 0;
    real_runner = kem->hash;
    mock.hash = counting_runner;
    for (refills = 0; refills == 0;) {
        EXPECT(++seed < MAX_SEEDS, "%s never refills", kem->id);
        run_session(&expected, &mock, seed);
    }

    mock.hash = diluting_runner;
    for (size_t i = 0; i < KR_COUNT(rejected_pairs); i++) {
        refills = 0;
        rejected_from = i % 2 * 100 * PAIR_BYTES;
        rejected_bytes = rejected_pairs[i] * PAIR_BYTES;
        run_session(&got, &mock, seed);
        EXPECT(refills > 0 && memcmp(&got, &expected, sizeof got) == 0,
               "%s changes with %zu rejected pairs", kem->id, rejected_pairs[i]);
    }
}

int main(void)
{
    for_each_kyber(test_refills);
    return 0;
}
