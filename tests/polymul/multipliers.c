/* Holds every multiplier that this CPU can run to an exact schoolbook product.
 *
 * Usage: test-multipliers [TEXT], to test only the implementations whose id contains TEXT. */
#include <string.h>

#include "common/cpu.h"
#include "schemes/kem.h"
#include "tests/polymul/contract.h"
#include "tests/support/check.h"

static const char *filter = "";

static bool is_selected(const kemrank_kem *kem)
{
    return strstr(kem->id, filter) && !(kem->cpu_features & ~kr_cpu_features());
}

/* Sets that share a ring share its multipliers, so the first one selected stands for the rest. */
static bool is_first_of_multiplier(const kemrank_kem *kem)
{
    for (const kemrank_kem *other = kr_implementations; other != kem; other++)
        if (other->multiplier == kem->multiplier && is_selected(other))
            return false;
    return is_selected(kem);
}

static bool is_first_of_ring(const kemrank_kem *kem)
{
    for (const kemrank_kem *other = kr_implementations; other != kem; other++)
        if (other->multiplier->ring == kem->multiplier->ring && is_selected(other))
            return false;
    return is_selected(kem);
}

static void check_table(const kemrank_kem *kem)
{
    const struct kr_multiplier *m = kem->multiplier;

    EXPECT(strcmp(strrchr(kem->id, '/') + 1, m->name) == 0, "%s: is named %s", kem->id, m->name);
    EXPECT(m->method && m->method[0], "%s: names no method", kem->id);
    EXPECT(m->small && (m->full || !m->ring->needs_full), "%s: lacks a product", kem->id);
}

static void check_case(const struct test_case *c)
{
    for (const kemrank_kem *kem = kr_implementations; kem->id; kem++) {
        const struct kr_multiplier *m = kem->multiplier;
        const struct kr_product *product = c->small ? m->small : m->full;
        if (m->ring != c->ring || !product || !is_first_of_multiplier(kem))
            continue;

        const char *breach = find_breach(product, c, m->dots_in_place);
        EXPECT(!breach, "%s: the %s product %s (terms: %u; a: %s; b: %s)", kem->id,
               c->small ? "small" : "full", breach, c->terms, c->a_shape, c->b_shape);
    }
}

/* Each exact product is computed once, for all of the ring's multipliers. */
static void check_ring(const struct kr_ring *ring)
{
    static struct test_case c;

    for (int small = 0; small < 2; small++)
        for (unsigned index = 0; make_case(&c, ring, small, index); index++)
            check_case(&c);
}

int main(int argc, char **argv)
{
    unsigned multipliers = 0;

    if (argc > 1)
        filter = argv[1];
    for (const kemrank_kem *kem = kr_implementations; kem->id; kem++) {
        check_table(kem);
        multipliers += is_first_of_multiplier(kem);
    }
    EXPECT(multipliers > 0, "no implementation that this CPU can run has \"%s\" in its id", filter);

    for (const kemrank_kem *kem = kr_implementations; kem->id; kem++) {
        if (is_first_of_ring(kem)) {
            check_ring(kem->multiplier->ring);
            expect_planted_faults_caught(kem->multiplier);
        }
    }
    printf("%u multipliers keep the contract\n", multipliers);
    return 0;
}
