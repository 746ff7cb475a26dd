/* Steps through a function on x86-64 Linux, within this process. */
#ifndef KR_STEPPER_H
#define KR_STEPPER_H

#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

/* Where to stop next: before whichever of these instructions comes first, none of which may be the
 * present one. With none, the stop is before the next instruction, or the next repetition of a
 * string instruction. So it is too if the system forbids breakpoints. */
struct kr_stops {
    size_t count;
    uintptr_t at[2];
};

/* It gets the registers at each stop, and runs on a stack of its own. */
typedef struct kr_stops kr_step_observer(const mcontext_t *registers);

/* The first stop is just before the call of `run`. */
void kr_step_through(void (*run)(void), kr_step_observer *observer);

/* The registers as 64-bit words: 16 general ones in the order of their encoding, 8 masks, and then
 * 8 words for each of 32 vectors. */
#define KR_STEP_WORDS (16 + 8 + 32 * 8)
uint64_t kr_step_word(const mcontext_t *registers, unsigned word);

#endif
