/* Reductions, the lift, products modulo 3 and the three inversions. */
#include "schemes/ntru/ref/arithmetic.h"
#include "tests/ntru/cases.h"

/* Whether `a` is the constant `value` modulo (modulus, Phi). */
static bool is_constant(const struct ntru_poly *a, int value, int modulus)
{
    for (size_t i = 0; i < KR_N; i++)
        if ((a->c[i] - a->c[KR_N - 1] - (i == 0 ? value : 0)) % modulus != 0)
            return false;
    return true;
}

/* Each last coefficient meets values on both sides of the wrap at q/2. */
static void test_reduce_mod_3(void)
{
    static const int edges[] = {0, -1, KR_Q / 2 - 1, KR_Q / 2, KR_Q / 2 + 1, INT16_MIN, INT16_MAX};
    for (size_t number = 0; number < KR_COUNT(edges); number++) {
        struct ntru_poly a = random_poly(), centred = {0};
        for (size_t i = 0; i < KR_N; i += 3)
            a.c[i] = (int16_t)edges[i % KR_COUNT(edges)];
        a.c[KR_N - 1] = (int16_t)edges[number];
        for (size_t i = 0; i < KR_N; i++)
            centred.c[i] = (int16_t)mod_q(a.c[i]);

        struct ntru_ternary got, want = s3(&centred);
        spoil(&got, sizeof got);
        ntru_reduce_mod_3(&got, &a);
        expect_ternary(&got, &want, "reduction modulo 3", (int)number);
    }
}

/* Every 16-bit value, against the least and the greatest last coefficient: that gives every
 * difference that the reduction meets. */
static void test_reduce_every_value(int last)
{
    struct ntru_poly a = {0}, centred = {0};
    a.c[NTRU_DEGREE] = centred.c[NTRU_DEGREE] = (int16_t)last;
    for (int first = 0; first < 1 << 16; first += NTRU_DEGREE) {
        for (int i = 0; i < NTRU_DEGREE; i++) {
            a.c[i] = (int16_t)(first + i);
            centred.c[i] = (int16_t)mod_q(a.c[i]);
        }
        struct ntru_ternary got, want = s3(&centred);
        ntru_reduce_mod_3(&got, &a);
        expect_ternary(&got, &want, "reduction of every value", first);
    }
}

static void test_portable_reductions(void)
{
    for (int x = 0; x <= UINT16_MAX; x++)
        EXPECT(third((uint16_t)x) == x / 3, "third(%d)", x);
    for (int x = -(1 << 14); x <= 1 << 14; x++)
        EXPECT(abs(centre_mod_3(x)) <= 1 && (x - centre_mod_3(x)) % 3 == 0, "centre_mod_3(%d)", x);
    for (int x = INT16_MIN; x <= INT16_MAX; x++)
        EXPECT(centre_mod_q(x) == mod_q(x), "centre_mod_q(%d)", x);
}

/* One wrong coefficient is found in any place, also if its low byte is right. */
static void test_narrow(int phis)
{
    static const int16_t wrong[] = {2, -2, 3, 255, 256, 257, KR_Q / 2};
    const struct ntru_ternary want = ternary_of(RANDOM);
    struct ntru_poly a = {0};
    for (size_t i = 0; i < KR_N; i++)
        a.c[i] = (int16_t)(want.c[i] + phis + KR_Q * test_random(&seed));

    struct ntru_ternary got;
    spoil(&got, sizeof got);
    EXPECT(ntru_narrow(&got, &a) == 0, "narrowing rejects a ternary polynomial");
    expect_ternary(&got, &want, "narrowing", phis);

    for (size_t i = 0; i < NTRU_DEGREE; i++) {
        const int16_t kept = a.c[i];
        a.c[i] = (int16_t)(wrong[i % KR_COUNT(wrong)] + phis);
        EXPECT(ntru_narrow(&got, &a) == UINT32_MAX, "narrowing accepts %d at %zu", a.c[i], i);
        EXPECT(abs(got.c[i]) <= 1, "narrowing leaves %d at %zu", got.c[i], i);
        a.c[i] = kept;
    }
}

static struct ntru_poly lift(const struct ntru_ternary *m)
{
    if (!NTRU_HRSS)
        return widened(m);

    int sum = 0;
    for (size_t i = 0; i < KR_N; i++)
        sum += m->c[i];
    struct ntru_poly y = {0}, out = {0};
    for (size_t i = 0; i < KR_N; i++)
        y.c[i] = (int16_t)((i ? y.c[i - 1] : 0) - m->c[i] + mod_3(KR_N * sum));
    const struct ntru_ternary quotient = s3(&y);
    for (size_t i = 0; i < KR_N; i++)
        out.c[i] = (int16_t)(quotient.c[(i + KR_N - 1) % KR_N] - quotient.c[i]);

    const struct ntru_ternary back = s3(&out);
    expect_ternary(&back, m, "the test's own lift", 0);
    return out;
}

static void test_lift(int shape, int sign)
{
    const struct ntru_ternary m = ternary_of(shape);
    struct ntru_poly got = random_poly(), want = lift(&m);
    for (size_t i = 0; i < KR_N; i++)
        want.c[i] = (int16_t)(got.c[i] + sign * want.c[i]);
    ntru_add_lift(&got, &m, sign);
    expect_congruent(&got, &want, "lift", shape);
}

static void test_multiply_mod_3(int shape)
{
    struct ntru_ternary a = ternary_of(shape), b = ternary_of(shape), got;
    a.c[KR_N - 1] = b.c[KR_N - 1] = a.c[0];
    const struct ntru_poly wide_a = widened(&a), wide_b = widened(&b);
    const struct ntru_poly exact = product(&wide_a, &wide_b);
    const struct ntru_ternary want = s3(&exact);
    spoil(&got, sizeof got);
    ntru_multiply_mod_3(&got, &a, &b);
    expect_ternary(&got, &want, "product modulo 3", shape);
}

static void test_invert_mod_3(int shape)
{
    const struct ntru_ternary a = ternary_of(shape);
    struct ntru_ternary got;
    spoil(&got, sizeof got);
    ntru_invert_mod_3(&got, &a);

    const struct ntru_poly wide = widened(&a), inverse = widened(&got);
    const struct ntru_ternary reduced = s3(&inverse);
    expect_ternary(&got, shape == ZERO ? &a : &reduced, "inverse modulo 3", shape);
    const struct ntru_poly one = product(&wide, &inverse);
    EXPECT(is_constant(&one, shape != ZERO, 3), "inverse modulo 3, case %d", shape);
}

/* A polynomial with the shape's parities plus `phis` times Phi, and random higher bits. */
static struct ntru_poly with_parities(int shape, int phis)
{
    const struct ntru_ternary low = ternary_of(shape);
    struct ntru_poly a = random_poly();
    for (size_t i = 0; i < KR_N; i++)
        a.c[i] = (int16_t)(2 * a.c[i] + low.c[i] + phis);
    return a;
}

static void test_invert_mod_2(int shape, int phis)
{
    const struct ntru_poly a = with_parities(shape, phis);
    struct ntru_bytes low, got;
    for (size_t i = 0; i < KR_PADDED; i++)
        low.c[i] = (uint8_t)a.c[i];
    spoil(&got, sizeof got);
    ntru_invert_mod_2(&got, &low);

    struct ntru_poly inverse;
    for (size_t i = 0; i < KR_PADDED; i++) {
        EXPECT(got.c[i] <= (shape != ZERO && i < NTRU_DEGREE),
               "inverse modulo 2, case %d: coefficient %zu is %d", shape, i, got.c[i]);
        inverse.c[i] = got.c[i];
    }
    const struct ntru_poly one = product(&a, &inverse);
    EXPECT(is_constant(&one, shape != ZERO, 2), "inverse modulo 2, case %d", shape);
}

static void test_invert_mod_q(int shape)
{
    const struct ntru_poly a = with_parities(shape, shape % 2);
    struct ntru_poly v;
    spoil(&v, sizeof v);
    ntru_start_inverse(&v, &a);
    const struct ntru_poly av = product(&a, &v);
    ntru_finish_inverse(&v, &av);

    for (size_t i = KR_N; i < KR_PADDED; i++)
        EXPECT(v.c[i] == 0, "inverse modulo q, case %d: padding at %zu", shape, i);
    const struct ntru_poly one = product(&a, &v);
    EXPECT(is_constant(shape == ZERO ? &v : &one, shape != ZERO, KR_Q), "inverse modulo q, case %d",
           shape);
}

void test_arithmetic(void)
{
    test_reduce_mod_3();
    test_reduce_every_value(-KR_Q / 2);
    test_reduce_every_value(KR_Q / 2 - 1);
    test_portable_reductions();
    test_narrow(0);
    test_narrow(KR_Q / 3);
    for (int shape = 0; shape < SHAPES; shape++) {
        test_lift(shape, 1);
        test_lift(shape, -1);
        test_multiply_mod_3(shape);
        test_invert_mod_3(shape);
        test_invert_mod_2(shape, 0);
        test_invert_mod_2(shape, 1);
        test_invert_mod_q(shape);
    }
}
