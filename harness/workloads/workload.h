/* A task with a pool of inputs, ready to be timed.
 *
 * The cycle model calls these functions inside an emulator with no C start-up, so they make no
 * system call, allocate nothing and print nothing. A task is named KIND:ID:OPERATION. */
#ifndef KR_WORKLOAD_H
#define KR_WORKLOAD_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KR_MAX_POOL 1024

/* The memory that a task needs for 1 <= pool <= KR_MAX_POOL inputs, a multiple of 64. 0 if the task
 * is unknown or this CPU cannot run it. */
size_t kr_workload_bytes(const char *task, unsigned pool);

/* Makes `pool` seeded, distinct inputs, the same for every implementation of a set, and moves to
 * the first. `memory` is aligned to 64 bytes and must not move. With `shake_coins`, keygen and
 * encaps also expand their coins from a 32-byte seed. 0 on success. Not timed. */
int kr_workload_open(void *memory, const char *task, unsigned pool, int shake_coins);

/* Moves to the next input, and from the last to the first. Not timed. */
void kr_workload_next(void *memory);

/* The timed call. Nonzero on failure. */
int kr_workload_run(void *memory);

/* Only expands the current input's coins, as `shake_coins` would. Nonzero if the task has none. */
int kr_workload_expand_coins(void *memory);

/* Whether the set's fastest implementation makes the keys, where they cannot change the time. The
 * cycle model sets this, since it takes seconds over a key from NTRU's `ref`. */
extern bool kr_workload_borrows_keys;

#ifdef __cplusplus
}
#endif

#endif
