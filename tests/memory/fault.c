#include "tests/memory/fault.h"

#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/check.h"

static char message[256];

static void report(int signal)
{
    (void)signal;
    _exit(write(STDERR_FILENO, message, strlen(message)) < 0 ? 2 : 1);
}

void on_fault_say(const char *format, ...)
{
    static _Thread_local bool installed;
    static char room[1 << 18]; /* for the handler, since the stack may be what ran out */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (installed)
        return;

    const stack_t stack = {.ss_sp = room, .ss_size = sizeof room};
    const struct sigaction action = {.sa_handler = report, .sa_flags = SA_ONSTACK};
    installed = !sigaltstack(&stack, NULL) && !sigaction(SIGSEGV, &action, NULL) &&
                !sigaction(SIGBUS, &action, NULL);
    EXPECT(installed, "no handler for faults");
}
