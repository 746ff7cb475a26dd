#include "polymul/ring.h"

const struct kr_ring kr_this_ring = {
    .name = KR_RING_TITLE,
    .n = KR_N,
    .padded = KR_PADDED,
    .q = KR_Q,
    .wrap = KR_WRAP,
    .max_terms = KR_MAX_TERMS,
    .max_small = KR_MAX_SMALL,
    .max_weight = KR_MAX_WEIGHT,
    .needs_full = KR_NEEDS_FULL,
    .tail = {KR_TAIL},
};
