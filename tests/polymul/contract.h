/* Holds one product to the contract in polymul.h. */
#ifndef KR_TEST_CONTRACT_H
#define KR_TEST_CONTRACT_H

#include "tests/polymul/cases.h"

/* Runs one case. Gives NULL, or the first rule that the product broke. */
const char *find_breach(const struct kr_product *product, const struct test_case *c, bool in_place);

/* Ends the test unless find_breach names each of several faults planted in a sound product. */
void expect_planted_faults_caught(const struct kr_multiplier *sound);

#endif
