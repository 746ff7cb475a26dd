#include "harness/timing/watchdog.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base.h"

#define PATIENCE_SECONDS 60
#define EXITED 0 /* in place of a signal */

static volatile sig_atomic_t watched = -1;

/* Signal numbers differ between systems, so the reply has words. */
static const struct {
    int number;
    const char *reason;
} endings[] = {
    {SIGSEGV, "crashed with SIGSEGV"},
    {SIGBUS, "crashed with SIGBUS"},
    {SIGILL, "crashed with SIGILL"},
    {SIGFPE, "crashed with SIGFPE"},
    {SIGTRAP, "crashed with SIGTRAP"},
    {SIGABRT, "crashed with SIGABRT"},
    {SIGALRM, "hung"},
    {EXITED, "ended the process"},
};

/* printf is not safe in a signal handler. */
static char *append(char *at, const char *text)
{
    while (*text)
        *at++ = *text++;
    return at;
}

static char *append_number(char *at, int number)
{
    int power = 1;
    while (number / power >= 10)
        power *= 10;
    for (; power; power /= 10)
        *at++ = (char)('0' + number / power % 10);
    return at;
}

static void report(int number)
{
    if (watched < 0) {
        signal(number, SIG_DFL); /* On macOS, SA_RESETHAND would pass over SIGILL and SIGTRAP. */
        raise(number);
        return;
    }
    char line[96];
    char *end = append(append_number(append(line, "{\"failed\":"), watched), ",\"reason\":\"");
    for (size_t i = 0; i < KR_COUNT(endings); i++)
        if (endings[i].number == number)
            end = append(end, endings[i].reason);
    end = append(end, "\"}\n");
    _exit(write(STDOUT_FILENO, line, (size_t)(end - line)) < 0 ? 2 : 1);
}

/* A peer may call exit(). */
static void report_exit(void)
{
    if (watched >= 0)
        report(EXITED);
}

static void install(void)
{
    atexit(report_exit);
    static char stack[1 << 17]; /* The row may have exhausted its own. */
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_handler = report, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < KR_COUNT(endings); i++)
        if (endings[i].number != EXITED)
            sigaction(endings[i].number, &action, NULL);
}

void kr_watch_row(size_t row)
{
    static bool installed;
    if (!installed)
        install();
    installed = true;
    watched = (sig_atomic_t)row;
    alarm(PATIENCE_SECONDS);
}

void kr_watch_nothing(void)
{
    alarm(0);
    watched = -1;
}
