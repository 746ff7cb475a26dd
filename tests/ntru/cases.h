/* Inputs, and the plain definitions that every back end's kernels are held to. */
#ifndef KR_TEST_NTRU_CASES_H
#define KR_TEST_NTRU_CASES_H

#include <string.h>

#include "schemes/ntru/poly.h"
#include "tests/support/check.h"

/* Only ZERO is not invertible, modulo 2 or 3. Shapes from RANDOM on are random. */
enum shape {
    ZERO,
    ONE,
    TOP_TERM,
    ALL_ONES,
    ALL_MINUS_ONES,
    ALTERNATING,
    BINOMIAL,
    SYMMETRIC,
    RANDOM,
    SHAPES = RANDOM + 4,
};

extern uint64_t seed;

struct ntru_ternary ternary_of(int shape);
struct ntru_poly random_poly(void);
/* Outputs start full of junk, so that a kernel must also write their padding. */
void spoil(void *memory, size_t bytes);

/* -1, 0 or 1 */
int8_t mod_3(int x);
/* -q/2 <= x < q/2 */
int mod_q(int x);
struct ntru_poly widened(const struct ntru_ternary *a);
/* a*b modulo (2^16, x^n - 1) */
struct ntru_poly product(const struct ntru_poly *a, const struct ntru_poly *b);
/* Reduces the signed values of `a` modulo (3, Phi). */
struct ntru_ternary s3(const struct ntru_poly *a);

/* Both compare the padding too. `what` and `number` name the case. */
void expect_ternary(const struct ntru_ternary *got, const struct ntru_ternary *want,
                    const char *what, int number);
void expect_congruent(const struct ntru_poly *got, const struct ntru_poly *want, const char *what,
                      int number);

/* A buffer that ends where a page begins that faults on any access. The next call reuses it. */
uint8_t *before_fence(size_t bytes);

void test_arithmetic(void);
void test_packing(void);
void test_sampling(void);

#endif
