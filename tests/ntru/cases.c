#include "tests/ntru/cases.h"

#include "tests/support/fence.h"

uint64_t seed = 1;

static int coefficient(int shape, int i)
{
    switch (shape) {
    case ZERO:
        return 0;
    case ONE:
        return i == 0;
    case TOP_TERM:
        return -(i == NTRU_DEGREE - 1);
    case ALL_ONES:
        return 1;
    case ALL_MINUS_ONES:
        return -1;
    case ALTERNATING:
        return i % 2 ? -1 : 1;
    case BINOMIAL:
        return (i == 1) - (i == 0);
    case SYMMETRIC:
        return i == KR_N / 2 || i == KR_N / 2 + 1;
    default:
        return (int)(test_random(&seed) % 3) - 1;
    }
}

struct ntru_ternary ternary_of(int shape)
{
    struct ntru_ternary a = {0};
    for (int i = 0; i < NTRU_DEGREE; i++)
        a.c[i] = (int8_t)coefficient(shape, i);
    return a;
}

struct ntru_poly random_poly(void)
{
    struct ntru_poly a = {0};
    test_fill(&seed, a.c, KR_N * sizeof a.c[0]);
    return a;
}

void spoil(void *memory, size_t bytes)
{
    memset(memory, 0xa5, bytes);
}

int8_t mod_3(int x)
{
    return (int8_t)((x % 3 + 4) % 3 - 1);
}

int mod_q(int x)
{
    return (x % KR_Q + KR_Q + KR_Q / 2) % KR_Q - KR_Q / 2;
}

struct ntru_poly widened(const struct ntru_ternary *a)
{
    struct ntru_poly out = {0};
    for (size_t i = 0; i < KR_N; i++)
        out.c[i] = (int16_t)a->c[i];
    return out;
}

struct ntru_poly product(const struct ntru_poly *a, const struct ntru_poly *b)
{
    struct ntru_poly out = {0};
    for (size_t k = 0; k < KR_N; k++) {
        int64_t sum = 0;
        for (size_t i = 0; i < KR_N; i++)
            sum += (int64_t)a->c[i] * b->c[i <= k ? k - i : k + KR_N - i];
        out.c[k] = (int16_t)sum;
    }
    return out;
}

struct ntru_ternary s3(const struct ntru_poly *a)
{
    struct ntru_ternary out = {0};
    for (size_t i = 0; i < KR_N; i++)
        out.c[i] = mod_3(a->c[i] - a->c[KR_N - 1]);
    return out;
}

void expect_ternary(const struct ntru_ternary *got, const struct ntru_ternary *want,
                    const char *what, int number)
{
    for (size_t i = 0; i < KR_PADDED; i++)
        EXPECT(got->c[i] == want->c[i], "%s, case %d: coefficient %zu is %d, not %d", what, number,
               i, got->c[i], want->c[i]);
}

void expect_congruent(const struct ntru_poly *got, const struct ntru_poly *want, const char *what,
                      int number)
{
    for (size_t i = 0; i < KR_PADDED; i++)
        EXPECT(i < KR_N ? mod_q(got->c[i] - want->c[i]) == 0 : got->c[i] == 0,
               "%s, case %d: coefficient %zu is %d, not %d", what, number, i, got->c[i],
               want->c[i]);
}

uint8_t *before_fence(size_t bytes)
{
    static uint8_t *fence;
    if (!fence)
        fence = test_fence(NTRU_SAMPLE_BYTES).end;
    return fence - bytes;
}
