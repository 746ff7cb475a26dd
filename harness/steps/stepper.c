#include "harness/steps/stepper.h"

#include <signal.h>
#include <stdlib.h>

#include "common/base.h"

#define TRAP_FLAG "0x100"

static kr_step_observer *observe;

/* The kernel clears the trap flag for a handler, and restores it on return. */
static void on_trap(int number, siginfo_t *details, void *context)
{
    (void)number;
    (void)details;
    observe(&((const ucontext_t *)context)->uc_mcontext);
}

/* Since this makes a call, it keeps nothing below its stack pointer for the flags to overwrite. */
static KR_NOINLINE void run_trapped(void (*run)(void))
{
    __asm__ volatile("pushfq; orq $" TRAP_FLAG ", (%%rsp); popfq" : : : "memory", "cc");
    run();
    __asm__ volatile("pushfq; andq $~" TRAP_FLAG ", (%%rsp); popfq" : : : "memory", "cc");
}

void kr_step_through(void (*run)(void), kr_step_observer *observer)
{
    static uint8_t room[1 << 17];
    const stack_t stack = {.ss_sp = room, .ss_size = sizeof room};
    const struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    if (sigaltstack(&stack, NULL) || sigaction(SIGTRAP, &action, NULL))
        abort();
    observe = observer;
    run_trapped(run);
}
