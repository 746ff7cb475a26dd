/* Holds one back end's kernels to their definitions, at random inputs and at the extremes. */
#include <kemrank.h>
#include <string.h>

#include "polymul/inverse/inverse.h"
#include "schemes/ntruprime/poly.h"
#include "tests/support/check.h"

enum shape { HIGHEST, LOWEST, ALTERNATING, FIRST_TERM, LAST_TERM, RANDOM, SHAPES };
enum { SKIPPED = 77, DECODINGS = 1000 };

static uint64_t seed = 1;

static struct prime_poly shaped(enum shape shape, int bound)
{
    struct prime_poly a = {0};
    for (int i = 0; i < KR_N; i++) {
        const int random = (int)(test_random(&seed) % (2 * bound + 1)) - bound;
        const int signs[] = {1, -1, i % 2 ? 1 : -1, i == 0, i == KR_N - 1};
        a.c[i] = (int16_t)(shape == RANDOM ? random : signs[shape] * bound);
    }
    return a;
}

static struct prime_small narrowed(const struct prime_poly *a)
{
    struct prime_small out;
    for (size_t i = 0; i < KR_PADDED; i++)
        out.c[i] = (int8_t)a->c[i];
    return out;
}

static int16_t centred(int64_t x, int modulus)
{
    return (int16_t)((x % modulus + modulus + modulus / 2) % modulus - modulus / 2);
}

static struct prime_poly product(const struct prime_poly *a, const struct prime_poly *b,
                                 int modulus)
{
    int64_t sums[2 * KR_N] = {0};
    struct prime_poly out = {0};
    for (size_t i = 0; i < KR_N; i++)
        for (size_t j = 0; j < KR_N; j++)
            sums[i + j] += (int64_t)a->c[i] * b->c[j];
    for (size_t i = 0; i < KR_N; i++)
        out.c[i] = centred(sums[i] + sums[KR_N + i] + (i ? sums[KR_N + i - 1] : 0), modulus);
    return out;
}

static bool are_inverses(const struct prime_poly *a, const struct prime_poly *b, int modulus)
{
    const struct prime_poly one = {{1}}, found = product(a, b, modulus);
    bool bounded = true;
    for (size_t i = 0; i < KR_PADDED; i++)
        bounded &= abs(b->c[i]) < (i < KR_N ? modulus : 1);
    return bounded && memcmp(found.c, one.c, sizeof one.c) == 0;
}

static void test_inversion_mod_q(enum shape shape, int bound)
{
    const struct prime_poly a = shaped(shape, bound);
    struct prime_poly inverse = a;
    KR_RING_NAME(invert)(inverse.c, inverse.c);
    EXPECT(are_inverses(&a, &inverse, KR_Q), "1/a modulo q, shape %d within %d", shape, bound);
    inverse.c[KR_N / 2] ^= 1;
    EXPECT(!are_inverses(&a, &inverse, KR_Q), "a planted fault passes");
}

static void test_inversion_mod_3(enum shape shape)
{
    const struct prime_poly a = shaped(shape, 1);
    const struct prime_small small = narrowed(&a);
    struct prime_small inverse;
    struct prime_poly wide;
    EXPECT(prime_invert_mod_3(&inverse, &small) == 0, "no inverse modulo 3, shape %d", shape);
    for (size_t i = 0; i < KR_PADDED; i++)
        wide.c[i] = (int16_t)inverse.c[i];
    EXPECT(are_inverses(&a, &wide, 3), "1/a modulo 3, shape %d", shape);
}

static void test_product_mod_3(enum shape left, enum shape right)
{
    const struct prime_poly a = shaped(left, 1), b = shaped(right, 1), c = product(&a, &b, 3);
    const struct prime_small other = narrowed(&b), want = narrowed(&c);
    struct prime_small got = narrowed(&a);
    prime_multiply_mod_3(&got, &got, &other);
    EXPECT(!memcmp(got.c, want.c, sizeof got.c), "a*b modulo 3, shapes %d and %d", left, right);
}

/* Every value below q in size. */
static void test_reductions(void)
{
    for (int first = 1 - KR_Q; first < KR_Q; first += KR_N) {
        struct prime_poly a = {0}, full, rounded;
        struct prime_small small;
        uint8_t bytes[PRIME_FULL_BYTES];
        for (int i = 0; i < KR_N; i++)
            a.c[i] = (int16_t)((first + i) % KR_Q);
        prime_reduce_mod_3(&small, &a);
        prime_pack_full(bytes, &a);
        prime_unpack_full(&full, bytes);
        prime_pack_rounded(bytes, &a);
        prime_unpack_rounded(&rounded, bytes);
        for (size_t i = 0; i < KR_PADDED; i++) {
            const int64_t x = centred(a.c[i], KR_Q);
            EXPECT(small.c[i] == centred(centred(3 * x, KR_Q), 3), "3 * %d modulo 3", a.c[i]);
            EXPECT(full.c[i] == x && rounded.c[i] == x - centred(x, 3), "packing %d", a.c[i]);
        }
    }
}

/* The specification's Decode, with real divisions. */
// NOLINTNEXTLINE(misc-no-recursion): once a level
static void decode(uint32_t *digits, const uint8_t *in, const uint32_t *radices, size_t count)
{
    uint32_t next_radices[KR_N] = {0}, next[KR_N] = {0}, low[KR_N] = {0}, scale[KR_N] = {0};
    if (count == 1) {
        digits[0] = (in[0] | in[1] << 8) % radices[0];
        return;
    }
    next_radices[(count - 1) / 2] = radices[count - 1];
    for (size_t i = 0; i < count / 2; i++) {
        uint32_t radix = radices[2 * i] * radices[2 * i + 1];
        for (scale[i] = 1; radix >= 16384; scale[i] *= 256, radix = (radix + 255) / 256)
            low[i] += scale[i] * *in++;
        next_radices[i] = radix;
    }
    decode(next, in, next_radices, (count + 1) / 2);
    digits[count - 1] = next[(count - 1) / 2];
    for (size_t i = 0; i < count / 2; i++) {
        const uint32_t merged = low[i] + scale[i] * next[i];
        digits[2 * i] = merged % radices[2 * i];
        digits[2 * i + 1] = merged / radices[2 * i] % radices[2 * i + 1];
    }
}

/* Strings that Encode never writes: random ones, and those with many bytes 0xff or 0. */
static void test_decoding(void (*unpack)(struct prime_poly *, const uint8_t *), int step)
{
    uint32_t radices[KR_N], digits[KR_N];
    for (size_t i = 0; i < KR_N; i++)
        radices[i] = (KR_Q - 1) / step + 1;
    for (unsigned number = 0; number < DECODINGS; number++) {
        uint8_t bytes[PRIME_FULL_BYTES];
        struct prime_poly got;
        test_fill(&seed, bytes, sizeof bytes);
        for (size_t i = 0; i < sizeof bytes; i++)
            if (test_random(&seed) % 4 < number % 5)
                bytes[i] = number % 2 ? 0xff : 0;
        unpack(&got, bytes);
        decode(digits, bytes, radices, KR_N);
        for (size_t i = 0; i < KR_PADDED; i++)
            EXPECT(got.c[i] == (i < KR_N ? step * (int)digits[i] - PRIME_HALF_Q : 0),
                   "Decode in steps of %d, case %u: coefficient %zu", step, number, i);
    }
}

int main(void)
{
    if (!kemrank_find(ID))
        return SKIPPED;
    for (int shape = 0; shape < SHAPES; shape++) {
        test_inversion_mod_q(shape, 3);
        test_inversion_mod_q(shape, KR_Q - 1);
        test_inversion_mod_3(shape);
        for (int other = 0; other < SHAPES; other++)
            test_product_mod_3(shape, other);
    }
    test_reductions();
    test_decoding(prime_unpack_full, 1);
    test_decoding(prime_unpack_rounded, 3);
    return 0;
}
