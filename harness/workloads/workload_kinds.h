/* The inside of a workload: this header, then scratch space, then a slot for each input. */
#ifndef KR_WORKLOAD_KINDS_H
#define KR_WORKLOAD_KINDS_H

#include "harness/workloads/task.h"

struct kr_workload {
    int (*run)(const struct kr_workload *workload);
    uint8_t *slot; /* the current input */
    uint8_t *scratch, *slots;
    size_t scratch_bytes, slot_bytes;
    unsigned pool, index;
    struct kr_task task;
    kr_hash_runner *expander;           /* can expand a KEM's coins */
    kr_hash_runner *shake;              /* does so within a run; NULL if they are free */
    const struct kr_ntt_domain *domain; /* NULL unless a multiplier task goes through it */
};

/* Each kind has two steps. `plan` sets `run`, `scratch_bytes` and `slot_bytes` from `task`. `fill`
 * makes the input in `slot`, and gives 0 on success. */
void kr_kem_workload_plan(struct kr_workload *workload);
int kr_kem_workload_fill(const struct kr_workload *workload);
void kr_product_workload_plan(struct kr_workload *workload);
int kr_product_workload_fill(const struct kr_workload *workload);

/* Replaces the current input of a multiplier task by one at which it is likeliest to overflow.
 * False if it has no such input of that number. */
bool kr_product_workload_extreme(const struct kr_workload *workload, unsigned index);

/* After a run of a multiplier task: whether its result is that of plain schoolbook products. */
bool kr_product_workload_is_right(const struct kr_workload *workload);

/* Bytes that depend on `seed` alone. They are test data, and unfit for keys that matter. */
void kr_seeded_bytes(void *out, size_t bytes, uint64_t seed);

/* Sets up `work` for a kernel from seeded bytes. */
void kr_kernel_setup(const struct kr_kernel *kernel, void *work, uint64_t seed);

#endif
