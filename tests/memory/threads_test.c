/* Eight threads run one implementation at once, and each gets the bytes that it gets alone.
 *
 * A thread yields at every hash, so that operations interleave even on one core.
 *
 * Usage: test-memory-threads [ROUNDS [PATTERN...]] */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "tests/memory/exchange.h"
#include "tests/memory/planted.h"

enum { THREADS = 8, SEEDS = 2 };

static const kemrank_kem *subject;
static struct exchange alone[SEEDS], together[THREADS];
static unsigned long rounds;
static atomic_uint arrivals;

static void wait_for_all(void)
{
    const unsigned group = atomic_fetch_add(&arrivals, 1) / THREADS;
    while (atomic_load(&arrivals) / THREADS == group)
        sched_yield();
}

static void yielding_hash(const struct kr_hash_job *jobs, size_t count)
{
    sched_yield();
    subject->hash(jobs, count);
    sched_yield();
}

static void *run(void *argument)
{
    struct exchange *own = argument;
    const size_t seed = (size_t)(own - together) % SEEDS;
    kemrank_kem kem = *subject;
    kem.hash = yielding_hash;
    wait_for_all();
    for (unsigned long round = 0; round < rounds; round++) {
        draw_coins(own, &kem, seed);
        for (int operation = 0; operation < OPERATIONS; operation++)
            perform(&kem, operation, own);
        if (memcmp(own, &alone[seed], sizeof *own) != 0)
            return own;
    }
    return NULL;
}

static void check(const kemrank_kem *kem)
{
    pthread_t threads[THREADS];
    bool differs = false;
    subject = kem;
    atomic_store(&arrivals, 0);
    for (size_t seed = 0; seed < SEEDS; seed++)
        complete(&alone[seed], kem, seed);
    for (size_t i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&threads[i], NULL, run, &together[i]) == 0, "no thread");
    for (size_t i = 0; i < THREADS; i++) {
        void *wrong = NULL;
        EXPECT(pthread_join(threads[i], &wrong) == 0, "pthread_join failed");
        differs |= wrong != NULL;
    }
    EXPECT(!differs, "%s gives other bytes among threads", kem->id);
}

/* Keeps part of the secret in scratch space that all threads share, until all have done so. */
static void share_scratch(uint8_t *ss, const uint8_t *ct, size_t ct_bytes)
{
    static _Atomic uint64_t scratch;
    uint64_t word = 0;
    (void)ct, (void)ct_bytes;
    memcpy(&word, ss, sizeof word);
    scratch = word;
    if (atomic_load(&arrivals) > 0)
        wait_for_all();
    word = scratch;
    memcpy(ss, &word, sizeof word);
}

int main(int argc, char **argv)
{
    const unsigned long wanted = choose(argc, argv, 1);
    rounds = 1;
    expect_caught(check, plant(next_chosen(NULL), share_scratch), "other bytes among threads");
    rounds = wanted;
    FOR_EACH_CHOSEN (kem)
        check(kem);
    return 0;
}
