/* The exports of workloads.wasm: the probe's `list` and `compare`, and kernels and products to
 * time. KEMs are checked and timed through the npm package instead. */
#include <stdio.h>
#include <stdlib.h>

#include "common/base.h"
#include "harness/probe/probe.h"
#include "harness/support/text.h"
#include "harness/workloads/workload.h"

#define EXPORT(name) __attribute__((export_name(name)))

EXPORT("list") void kr_wasm_list(void)
{
    kr_probe_list();
    fflush(stdout);
}

EXPORT("compare") void kr_wasm_compare(unsigned cases)
{
    kr_print_whole_lines();
    kr_probe_compare(cases);
}

/* The workload of the task that the next line of input names, or NULL. It is never freed. */
EXPORT("open") void *kr_wasm_open(unsigned pool)
{
    const char *task = kr_read_line();
    const size_t bytes = task ? kr_workload_bytes(task, pool) : 0;
    void *memory = bytes ? aligned_alloc(KR_ALIGNMENT, bytes) : NULL;
    if (memory && kr_workload_open(memory, task, pool, 0) == 0)
        return memory;
    free(memory);
    return NULL;
}

/* Moves to the next input and runs it so many times. Nonzero on failure. */
EXPORT("repeat") int kr_wasm_repeat(void *memory, unsigned calls)
{
    int failed = 0;
    kr_workload_next(memory);
    while (calls--)
        failed |= kr_workload_run(memory);
    return failed;
}
