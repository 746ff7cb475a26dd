/* Holds the steps of polymul/ntt/transform.h to their stated bounds, for one ring and back end.
 *
 * No polynomial drives every transformed word to its bound at once. So between the steps, this test
 * adds multiples of the prime until each word is at the edge of what the next step accepts. The
 * product must not change. */
#include <string.h>

#include "polymul/ntt/transform.h"
#include "tests/saber/main.h"
#include "tests/support/check.h"

#if NTT_RESIDUES
typedef int16_t __attribute__((may_alias)) word;
#define PRIME_OF_WORD(tables, i) ((tables)->p[(i) % KR_COUNT((tables)->p)])
#define WRAP_OF(tables) KR_WRAP
#elif NTT_THREE_PRIMES
typedef int16_t __attribute__((may_alias)) word;
#define PRIME_OF_WORD(tables, i) ((tables)->primes[(i) / NTT_LENGTH].p)
#define WRAP_OF(tables) ((tables)->wrap)
#else
typedef int32_t word;
#define PRIME_OF_WORD(tables, i) ((tables)->p)
#define WRAP_OF(tables) ((tables)->wrap)
#endif

/* Signs follow a bit of the index, which lines them up against the layers, or they are random. */
enum { INDEX_BITS = 11, ALL_POSITIVE = INDEX_BITS, ALL_NEGATIVE, RANDOM, PATTERNS = RANDOM + 3 };

static uint64_t seed;

static int sign_of(unsigned pattern, size_t i)
{
    if (pattern >= RANDOM)
        return test_random(&seed) >> 31 ? -1 : 1;
    return pattern == ALL_NEGATIVE || (i >> pattern & 1) ? -1 : 1;
}

static void check_and_push(void *words, size_t bytes, int64_t bound,
                           const struct ntt_tables *tables, unsigned pattern)
{
    word *x = words;
#if NTT_THREE_PRIMES
    bytes = tables->count * sizeof(word[NTT_LENGTH]);
#endif
    for (size_t i = 0; i < bytes / sizeof(word); i++) {
        const int32_t p = PRIME_OF_WORD(tables, i);
        EXPECT(llabs(x[i]) < bound, "word %zu is %d, beyond %lld", i, x[i], (long long)bound);
        const int64_t sign = sign_of(pattern, i);
        x[i] = (word)(x[i] + sign * ((bound - 1 - sign * x[i]) / p * p));
    }
}

struct operands {
    KR_ALIGNED int16_t a[KR_MAX_TERMS][NTT_LENGTH], b[KR_MAX_TERMS][NTT_LENGTH];
};

/* With constant signs, the first or the last coefficient of the product is as large as can be. */
static void fill(struct operands *in, bool small, unsigned pattern)
{
    memset(in, 0, sizeof *in);
    for (size_t t = 0; t < KR_MAX_TERMS; t++) {
        for (size_t i = 0; i < KR_N; i++) {
            in->a[t][i] = sign_of(pattern, i) > 0 ? KR_Q / 2 - 1 : -KR_Q / 2;
            const int weight = small ? KR_MAX_WEIGHT / KR_MAX_TERMS : KR_Q / 2 - 1;
            in->b[t][i] = (int16_t)(sign_of(pattern, i) * weight);
        }
    }
}

static void dot(int32_t *out, const struct operands *in, const struct ntt_tables *tables,
                unsigned pattern)
{
    KR_ALIGNED int32_t lhs[KR_MAX_TERMS * NTT_LENGTH], rhs[KR_MAX_TERMS * NTT_RHS_WORDS];
    for (size_t t = 0; t < KR_MAX_TERMS; t++) {
        ntt_forward(lhs + t * NTT_LENGTH, in->a[t], tables);
        ntt_forward_rhs(rhs + t * NTT_RHS_WORDS, in->b[t], tables);
    }
    check_and_push(lhs, sizeof lhs, NTT_FORWARD_BOUND, tables, pattern);
    /* The words of NEON's expanded right operand depend on each other over the integers. */
    if (!KR_NEON || NTT_RHS_WORDS == NTT_LENGTH)
        check_and_push(rhs, sizeof rhs, NTT_RHS_BOUND, tables, pattern);
    ntt_dot(out, lhs, rhs, KR_MAX_TERMS, tables);
    check_and_push(out, sizeof(int32_t[NTT_LENGTH]), NTT_DOT_BOUND, tables, pattern);
}

static void multiply_exactly(uint16_t out[NTT_LENGTH], const struct operands *in, int wrap)
{
    uint16_t plain[2 * NTT_LENGTH] = {0};
    for (size_t t = 0; t < KR_MAX_TERMS; t++)
        for (size_t i = 0; i < KR_N; i++)
            for (size_t j = 0; j < KR_N; j++)
                plain[i + j] += (uint16_t)(in->a[t][i] * in->b[t][j]);
    for (size_t i = 0; i < NTT_LENGTH; i++)
        out[i] = (uint16_t)(plain[i] + wrap * plain[NTT_LENGTH + i]);
}

/* `second` is NULL for a small operand. `fault` is added to one transformed word. */
static bool is_exact(const struct ntt_tables *first, const struct ntt_tables *second,
                     unsigned pattern, int fault)
{
    struct operands in;
    KR_ALIGNED int32_t acc[2 * NTT_LENGTH];
    KR_ALIGNED int16_t got[NTT_LENGTH];
    uint16_t want[NTT_LENGTH];

    fill(&in, !second, pattern);
    dot(acc, &in, first, pattern);
    acc[NTT_LENGTH - 1] += fault;
    if (KR_NEEDS_FULL && second) {
        dot(acc + NTT_LENGTH, &in, second, pattern);
        ntt_inverse_pair(got, acc, first, second);
    } else {
        ntt_inverse(got, acc, first);
    }
    multiply_exactly(want, &in, WRAP_OF(first));
    return memcmp(got, want, sizeof want) == 0;
}

static void check(const char *name, const struct ntt_tables *first, const struct ntt_tables *second)
{
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++)
        EXPECT(is_exact(first, second, pattern, 0), "%s is wrong with signs %u", name, pattern);
    EXPECT(!is_exact(first, second, ALL_NEGATIVE, 1), "%s hides a planted fault", name);
}

#if NTT_RESIDUES
/* The one bound in residues.h that has no formula. */
static void check_shrinking(const struct ntt_tables *tables)
{
    for (size_t lane = 0; lane < KR_COUNT(tables->p); lane++) {
        for (int x = INT16_MIN; x <= INT16_MAX; x++) {
            const int quotient = (x * tables->reciprocal[lane] + (1 << 14)) >> 15;
            EXPECT(abs(x - quotient * tables->p[lane]) < NTT_SHRUNK_BOUND, "%d stays large", x);
        }
    }
}
#endif

void run_test(void)
{
    check("the small negacyclic product", &ntt_single_negacyclic, NULL);
#if KR_WRAP == 1
    check("the small cyclic product", &ntt_single_cyclic, NULL);
    check("the full cyclic product", &ntt_first_cyclic, &ntt_second_cyclic);
    check("the full negacyclic product", &ntt_first_negacyclic, &ntt_second_negacyclic);
#endif
#if NTT_RESIDUES
    check_shrinking(&ntt_single_negacyclic);
#endif
}
