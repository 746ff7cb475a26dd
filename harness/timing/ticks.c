/* Finds where the scheme's own time goes by interrupting it, so that the code under study is the
 * very code that was checked and timed. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for REG_RIP */
#include <signal.h>
#include <sys/time.h>
#include <time.h>

#include "harness/timing/profile.h"
#include "harness/workloads/workload.h"

#if defined(__APPLE__) && defined(__aarch64__)
#define PROGRAM_COUNTER(context) ((context)->uc_mcontext->__ss.__pc)
#elif defined(__APPLE__) && defined(__x86_64__)
#define PROGRAM_COUNTER(context) ((context)->uc_mcontext->__ss.__rip)
#elif defined(__linux__) && defined(__aarch64__)
#define PROGRAM_COUNTER(context) ((context)->uc_mcontext.pc)
#elif defined(__linux__) && defined(__x86_64__)
#define PROGRAM_COUNTER(context) ((context)->uc_mcontext.gregs[REG_RIP])
#endif

#ifdef PROGRAM_COUNTER

#define SHORTEST_GAP_US 16
#define LONGEST_GAP_US 4096
#define FEWEST_TICKS 200
#define LONG_CALL_TICKS 800
#define PATIENCE_NS 250000000
#define HUNG_TICKS 20000

static struct {
    struct kr_ticks *ticks;
    struct sigaction watchdog;
    uintptr_t last;
    unsigned gap, stalls, random;
} state;
/* Counted by the handler: all ticks, those that were kept, and those since a call last ended. */
static volatile sig_atomic_t seen, kept, unanswered, running;

/* The gaps vary, so that they cannot keep step with the calls. */
static void wind(void)
{
    state.random = state.random * 1664525 + 1013904223;
    const unsigned gap = state.gap + (state.random >> 16) % state.gap;
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = (suseconds_t)gap}, NULL);
}

static void tick(int number, siginfo_t *info, void *context)
{
    (void)info;
    if (!running)
        return;
    const uintptr_t at = (uintptr_t)PROGRAM_COUNTER((ucontext_t *)context);
    /* Where leaving a handler takes longer than the gap, the program would never move on. */
    state.stalls = at == state.last ? state.stalls + 1 : 0;
    state.last = at;
    if ((state.stalls >= 3 || unanswered > LONG_CALL_TICKS) && state.gap < LONGEST_GAP_US) {
        state.gap *= 2;
        state.stalls = 0;
    }
    if (++unanswered > HUNG_TICKS)
        state.watchdog.sa_handler(number);
    seen++;
    if (kr_in_scheme && kept < KR_MAX_TICKS)
        state.ticks->offsets[kept++] = (intptr_t)(at - (uintptr_t)kr_workload_run);
    wind();
}

static int64_t now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

/* A phase's share of the whole has a standard error of at most sqrt(kept) / (2 seen). Ticks are
 * dear, so this settles for 2%. */
static int enough(void)
{
    return seen >= FEWEST_TICKS && (int64_t)seen * seen >= 625 * (int64_t)kept;
}

static uint64_t no_count(void *counter)
{
    (void)counter;
    return 0;
}

void kr_take_ticks(struct kr_ticks *ticks, void *workload)
{
    const struct kr_stopwatch idle = {.read = no_count};
    const struct sigaction action = {.sa_sigaction = tick,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    struct itimerval watchdog_timer;
    setitimer(ITIMER_REAL, &(struct itimerval){0}, &watchdog_timer);
    sigaction(SIGALRM, &action, &state.watchdog);
    state.ticks = ticks;
    state.gap = SHORTEST_GAP_US;
    seen = kept = unanswered = 0;
    running = 1;
    wind();

    /* Only whole calls count, since a part of one would favour its first steps. */
    size_t count = 0;
    const int64_t end = now(CLOCK_MONOTONIC) + PATIENCE_NS;
    const int64_t own_end = now(CLOCK_THREAD_CPUTIME_ID) + PATIENCE_NS;
    for (int failed = 0; !failed && !enough(); unanswered = 0) {
        /* The thread's own clock is dear to read, but a busy machine does not use it up. */
        if (now(CLOCK_MONOTONIC) > end && now(CLOCK_THREAD_CPUTIME_ID) > own_end)
            break;
        double parts[KR_PARTS];
        kr_workload_next(workload);
        failed = kr_time_parts(parts, workload, &idle);
        count = failed || kept == KR_MAX_TICKS ? 0 : (size_t)kept;
    }
    running = 0;
    ticks->count = count;
    ticks->seen = (size_t)seen;
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    sigaction(SIGALRM, &state.watchdog, NULL);
    setitimer(ITIMER_REAL, &watchdog_timer, NULL);
}

#else

void kr_take_ticks(struct kr_ticks *ticks, void *workload)
{
    (void)workload;
    ticks->count = ticks->seen = 0;
}

#endif
