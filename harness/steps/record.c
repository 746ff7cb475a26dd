/* kemrank-record [--without FEATURE]... [--peer ID FILE]... TASK: writes the address of each
 * instruction that one call executes, as 64-bit words, then a zero, and then /proc/self/maps.
 * In place of TASK, `features` is as for the probe. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base.h"
#include "harness/probe/peers.h"
#include "harness/probe/probe.h"
#include "harness/steps/stepper.h"
#include "harness/support/text.h"
#include "harness/workloads/workload.h"

static void *workload;
static int status;

static void run(void)
{
    status = kr_workload_run(workload);
}

/* No operation prints, so this interrupts no other use of the stream. */
static struct kr_stops record(const mcontext_t *registers)
{
    fwrite(&registers->gregs[REG_RIP], sizeof(greg_t), 1, stdout);
    return (struct kr_stops){0};
}

int main(int argc, char **argv)
{
    int first = 1 + kr_probe_hide_features(argc - 1, argv + 1);
    first += kr_peers_admit(argc - first, argv + first);
    if (argc != first + 1)
        kr_refuse("usage: kemrank-record [--without FEATURE]... [--peer ID FILE]... TASK");
    if (strcmp(argv[first], "features") == 0)
        return kr_probe_features();
    const size_t bytes = kr_workload_bytes(argv[first], 1);
    workload = bytes ? aligned_alloc(KR_ALIGNMENT, bytes) : NULL;
    if (!workload || kr_workload_open(workload, argv[first], 1, 0))
        kr_refuse("cannot run %s", argv[first]);
    run(); /* The first call may bind symbols, or detect the CPU. */
    kr_step_through(run, record);

    fwrite(&(greg_t){0}, sizeof(greg_t), 1, stdout);
    FILE *maps = fopen("/proc/self/maps", "r");
    if (!maps)
        kr_refuse("cannot read /proc/self/maps");
    for (int c; (c = getc(maps)) != EOF;)
        putchar(c);
    fclose(maps);
    return status != 0;
}
