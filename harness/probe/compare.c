/* The `compare` command. It checks a task through the workload that would be timed, and replies
 * with `failure`, which is null if the task passed. */
#include <stdio.h>
#include <string.h>

#include "harness/probe/probe.h"
#include "harness/support/guarded.h"
#include "harness/support/text.h"
#include "harness/workloads/workload.h"
#include "harness/workloads/workload_kinds.h"

struct result {
    size_t bytes;
    KR_ALIGNED uint8_t data[KR_KERNEL_RESULT_BYTES];
};

static bool equal(const struct result *a, const struct result *b)
{
    return a->bytes == b->bytes && memcmp(a->data, b->data, a->bytes) == 0;
}

/* Runs a kernel once in a work area of its own. False if it wrote outside that. */
static bool run_guarded(struct result *result, const struct kr_kernel *kernel, unsigned seed)
{
    struct kr_guarded work = kr_guarded_new(kernel->work_bytes, 0);
    kr_kernel_setup(kernel, work.data, seed);
    kernel->run(work.data);
    result->bytes = kernel->result(result->data, work.data);
    return kr_guarded_free(&work);
}

static const char *compare_kernel(const struct kr_workload *workload)
{
    static struct result timed, again, wanted;
    const struct kr_kernel *kernel = workload->task.kernel;
    const struct kr_kernel *reference = kr_task_reference(&workload->task);
    if (!reference)
        return "this build has no ref kernel to compare it with";
    if (!run_guarded(&again, kernel, workload->index))
        return "wrote outside its work area";
    if (!run_guarded(&wanted, reference, workload->index))
        return "its ref kernel wrote outside its work area";
    timed.bytes = kernel->result(timed.data, workload->slot);
    if (timed.bytes < 1 || timed.bytes > KR_KERNEL_RESULT_BYTES)
        return "its result is empty or too long";
    if (!equal(&timed, &again))
        return "gave two results for one input";
    return equal(&timed, &wanted) ? NULL : "differs from ref";
}

static const char *compare_case(struct kr_workload *workload)
{
    if (kr_workload_run(workload))
        return "reported an error";
    if (workload->task.kind != KR_TASK_MULTIPLIER)
        return compare_kernel(workload);
    return kr_product_workload_is_right(workload) ? NULL : "differs from schoolbook";
}

static const char *compare(const char *name, unsigned cases)
{
    struct kr_task task;
    if (!kr_task_find(&task, name))
        return "this build has no such task that this CPU can run";
    if (task.kind == KR_TASK_KEM)
        kr_refuse("'%s' is checked through the answer command", name);

    struct kr_guarded memory = kr_guarded_new(kr_workload_bytes(name, cases), 0);
    const char *failure = NULL;
    if (kr_workload_open(memory.data, name, cases, 0))
        failure = "its inputs could not be made";
    for (unsigned i = 0; i < cases && !failure; i++) {
        failure = compare_case((struct kr_workload *)memory.data);
        kr_workload_next(memory.data);
    }
    struct kr_workload *workload = (struct kr_workload *)memory.data;
    for (unsigned i = 0; task.kind == KR_TASK_MULTIPLIER && !failure; i++) {
        if (!kr_product_workload_extreme(workload, i))
            break;
        failure = compare_case(workload) ? "differs from schoolbook at the extremes" : NULL;
    }
    return kr_guarded_free(&memory) || failure ? failure : "wrote outside its memory";
}

int kr_probe_compare(unsigned cases)
{
    for (const char *name; (name = kr_read_line());) {
        const char *failure = compare(name, cases);
        if (failure)
            printf("{\"failure\":\"%s\"}\n", failure);
        else
            puts("{\"failure\":null}");
    }
    return 0;
}
