/* A secret key can hold any 13-bit coefficients, though key generation gives none beyond mu/2 and
 * the multipliers accept no more. Every implementation must treat such a key as the clamped one. */
#include <string.h>

#include "common/pack/pack.h"
#include "kemrank.h"
#include "tests/support/check.h"

enum { N = 256, LOG_Q = 13, Q = 1 << LOG_Q, LOG_P = 10, SEED_BYTES = 32, MAX_RANK = 4 };
enum { MAX_BYTES = 3040, MAX_KEYS = 16 };

struct exchange {
    const kemrank_kem *kem;
    size_t count; /* of secret coefficients */
    int limit;    /* mu/2 */
    int16_t s[MAX_RANK * N];
    uint8_t sk[MAX_BYTES], ct[MAX_BYTES], ss[SEED_BYTES];
};

static void start(struct exchange *e, const kemrank_kem *kem, uint64_t *seed)
{
    const size_t rank = (kemrank_public_key_bytes(kem) - SEED_BYTES) / (N * LOG_P / 8);
    uint8_t pk[MAX_BYTES], coins[3 * SEED_BYTES];

    EXPECT(rank <= MAX_RANK && kemrank_secret_key_bytes(kem) <= MAX_BYTES, "the set is too large");
    *e = (struct exchange){.kem = kem, .count = rank * N, .limit = 7 - (int)rank};
    test_fill(seed, coins, sizeof coins);
    EXPECT(kemrank_keygen_derand(kem, pk, e->sk, coins) == KEMRANK_OK, "key generation failed");
    test_fill(seed, coins, sizeof coins);
    EXPECT(kemrank_encaps_derand(kem, e->ct, e->ss, pk, coins) == KEMRANK_OK, "encaps failed");
    kr_unpack(e->s, e->sk, e->count, LOG_Q);
}

/* Whether the key with this secret recovers the shared secret. */
static bool accepts(struct exchange *e, const int16_t *s)
{
    uint8_t ss[SEED_BYTES];
    kr_pack(e->sk, s, e->count, LOG_Q);
    EXPECT(kemrank_decaps(e->kem, ss, e->ct, e->sk) == KEMRANK_OK, "decaps failed");
    return memcmp(ss, e->ss, sizeof ss) == 0;
}

/* Moves the coefficients at either limit out to q/2, and returns their number. */
static size_t stretch(int16_t *s, const struct exchange *e)
{
    size_t moved = 0;
    for (size_t i = 0; i < e->count; i++) {
        s[i] = (int16_t)(e->s[i] == e->limit       ? Q / 2 - 1
                         : e->s[i] == Q - e->limit ? Q / 2
                                                   : e->s[i]);
        moved += s[i] != e->s[i];
    }
    return moved;
}

static void check(const kemrank_kem *kem)
{
    struct exchange e;
    int16_t s[MAX_RANK * N];
    uint64_t seed = 0;

    for (size_t keys = 0, moved = 0; moved < 4; keys++) {
        EXPECT(keys < MAX_KEYS, "%s: too few secrets reach the limit", kemrank_id(kem));
        start(&e, kem, &seed);
        moved += stretch(s, &e);
        EXPECT(accepts(&e, s), "%s does not clamp a malformed key", kemrank_id(kem));
    }
    for (int extreme = Q / 2 - 1; extreme <= Q / 2; extreme++) {
        for (size_t i = 0; i < e.count; i++)
            s[i] = (int16_t)extreme;
        EXPECT(!accepts(&e, s), "%s accepts a key of extreme coefficients", kemrank_id(kem));
    }
}

int main(void)
{
    size_t checked = 0;
    for (size_t i = 0; i < kemrank_count(); i++) {
        if (strcmp(kemrank_family(kemrank_at(i)), "saber") == 0) {
            check(kemrank_at(i));
            checked++;
        }
    }
    EXPECT(checked > 0, "the library has no Saber");
    return 0;
}
