/* kemrank-record [--peer ID FILE]... TASK FEATURES: writes the address of each instruction that one
 * call executes, as 64-bit words. Then come a zero and the text of /proc/self/maps. FEATURES is
 * `all`, or `base` to hide the optional ones of common/cpu.h. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base.h"
#include "common/cpu.h"
#include "harness/probe/peers.h"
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
static void record(const mcontext_t *registers)
{
    fwrite(&registers->gregs[REG_RIP], sizeof(greg_t), 1, stdout);
}

static void hide_optional_features(void)
{
    unsigned path = 0;
    while (kr_cpu_choose_path(path) && kr_cpu_features() & KR_CPU_OPTIONAL)
        path++;
}

int main(int argc, char **argv)
{
    const int first = 1 + kr_peers_admit(argc - 1, argv + 1);
    if (argc != first + 2)
        kr_refuse("usage: kemrank-record [--peer ID FILE]... TASK all|base");
    if (strcmp(argv[first + 1], "base") == 0)
        hide_optional_features();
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
