#include "tests/memory/exchange.h"

#include <fnmatch.h>

#include "common/cpu.h"

const char *const operation_names[OPERATIONS] = {"keygen", "encaps", "decaps"};

size_t part_bytes(const kemrank_kem *kem, enum part part)
{
    const struct kr_scheme *s = kem->scheme;
    const size_t bytes[PARTS] = {
        s->keygen_coin_bytes, s->encaps_coin_bytes,   s->pk_bytes,           s->sk_bytes,
        s->ct_bytes,          KR_SHARED_SECRET_BYTES, KR_SHARED_SECRET_BYTES};
    EXPECT(bytes[part] <= KR_MAX_COIN_BYTES, "%s is too large for this test", kem->id);
    return bytes[part];
}

bool reads(enum operation operation, enum part part)
{
    static const unsigned inputs[] = {1 << KEYGEN_COINS, 1 << ENCAPS_COINS | 1 << PK,
                                      1 << SK | 1 << CT};
    return inputs[operation] >> part & 1;
}

bool writes(enum operation operation, enum part part)
{
    static const unsigned outputs[] = {1 << PK | 1 << SK, 1 << CT | 1 << SENT, 1 << RECEIVED};
    return outputs[operation] >> part & 1;
}

int perform_at(const kemrank_kem *kem, enum operation operation, uint8_t *const part[PARTS])
{
    if (operation == KEYGEN)
        return kemrank_keygen_derand(kem, part[PK], part[SK], part[KEYGEN_COINS]);
    if (operation == ENCAPS)
        return kemrank_encaps_derand(kem, part[CT], part[SENT], part[PK], part[ENCAPS_COINS]);
    return kemrank_decaps(kem, part[RECEIVED], part[CT], part[SK]);
}

int perform(const kemrank_kem *kem, enum operation operation, struct exchange *exchange)
{
    uint8_t *part[PARTS];
    for (int p = 0; p < PARTS; p++)
        part[p] = exchange->part[p];
    return perform_at(kem, operation, part);
}

void draw_coins(struct exchange *exchange, const kemrank_kem *kem, uint64_t seed)
{
    memset(exchange, 0, sizeof *exchange);
    test_fill(&seed, exchange->part[KEYGEN_COINS], part_bytes(kem, KEYGEN_COINS));
    test_fill(&seed, exchange->part[ENCAPS_COINS], part_bytes(kem, ENCAPS_COINS));
}

void complete(struct exchange *exchange, const kemrank_kem *kem, uint64_t seed)
{
    draw_coins(exchange, kem, seed);
    for (int operation = 0; operation < OPERATIONS; operation++)
        EXPECT(perform(kem, operation, exchange) == KEMRANK_OK, "%s: %s fails", kem->id,
               operation_names[operation]);
    EXPECT(memcmp(exchange->part[SENT], exchange->part[RECEIVED], KR_SHARED_SECRET_BYTES) == 0,
           "%s: the secrets differ", kem->id);
}

void repeat_prepared(const struct exchange *exchange, const kemrank_kem *kem)
{
    static uint8_t ct[KR_MAX_COIN_BYTES];
    uint8_t sent[KR_SHARED_SECRET_BYTES], received[KR_SHARED_SECRET_BYTES];
    void *pk = aligned_alloc(KEMRANK_PREPARED_ALIGNMENT, kemrank_prepared_public_key_bytes(kem));
    void *sk = aligned_alloc(KEMRANK_PREPARED_ALIGNMENT, kemrank_prepared_secret_key_bytes(kem));
    EXPECT(pk && sk && !kemrank_prepare_public_key(kem, pk, exchange->part[PK]) &&
               !kemrank_prepare_secret_key(kem, sk, exchange->part[SK]) &&
               !kemrank_encaps_prepared_derand(kem, ct, sent, pk, exchange->part[ENCAPS_COINS]) &&
               !kemrank_decaps_prepared(kem, received, ct, sk),
           "%s: a prepared call fails", kem->id);
    EXPECT(memcmp(ct, exchange->part[CT], part_bytes(kem, CT)) == 0 &&
               memcmp(sent, exchange->part[SENT], sizeof sent) == 0 &&
               memcmp(received, sent, sizeof sent) == 0,
           "%s: prepared keys give other bytes", kem->id);
    free(pk);
    free(sk);
}

/* Every family, hash, vector back end and multiplier, and the set with the deepest stack. */
static char *const sample[] = {"ml-kem-512/neon*",        "kyber768-90s/neon*/ntt",
                               "lightsaber/neon*",        "ntru-hps2048509/neon*",
                               "ntru-hrss1373/neon/tmvp", NULL};
static char *const everything[] = {"*", NULL};
static char *const *patterns = EMULATED ? sample : everything;

unsigned long choose(int argc, char **argv, unsigned long usual)
{
    char *end = "";
    const unsigned long count = argc > 1 ? strtoul(argv[1], &end, 10) : usual;
    EXPECT(count > 0 && !*end, "usage: %s [COUNT [PATTERN...]]", argv[0]);
    if (argc > 2)
        patterns = argv + 2;
    else if (!next_chosen(NULL)) /* a build of other sets than the sample's */
        patterns = everything;
    EXPECT(next_chosen(NULL), "no implementation that this CPU can run is chosen");
    return count;
}

const kemrank_kem *next_chosen(const kemrank_kem *kem)
{
    for (kem = kem ? kem + 1 : kr_implementations; kem->id; kem++)
        for (char *const *pattern = patterns; *pattern; pattern++)
            if (!(kem->cpu_features & ~kr_cpu_features()) && fnmatch(*pattern, kem->id, 0) == 0)
                return kem;
    return NULL;
}
