/* The portable field arithmetic, over its whole domain. */
#include "polymul/kyber_domain/ref/field.h"
#include "tests/kyber/plain.h"

/* The quotient is monotonic, so it is right everywhere if it is right on both sides of each step.
 */
static void test_reduce(void)
{
    for (int32_t k = -(1 << 30) / Q - 1; k <= (1 << 30) / Q + 1; k++)
        for (int r = -(Q / 2); r <= Q / 2; r += Q - 1)
            EXPECT(kyber_quotient(k * Q + r) == k && kyber_reduce(k * Q + r) == r, "%d q + %d", k,
                   r);
}

int main(void)
{
    test_reduce();
    for (int x = INT16_MIN; x <= INT16_MAX; x++)
        EXPECT(kyber_canonical((int16_t)x) == residue(x), "canonical(%d)", x);
    return 0;
}
