/* The little that C tests share: an assertion and a seeded generator. */
#ifndef KR_TEST_CHECK_H
#define KR_TEST_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#include "common/base.h"

/* Ends the test with a printf-style message unless the condition holds. */
#define EXPECT(condition, ...)                                                                     \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: ", __FILE__, __LINE__);                                        \
            fprintf(stderr, __VA_ARGS__);                                                          \
            fputc('\n', stderr);                                                                   \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

/* The high half of a 64-bit linear congruential generator with Knuth's MMIX constants. */
static inline uint32_t test_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

static inline void test_fill(uint64_t *state, void *out, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        ((uint8_t *)out)[i] = (uint8_t)(test_random(state) >> 24);
}

#endif
