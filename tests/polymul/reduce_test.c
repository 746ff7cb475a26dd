/* A portable multiplier's Barrett reduction modulo 3329, over its whole domain.
 *
 * Its quotient never falls as x grows. So if it is k at each k q, it is k or k + 1 up to the next
 * multiple, and the result is below q in size. That leaves the two ends of the domain. */
#include "tests/support/check.h"

#if TOOM
#include "polymul/toom/ref/chain.h"
#define LIMIT (INT64_C(1) << 30)
#define REDUCE(x) reduce((sum)(x), 0)
#else
#include "polymul/schoolbook/ref/multiplier.c" // NOLINT(bugprone-suspicious-include): the reduction is private
#define LIMIT (INT64_C(1) << 34)
#define REDUCE(x) reduce(x)
#endif

static void check(int64_t x)
{
    const int r = REDUCE(x);
    EXPECT(abs(r) < KR_Q && (x - r) % KR_Q == 0, "reduce(%lld) is %d", (long long)x, r);
}

int main(void)
{
    for (int64_t x = -LIMIT / KR_Q * KR_Q; x < LIMIT; x += KR_Q)
        check(x);
    for (int64_t x = LIMIT - KR_Q; x < LIMIT; x++) {
        check(x);
        check(-x);
    }
    return 0;
}
