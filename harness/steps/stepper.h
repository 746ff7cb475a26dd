/* Runs a function one instruction at a time, on x86-64 Linux. */
#ifndef KR_STEPPER_H
#define KR_STEPPER_H

#include <ucontext.h>

/* It gets the registers as they are before an instruction, and runs on a stack of its own. A string
 * instruction comes once for each repetition. */
typedef void kr_step_observer(const mcontext_t *registers);

void kr_step_through(void (*run)(void), kr_step_observer *observer);

#endif
