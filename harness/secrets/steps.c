/* kemrank-steps ID: steps through the trials that cli/constant_time/stepping.py asks for.
 *
 * A request is the line `MODE PATH OPERATION TRIAL`, and its reply `= RIGHT VALUE FEATURES`. RIGHT
 * says whether the outputs were as expected, and FEATURES is as the probe prints them. By MODE:
 *
 *   watch    VALUE is whether the operation asked for the CPU's features
 *   digest   VALUE is a digest of all stops, and of the registers that steer the code after each
 *   list     the same, after a line `ADDRESS WORD...` for each stop
 *
 * At a new stop it prints `? ADDRESS`, and reads `COUNT ADDRESS... COUNT WORD...`: the next stops,
 * and the words of kr_step_word that steer the code up to them. Numbers are hexadecimal. */
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/cpu.h"
#include "harness/probe/probe.h"
#include "harness/secrets/trials.h"
#include "harness/steps/stepper.h"

#define PATIENCE_SECONDS 3600 /* for one trial */

struct stride {
    uintptr_t start; /* first, as the key */
    struct kr_stops stops;
    size_t count;
    unsigned words[];
};

static uint64_t value;
static bool listing;

/* The input ends when the driver is done, or gone. */
static const char *read_word(void)
{
    static char word[32];
    if (scanf("%31s", word) != 1)
        _exit(0);
    return word;
}

static uint64_t read_number(void)
{
    return strtoull(read_word(), NULL, 16);
}

static int by_start(const void *a, const void *b)
{
    const uintptr_t left = *(const uintptr_t *)a, right = *(const uintptr_t *)b;
    return (left > right) - (left < right);
}

/* No operation allocates or prints, so a signal's handler may. */
static const struct stride *stride_from(uintptr_t start)
{
    static void *known;
    struct stride *const *found = (struct stride *const *)tfind(&start, &known, by_start);
    if (found)
        return *found;
    printf("? %" PRIxPTR "\n", start);
    fflush(stdout);
    struct kr_stops stops = {.count = read_number()};
    for (size_t i = 0; i < stops.count && i < KR_COUNT(stops.at); i++)
        stops.at[i] = read_number();
    const size_t count = read_number();
    if (count > KR_STEP_WORDS)
        abort();
    struct stride *stride = malloc(sizeof *stride + count * sizeof *stride->words);
    if (!stride)
        abort();
    *stride = (struct stride){start, stops, count};
    for (size_t i = 0; i < count; i++)
        stride->words[i] = (unsigned)read_number();
    if (!tsearch(stride, &known, by_start))
        abort();
    return stride;
}

/* A round of SplitMix64. It is one to one, so a lone difference always shows. */
static void note(uint64_t word)
{
    value ^= word;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    if (listing)
        printf("%" PRIx64 " ", word);
}

static struct kr_stops trace(const mcontext_t *registers)
{
    const struct stride *stride = stride_from((uintptr_t)registers->gregs[REG_RIP]);
    note(stride->start);
    for (size_t i = 0; i < stride->count; i++)
        note(kr_step_word(registers, stride->words[i]));
    if (listing)
        putchar('\n');
    return stride->stops;
}

/* After the first call, it waits at a function that no operation calls. */
static struct kr_stops watch(const mcontext_t *registers)
{
    value |= (uintptr_t)registers->gregs[REG_RIP] == (uintptr_t)kr_cpu_features;
    return (struct kr_stops){1,
                             {value ? (uintptr_t)kr_cpu_choose_path : (uintptr_t)kr_cpu_features}};
}

static void serve(void)
{
    const char *mode = read_word();
    kr_step_observer *observer = strcmp(mode, "watch") == 0 ? watch : trace;
    listing = strcmp(mode, "list") == 0;
    kr_cpu_choose_path((unsigned)read_number());
    const enum kr_operation operation = (enum kr_operation)read_number();
    const unsigned trial = (unsigned)read_number();
    alarm(PATIENCE_SECONDS);
    kr_trials_load(operation, trial);
    value = 0;
    kr_step_through(kr_trials_run, observer);
    printf("= %x %" PRIx64 " ", kr_trials_finish(), value);
    kr_probe_features();
    fflush(stdout);
}

int main(int argc, char **argv)
{
    if (argc != 2 || !kr_trials_open(argv[1]))
        return 2;
    for (;;)
        serve();
}
