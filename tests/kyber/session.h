/* One key pair and one encapsulation, for tests that go through every Kyber implementation. */
#ifndef KR_TEST_KYBER_SESSION_H
#define KR_TEST_KYBER_SESSION_H

#include <string.h>

#include "schemes/kem.h"
#include "tests/kyber/plain.h"

enum { SEED_BYTES = 32, MAX_BYTES = 3168 };

struct session {
    uint8_t coins[3 * SEED_BYTES];
    uint8_t pk[MAX_BYTES], sk[MAX_BYTES], ct[MAX_BYTES], ss[KR_SHARED_SECRET_BYTES];
};

static inline int encapsulate(struct session *s, const kemrank_kem *kem)
{
    return kemrank_encaps_derand(kem, s->ct, s->ss, s->pk, s->coins + 2 * SEED_BYTES);
}

static inline void expect_agreement(const struct session *s, const kemrank_kem *kem,
                                    const char *when)
{
    uint8_t ss[sizeof s->ss];
    EXPECT(kemrank_decaps(kem, ss, s->ct, s->sk) == KEMRANK_OK && memcmp(ss, s->ss, sizeof ss) == 0,
           "%s: decapsulation fails %s", kem->id, when);
}

static inline void run_session(struct session *s, const kemrank_kem *kem, uint64_t seed)
{
    memset(s, 0, sizeof *s);
    test_fill(&seed, s->coins, sizeof s->coins);
    EXPECT(kemrank_keygen_derand(kem, s->pk, s->sk, s->coins) == KEMRANK_OK &&
               encapsulate(s, kem) == KEMRANK_OK,
           "%s refuses good input", kem->id);
    expect_agreement(s, kem, "on good keys");
}

static inline void for_each_kyber(void (*test)(const kemrank_kem *kem))
{
    size_t tested = 0;
    for (size_t i = 0; i < kemrank_count(); i++) {
        if (strcmp(kemrank_at(i)->family, "kyber") == 0) {
            test(kemrank_at(i));
            tested++;
        }
    }
    EXPECT(tested > 0, "the library has no Kyber");
}

#endif
