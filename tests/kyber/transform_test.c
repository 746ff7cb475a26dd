/* The transforms and base multiplication against their definitions, at the ends of their bounds. */
#include <string.h>

#include "polymul/ntt/kyber/base.h"
#include "tests/kyber/plain.h"

enum { PAIRS = N / 2, MAX_12 = (1 << 12) - 1, SHAPES = 2 * N + 64 };

static uint64_t seed = 1;
static int powers[PAIRS][PAIRS];     /* of each pair's gamma */
static KR_ALIGNED int16_t source[N]; /* where the private order keeps each value */

static void prepare(void)
{
    for (int i = 0; i < PAIRS; i++) {
        int gamma = 17;
        for (int bit = 0; bit < 7; bit++)
            for (int n = (i >> bit & 1) << (7 - bit); n > 0; n--)
                gamma = gamma * 17 % Q;
        for (int j = 0; j < PAIRS; j++)
            powers[i][j] = j == 0 ? 1 : powers[i][j - 1] * gamma % Q;
    }
    for (int i = 0; i < N; i++)
        source[i] = (int16_t)i;
    kyber_to_standard(source, source);
}

static int plain_ntt(const int16_t *f, int i)
{
    int64_t sum = 0;
    for (int j = 0; j < PAIRS; j++)
        sum += (int64_t)f[2 * j + i % 2] * powers[i / 2][j];
    return residue(sum);
}

/* Only `low` and `high`: each Walsh function, whose signs make one chain of sums and differences
 * grow fastest, then its opposite, then random signs. */
static void fill(int16_t *f, int shape, int low, int high)
{
    for (int i = 0; i < N; i++) {
        const int sign = shape < 2 * N ? __builtin_parity((unsigned)(shape & (i | N)))
                                       : (int)(test_random(&seed) & 1);
        f[i] = (int16_t)(sign ? low : high);
    }
}

static void expect_within(const int16_t *f, int bound, const char *name, int shape)
{
    for (int i = 0; i < N; i++)
        EXPECT(abs(f[i]) <= bound, "%s reaches %d on shape %d", name, f[i], shape);
}

struct transform {
    const char *name;
    void (*run)(int16_t *out, const int16_t *in);
    enum { FORWARD, INVERSE, INVERSE_OF_STANDARD } kind;
    int low, high, out_bound;
    int scale; /* NTT(coefficients) = scale * values */
};

static void test_transform(const struct transform *t, int shape)
{
    KR_ALIGNED int16_t in[N], out[N];
    fill(in, shape, t->low, t->high);
    t->run(out, in);
    expect_within(out, t->out_bound, t->name, shape);

    const int16_t *coefficients = t->kind == FORWARD ? in : out;
    const int16_t *values = t->kind == FORWARD ? out : in;
    for (int i = 0; i < N; i++)
        EXPECT(plain_ntt(coefficients, i) ==
                   residue(t->scale * values[t->kind == INVERSE_OF_STANDARD ? i : source[i]]),
               "%s is wrong on shape %d", t->name, shape);

    t->run(in, in);
    EXPECT(memcmp(in, out, sizeof out) == 0, "%s differs in place", t->name);
}

static void test_dot(unsigned terms, int shape)
{
    KR_ALIGNED int16_t a[KR_MAX_TERMS * N], b[N], out[N];
    struct kyber_cache cache[KR_MAX_TERMS];
    int64_t sums[N] = {0};

    for (size_t j = 0; j < terms; j++) {
        fill(a + j * N, shape < 2 * N ? 0 : shape, -MAX_12, MAX_12);
        fill(b, shape, -KYBER_LAZY_BOUND, KYBER_LAZY_BOUND);
        kyber_base_cache(&cache[j], b);
        for (int i = 0; i < N; i += 2) {
            const int64_t a0 = a[j * N + i], a1 = a[j * N + i + 1];
            const int64_t b0 = b[source[i]], b1 = b[source[i + 1]];
            sums[i] += a0 * b0 + a1 * b1 * powers[i / 2][1];
            sums[i + 1] += a0 * b1 + a1 * b0;
        }
    }
    kyber_base_dot(out, a, cache, terms);
    expect_within(out, KYBER_TIGHT_BOUND, "base_dot", shape);
    for (int i = 0; i < N; i++)
        EXPECT(residue(out[source[i]]) == residue(sums[i]), "%u terms on shape %d", terms, shape);
}

int main(void)
{
    enum { SMALL = KR_MAX_SMALL, TIGHT = KYBER_TIGHT_BOUND, LAZY = KYBER_LAZY_BOUND };
    static const struct transform transforms[] = {
        {"forward", kyber_forward, FORWARD, -MAX_12, MAX_12, LAZY, 1},
        {"forward_noise", kyber_forward_noise, FORWARD, -SMALL, SMALL, LAZY, 1},
        {"forward_noise_scaled", kyber_forward_noise_scaled, FORWARD, -SMALL, SMALL, LAZY, 128},
        {"inverse", kyber_inverse, INVERSE, -TIGHT, TIGHT, Q - 1, 1},
        {"inverse_unscaled", kyber_inverse_unscaled, INVERSE, -TIGHT, TIGHT, LAZY, 128},
        {"inverse_standard", kyber_inverse_standard, INVERSE_OF_STANDARD, 0, MAX_12, Q - 1, 1},
    };

    prepare();
    for (int shape = 0; shape < SHAPES; shape++) {
        for (size_t i = 0; i < KR_COUNT(transforms); i++)
            test_transform(&transforms[i], shape);
        for (unsigned terms = 1; terms <= KR_MAX_TERMS; terms++)
            test_dot(terms, shape);
    }
    return 0;
}
