/* Operands at the extremes of the contract in polymul.h, with their exact products. */
#ifndef KR_TEST_CASES_H
#define KR_TEST_CASES_H

#include "polymul/polymul.h"

enum { MAX_PADDED = 1376, MAX_TERMS = 4 };

struct test_case {
    const struct kr_ring *ring;
    bool small; /* whether b is small */
    const char *a_shape, *b_shape;
    unsigned terms;
    bool reuse; /* whether to try every run of terms, with the same prepared operands */
    int16_t a[MAX_TERMS][MAX_PADDED], b[MAX_TERMS][MAX_PADDED];
    int64_t product[MAX_TERMS][MAX_PADDED]; /* of each term, over the integers */
};

/* Makes a ring's case number `index`. False past the last. */
bool make_case(struct test_case *c, const struct kr_ring *ring, bool small, unsigned index);

#endif
