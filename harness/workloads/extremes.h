/* The inputs at which a multiplier is likeliest to overflow. */
#ifndef KR_EXTREMES_H
#define KR_EXTREMES_H

#include "harness/workloads/workload_kinds.h"

/* Replaces the current input of a multiplier task. False if it has no input of that number. */
bool kr_product_workload_extreme(const struct kr_workload *workload, unsigned index);

#endif
