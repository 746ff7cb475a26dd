/* Where an open KEM workload spends its stack and its time. */
#ifndef KR_PROFILE_H
#define KR_PROFILE_H

#include <signal.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The peak stack use of one run, found by painting a stack. 0 if it could not be measured. */
size_t kr_stack_bytes(void *workload);

enum kr_part { KR_PART_REST, KR_PART_HASHING, KR_PART_MULTIPLYING, KR_PARTS };

struct kr_stopwatch {
    uint64_t (*read)(void *counter);
    void *counter;
    double read_cost;
};

/* Runs the workload once with timing proxies for its hashes and its multiplier, and gives the count
 * of each part, net of the reads. Nonzero on failure. Not thread-safe. */
int kr_time_parts(double parts[KR_PARTS], void *workload, const struct kr_stopwatch *stopwatch);

/* Set while kr_time_parts runs the scheme's own code, which is neither of those. */
extern volatile sig_atomic_t kr_in_scheme;

enum { KR_MAX_TICKS = 4096 };

struct kr_ticks {
    size_t seen, count;             /* all the ticks, and those in the scheme's own code */
    intptr_t offsets[KR_MAX_TICKS]; /* of those, from kr_workload_run */
};

/* Runs the workload for some milliseconds under a fast timer, and notes where each tick found it.
 * It borrows the timer of the watchdog, which must be watching. Not thread-safe. */
void kr_take_ticks(struct kr_ticks *ticks, void *workload);

#ifdef __cplusplus
}
#endif

#endif
