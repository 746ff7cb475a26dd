/* Shows that the cases and the contract's checks catch faults, by wrapping a sound product. */
#include <string.h>

#include "tests/polymul/contract.h"
#include "tests/support/check.h"

static const struct kr_product *inner;
static const struct kr_ring *ring;
static bool in_place;

/* What a transform whose modulus is 1% too small would do: random operands never notice. */
static void overflows_at_the_extreme(void *lhs, const int16_t *a)
{
    KR_ALIGNED int16_t copy[MAX_PADDED];
    long sum = 0;

    memcpy(copy, a, ring->padded * sizeof *a);
    for (unsigned i = 0; i < ring->n; i++)
        sum += a[i];
    copy[0] = (int16_t)(copy[0] ^ (llabs(sum) > (int64_t)ring->n * ring->q / 2 * 99 / 100));
    inner->prepare_lhs(lhs, copy);
}

static void writes_past_the_end(void *rhs, const int16_t *b)
{
    inner->prepare_rhs(rhs, b);
    ((uint8_t *)rhs)[inner->rhs_bytes] = 0;
}

static void changes_its_input(void *rhs, const int16_t *b)
{
    inner->prepare_rhs(rhs, b);
    ((int16_t *)b)[ring->padded - 1] ^= 1;
}

static void changes_an_operand(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    inner->dot(acc, lhs, rhs, terms);
    memset((void *)rhs, 0, inner->rhs_bytes);
}

static void writes_before_reading(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    memset(acc, 0, inner->acc_bytes);
    inner->dot(acc, lhs, rhs, terms);
}

static void drops_the_last_term(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    inner->dot(acc, lhs, rhs, terms == ring->max_terms ? terms - 1 : terms);
}

static void writes_before_the_start(int16_t *out, void *acc)
{
    inner->finish(out, acc);
    out[-1] = 0;
}

static void leaves_junk_in_the_padding(int16_t *out, void *acc)
{
    inner->finish(out, acc);
    out[ring->padded - 1] = (int16_t)ring->q;
}

static void reduces_too_little(int16_t *out, void *acc)
{
    inner->finish(out, acc);
    out[0] = (int16_t)(out[0] + 2 * ring->q);
}

/* Some case must meet the breach. */
static void expect_caught(const struct kr_product *faulty, const char *breach)
{
    static struct test_case c;

    for (unsigned index = 0; make_case(&c, ring, true, index); index++) {
        const char *found = find_breach(faulty, &c, in_place);
        if (found && strstr(found, breach))
            return;
    }
    EXPECT(false, "%s: missed a planted fault that %s", ring->name, breach);
}

#define EXPECT_CAUGHT(field, fault, breach)                                                        \
    do {                                                                                           \
        struct kr_product faulty = *inner;                                                         \
        faulty.field = (fault);                                                                    \
        expect_caught(&faulty, breach);                                                            \
    } while (0)

void expect_planted_faults_caught(const struct kr_multiplier *sound)
{
    inner = sound->small;
    ring = sound->ring;
    in_place = false;

    EXPECT_CAUGHT(prepare_lhs, overflows_at_the_extreme, "gives a wrong coefficient");
    EXPECT_CAUGHT(prepare_rhs, writes_past_the_end, "writes outside a buffer");
    EXPECT_CAUGHT(prepare_rhs, changes_its_input, "changes an input");
    EXPECT_CAUGHT(dot, changes_an_operand, "changes a prepared operand");
    EXPECT_CAUGHT(finish, writes_before_the_start, "writes outside a buffer");
    EXPECT_CAUGHT(acc_bytes, inner->acc_bytes + 16, "has a size");
    if (ring->max_terms > 1)
        EXPECT_CAUGHT(dot, drops_the_last_term, "gives a wrong coefficient");
    if (ring->padded > ring->n)
        EXPECT_CAUGHT(finish, leaves_junk_in_the_padding, "leaves padding");
    if (ring->q & (ring->q - 1))
        EXPECT_CAUGHT(finish, reduces_too_little, "exceeds the result's bound");
    in_place = true;
    EXPECT_CAUGHT(dot, writes_before_reading, "gives a wrong coefficient");
}
