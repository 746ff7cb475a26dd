/* Traps between two rows, under the watchdog and macOS's rules for signals. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define MOST_CALLS 10
#define LOOPED 99

static void (*handler)(int number);

static void count_call(int number)
{
    static volatile sig_atomic_t calls;
    if (++calls > MOST_CALLS)
        _exit(LOOPED);
    handler(number);
}

static int sigaction_of_macos(int number, const struct sigaction *wanted, struct sigaction *old)
{
    struct sigaction action = *wanted;
    if (number == SIGILL || number == SIGTRAP)
        action.sa_flags &= ~(int)SA_RESETHAND;
    handler = action.sa_handler;
    action.sa_handler = count_call;
    return sigaction(number, &action, old);
}

#define sigaction(number, wanted, old) sigaction_of_macos(number, wanted, old)
#include "harness/timing/watchdog.c"

int main(int argc, char **argv)
{
    kr_watch_row(0);
    kr_watch_nothing();
    return raise(atoi(argv[argc - 1]));
}
