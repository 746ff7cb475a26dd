#include "harness/workloads/workload.h"

#include "harness/workloads/backend.h"
#include "harness/workloads/workload_kinds.h"

#define HEADER_BYTES KR_ROUND_UP(sizeof(struct kr_workload), KR_ALIGNMENT)

/* The high bytes of a linear congruential generator with Knuth's MMIX constants. */
void kr_seeded_bytes(void *out, size_t bytes, uint64_t seed)
{
    uint64_t state = ~seed;
    for (size_t i = 0; i < bytes; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        ((uint8_t *)out)[i] = (uint8_t)(state >> 56);
    }
}

void kr_kernel_setup(const struct kr_kernel *kernel, void *work, uint64_t seed)
{
    KR_ALIGNED uint8_t random[KR_KERNEL_RANDOM_BYTES];
    kr_seeded_bytes(random, sizeof random, seed);
    kernel->setup(work, random);
}

static int run_kernel(const struct kr_workload *workload)
{
    workload->task.kernel->run(workload->slot);
    return 0;
}

static bool plan(struct kr_workload *workload, const char *task, unsigned pool)
{
    *workload = (struct kr_workload){.pool = pool};
    if (pool < 1 || pool > KR_MAX_POOL || !kr_task_find(&workload->task, task))
        return false;
    if (workload->task.kind == KR_TASK_KEM) {
        kr_kem_workload_plan(workload);
    } else if (workload->task.kind == KR_TASK_MULTIPLIER) {
        kr_product_workload_plan(workload);
    } else {
        workload->run = run_kernel;
        workload->slot_bytes = workload->task.kernel->work_bytes;
    }
    workload->scratch_bytes = KR_ROUND_UP(workload->scratch_bytes, KR_ALIGNMENT);
    workload->slot_bytes = KR_ROUND_UP(workload->slot_bytes, KR_ALIGNMENT);
    return true;
}

static int fill(const struct kr_workload *workload)
{
    if (workload->task.kind == KR_TASK_KEM)
        return kr_kem_workload_fill(workload);
    if (workload->task.kind == KR_TASK_MULTIPLIER)
        return kr_product_workload_fill(workload);
    kr_kernel_setup(workload->task.kernel, workload->slot, workload->index);
    return 0;
}

size_t kr_workload_bytes(const char *task, unsigned pool)
{
    struct kr_workload workload;
    if (!plan(&workload, task, pool))
        return 0;
    return HEADER_BYTES + workload.scratch_bytes + pool * workload.slot_bytes;
}

int kr_workload_open(void *memory, const char *task, unsigned pool, int shake_coins)
{
    struct kr_workload *workload = memory;
    if (!plan(workload, task, pool))
        return 1;
    /* A peer borrows the Keccak of one of ours, which a program of peers alone may lack. */
    if (workload->task.kind == KR_TASK_KEM && (shake_coins || !kr_as_peer(workload->task.kem))) {
        workload->expander = kr_shake_of(workload->task.kem);
        workload->shake = shake_coins ? workload->expander : NULL;
        if (shake_coins && !workload->shake)
            return 1;
    }
    workload->scratch = (uint8_t *)memory + HEADER_BYTES;
    workload->slot = workload->slots = workload->scratch + workload->scratch_bytes;
    for (unsigned i = 0; i < pool; i++) {
        if (fill(workload))
            return 1;
        kr_workload_next(workload);
    }
    return 0;
}

void kr_workload_next(void *memory)
{
    struct kr_workload *workload = memory;
    if (++workload->index == workload->pool)
        workload->index = 0;
    workload->slot = workload->slots + workload->index * workload->slot_bytes;
}

int kr_workload_run(void *memory)
{
    const struct kr_workload *workload = memory;
    return workload->run(workload);
}
