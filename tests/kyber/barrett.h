/* The bounds of the vector field arithmetic, and tests of them over its whole domain. */
#ifndef KR_TEST_KYBER_BARRETT_H
#define KR_TEST_KYBER_BARRETT_H

#include "polymul/kyber_domain/vector/barrett.h"
#include "tests/kyber/plain.h"

static int product_bound(int a)
{
    return (Q * ((1 << 15) + abs(a))) >> 16;
}

static int reduced_bound(int a)
{
    return (Q * 50000 + 1594 * abs(a)) / 100000;
}

static void test_reduce(void)
{
    EXPECT(reduced_bound(KYBER_LAZY_BOUND) <= KYBER_TIGHT_BOUND, "a reduction is not tight");
    for (int a = INT16_MIN; a <= INT16_MAX; a++) {
        const int r = kyber_reduce(kr_splat_s16((int16_t)a))[0];
        EXPECT(residue(r) == residue(a) && abs(r) <= reduced_bound(a), "reduce(%d) is %d", a, r);
    }
}

static void test_multiply(const struct kyber_factor *factors, size_t count)
{
    static bool seen[Q][2];
    kr_s16v steps = {0};
    for (int lane = 0; lane < KR_LANES16; lane++)
        steps[lane] = (int16_t)lane;

    for (size_t i = 0; i < count * KR_LANES16; i++) {
        const struct kyber_factor *w = &factors[i / KR_LANES16];
        const int value = w->value[i % KR_LANES16], quotient = w->quotient[i % KR_LANES16];
        EXPECT(abs(value) <= Q / 2 && abs(quotient * Q - value * (1 << 15)) <= Q / 2,
               "%d has the quotient %d", value, quotient);
        if (seen[abs(value)][value < 0])
            continue;
        seen[abs(value)][value < 0] = true;

        const struct kyber_factor all = {kr_splat_s16((int16_t)value),
                                         kr_splat_s16((int16_t)quotient)};
        for (int first = INT16_MIN; first <= INT16_MAX; first += KR_LANES16) {
            const kr_s16v a = (int16_t)first + steps;
            const kr_s16v r = kyber_multiply(a, &all);
            for (int lane = 0; lane < KR_LANES16; lane++)
                EXPECT((a[lane] * value - r[lane]) % Q == 0 &&
                           abs(r[lane]) <= product_bound(a[lane]),
                       "%d * %d is %d", a[lane], value, r[lane]);
        }
    }
}

static void prove_forward(int bound, int layers)
{
    for (int i = 0; i < layers; i++)
        bound += product_bound(bound);
    EXPECT(bound <= KYBER_LAZY_BOUND, "%d forward layers reach %d", layers, bound);
}

#if !KR_NEON
/* A Montgomery reduction leaves the high half of the sum, less that of a 16-bit multiple of q. */
static void prove_dot(void)
{
    const int sum = 2 * KR_MAX_TERMS * (1 << 12) * product_bound(KYBER_LAZY_BOUND);
    const int bound = (sum + (1 << 15) * Q) >> 16;
    EXPECT(bound <= KYBER_TIGHT_BOUND, "a dot product reaches %d", bound);
}
#endif

/* What holds on every vector back end. Include its twiddles.h first. */
static void test_shared_arithmetic(void)
{
    test_reduce();
    test_multiply(kyber_forward_twiddles, KR_COUNT(kyber_forward_twiddles));
    test_multiply(kyber_inverse_twiddles, KR_COUNT(kyber_inverse_twiddles));
    test_multiply(kyber_scaled_last_twiddles, KR_COUNT(kyber_scaled_last_twiddles));
    test_multiply(kyber_gammas, KR_COUNT(kyber_gammas));
    prove_forward(1 << 12, LAYERS);
    prove_forward(KR_MAX_SMALL * Q, LAYERS - 2);
#if !KR_NEON
    test_multiply(kyber_radix, KR_COUNT(kyber_radix));
    prove_dot();
#endif
}

#endif
