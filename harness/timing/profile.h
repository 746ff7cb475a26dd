/* Where an open KEM workload spends its stack and its time. */
#ifndef KR_PROFILE_H
#define KR_PROFILE_H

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

#ifdef __cplusplus
}
#endif

#endif
