#include "tests/polymul/cases.h"

#include <string.h>

#include "tests/support/check.h"

enum shape {
    RANDOM,
    JUNK,
    ZERO,
    MAXIMAL,
    MINIMAL,
    ALTERNATING,
    RANDOM_SIGNS,
    FIRST_OPPOSED,
    HALF_OPPOSED,
    MATCHED,
    FIRST_SPIKE,
    LAST_SPIKE,
    BELOW_HALF,
    ABOVE_HALF,
    BELOW_Q,
};

static const char *const shape_names[] = {
    [RANDOM] = "random",
    [JUNK] = "junk in the high bits",
    [ZERO] = "zero",
    [MAXIMAL] = "maximal",
    [MINIMAL] = "minimal",
    [ALTERNATING] = "alternating",
    [RANDOM_SIGNS] = "extreme with random signs",
    [FIRST_OPPOSED] = "extreme with the first sign opposed",
    [HALF_OPPOSED] = "extreme with half the signs opposed",
    [MATCHED] = "extreme with signs that maximise one output",
    [FIRST_SPIKE] = "a spike at the start",
    [LAST_SPIKE] = "a spike at the end",
    [BELOW_HALF] = "just below q/2",
    [ABOVE_HALF] = "q/2, rounded up",
    [BELOW_Q] = "q - 1",
};

/* Where q is a power of two, a multiplier may centre its operands, so q/2 is the extreme. Where it
 * is prime, q - 1 is the extreme for one that does not, and q/2 for one that does. */
static const enum shape pairs[][2] = {
    {RANDOM, RANDOM},
    {JUNK, JUNK},
    {ZERO, RANDOM},
    {JUNK, ZERO},
    {MAXIMAL, MAXIMAL},
    {MAXIMAL, MINIMAL},
    {MINIMAL, MAXIMAL},
    {MINIMAL, MINIMAL},
    {ALTERNATING, ALTERNATING},
    {RANDOM_SIGNS, RANDOM_SIGNS},
    {RANDOM_SIGNS, MATCHED},
    {ALTERNATING, MATCHED},
    {MINIMAL, FIRST_OPPOSED},
    {HALF_OPPOSED, HALF_OPPOSED},
    {RANDOM, MAXIMAL},
    {FIRST_SPIKE, RANDOM},
    {LAST_SPIKE, LAST_SPIKE},
    {JUNK, LAST_SPIKE},
    {BELOW_HALF, BELOW_HALF},
    {BELOW_HALF, ABOVE_HALF},
    {ABOVE_HALF, ABOVE_HALF},
    {BELOW_Q, BELOW_Q},
};

struct range {
    int low, high;
};

static bool is_power_of_two(unsigned q)
{
    return (q & (q - 1)) == 0;
}

static struct range full_range(const struct kr_ring *ring)
{
    int q = (int)ring->q;
    return is_power_of_two(ring->q) ? (struct range){-q / 2, q / 2 - 1}
                                    : (struct range){1 - q, q - 1};
}

static struct range small_range(const struct kr_ring *ring, unsigned terms)
{
    unsigned share = ring->max_weight / terms;
    int bound = (int)(share < ring->max_small ? share : ring->max_small);
    return (struct range){-bound, bound};
}

struct operand {
    enum shape shape;
    bool small;
    struct range range;
    const int16_t *partner; /* for MATCHED */
};

/* The sign of b[i]'s factor in one output from the middle, where half of the terms wrap. */
static bool factor_is_positive(const struct kr_ring *ring, const int16_t *a, unsigned i)
{
    unsigned output = ring->n / 2;
    return (i <= output ? a[output - i] : ring->tail[0].sign * a[output + ring->n - i]) > 0;
}

static int coefficient(const struct kr_ring *ring, const struct operand *o, unsigned i,
                       uint64_t *seed)
{
    int low = o->range.low;
    int high = o->range.high;
    int q = (int)ring->q;
    uint32_t random = test_random(seed);
    int in_range = low + (int)(random % (unsigned)(high - low + 1));

    switch (o->shape) {
    case RANDOM:
        return in_range;
    case JUNK:
        return !o->small && is_power_of_two(ring->q) ? (int16_t)random : in_range;
    case ZERO:
        return 0;
    case MAXIMAL:
        return high;
    case MINIMAL:
        return low;
    case ALTERNATING:
        return i % 2 ? low : high;
    case RANDOM_SIGNS:
        return random >> 31 ? low : high;
    case FIRST_OPPOSED:
        return i == 0 ? low : high;
    case HALF_OPPOSED:
        return i < ring->n / 2 ? low : high;
    case MATCHED:
        return factor_is_positive(ring, o->partner, i) ? high : low;
    case FIRST_SPIKE:
        return i == 0 ? high : 0;
    case LAST_SPIKE:
        return i == ring->n - 1 ? low : 0;
    case BELOW_HALF:
        return o->small ? high : (q - 1) / 2;
    case ABOVE_HALF:
        return o->small ? low : (q + 1) / 2;
    case BELOW_Q:
        return o->small ? high : q - 1;
    }
    abort();
}

static void fill(int16_t *out, const struct kr_ring *ring, struct operand o, uint64_t *seed)
{
    for (unsigned i = 0; i < ring->n; i++)
        out[i] = (int16_t)coefficient(ring, &o, i, seed);
}

static void multiply(int64_t *c, const struct kr_ring *ring, const int16_t *a, const int16_t *b)
{
    const unsigned n = ring->n;
    int64_t plain[2 * MAX_PADDED] = {0};
    for (unsigned i = 0; i < n; i++)
        for (unsigned j = 0; j < n; j++)
            plain[i + j] += (int64_t)a[i] * b[j];
    for (unsigned k = 2 * n; k-- > n;)
        for (size_t t = 0; t < KR_COUNT(ring->tail); t++)
            plain[k - n + ring->tail[t].exponent] += ring->tail[t].sign * plain[k];
    for (unsigned i = 0; i < n; i++)
        c[i] = plain[i];
}

bool make_case(struct test_case *c, const struct kr_ring *ring, bool small, unsigned index)
{
    EXPECT(ring->padded <= MAX_PADDED && ring->max_terms <= MAX_TERMS,
           "%s is too large for struct test_case", ring->name);
    if (index >= KR_COUNT(pairs) * ring->max_terms)
        return false;

    const enum shape *pair = pairs[index / ring->max_terms];
    uint64_t seed = index;

    memset(c, 0, sizeof *c);
    c->ring = ring;
    c->small = small;
    c->a_shape = shape_names[pair[0]];
    c->b_shape = shape_names[pair[1]];
    c->terms = 1 + index % ring->max_terms;
    c->reuse = pair[0] == RANDOM && pair[1] == RANDOM;

    struct range b_range = small ? small_range(ring, c->terms) : full_range(ring);
    for (unsigned t = 0; t < c->terms; t++) {
        fill(c->a[t], ring, (struct operand){pair[0], false, full_range(ring), c->b[t]}, &seed);
        fill(c->b[t], ring, (struct operand){pair[1], small, b_range, c->a[t]}, &seed);
        multiply(c->product[t], ring, c->a[t], c->b[t]);
    }
    return true;
}
