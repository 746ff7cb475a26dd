/* kemrank-taint ID...: runs each operation under Valgrind's Memcheck, with its secrets marked as
 * undefined. Memcheck then reports every branch and address that depends on one. */
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "harness/secrets/subject.h"

#define NOT_FOLLOWED "Memcheck did not follow the secrets into the outputs"

static struct kr_buffers b;
static KR_ALIGNED uint8_t prepared[KR_PREPARED_ROOM];

void kr_make_public(uint8_t *memory, size_t bytes)
{
    VALGRIND_MAKE_MEM_DEFINED(memory, bytes);
}

/* Whether the secrets were followed all the way into an output, which then becomes public. */
static bool publish(uint8_t *output, size_t bytes)
{
    static uint8_t undefined[KR_ROOM];
    uint8_t any = 0;
    if (VALGRIND_GET_VBITS(output, undefined, bytes) != 1)
        return false;
    for (size_t i = 0; i < bytes; i++)
        any |= undefined[i];
    kr_make_public(output, bytes);
    return any != 0;
}

static void draw_coins(uint32_t number)
{
    kr_fill(b.coins, KR_MAX_COIN_BYTES, number);
    VALGRIND_MAKE_MEM_UNDEFINED(b.coins, KR_MAX_COIN_BYTES);
}

/* Encapsulates and decapsulates, with plain keys or with prepared ones. */
static const char *exchange(const kemrank_kem *kem, bool prepare)
{
    const struct kr_scheme *scheme = kem->scheme;
    uint8_t sent[sizeof b.ss];

    VALGRIND_PRINTF("encaps%s\n", prepare ? "-prepared" : "");
    draw_coins(1);
    if (prepare ? kemrank_prepare_public_key(kem, prepared, b.pk) ||
                      kemrank_encaps_prepared_derand(kem, b.ct, sent, prepared, b.coins)
                : kemrank_encaps_derand(kem, b.ct, sent, b.pk, b.coins))
        return "encaps reported an error";
    bool followed = publish(b.ct, scheme->ct_bytes);
    followed &= publish(sent, sizeof sent);

    const struct kr_span known = kr_public_part_of_secret_key(kem);
    VALGRIND_MAKE_MEM_UNDEFINED(b.sk, scheme->sk_bytes);
    kr_make_public(b.sk + known.start, known.bytes);
    VALGRIND_PRINTF("prepare-sk\n");
    if (prepare && kemrank_prepare_secret_key(kem, prepared, b.sk))
        return "prepare-sk reported an error";

    VALGRIND_PRINTF("decaps%s\n", prepare ? "-prepared" : "");
    for (int rejected = 0; rejected <= 1; rejected++) {
        b.ct[0] ^= (uint8_t)rejected;
        if (prepare ? kemrank_decaps_prepared(kem, b.ss, b.ct, prepared)
                    : kemrank_decaps(kem, b.ss, b.ct, b.sk))
            return "decaps reported an error";
        followed &= publish(b.ss, sizeof b.ss);
        if ((memcmp(b.ss, sent, sizeof sent) != 0) != rejected)
            return "decaps gave a wrong secret";
    }
    return followed ? "" : NOT_FOLLOWED;
}

/* What went wrong, or "". Memcheck's log gets the name of each operation before its errors. */
static const char *run(const kemrank_kem *kem)
{
    VALGRIND_PRINTF("keygen\n");
    draw_coins(0);
    int status = kemrank_keygen_derand(kem, b.pk, b.sk, b.coins);
    kr_make_public((uint8_t *)&status, sizeof status); /* Unusable coins are thrown away. */
    if (status)
        return "keygen reported an error";
    if (!publish(b.pk, kem->scheme->pk_bytes))
        return NOT_FOLLOWED;
    if (!kr_seed_was_published(b.pk))
        return "the matrix's seed is not the one in the public key";

    const char *problem = exchange(kem, false);
    return *problem ? problem : exchange(kem, true);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const kemrank_kem *kem = kr_subject_open(argv[i]);
        const unsigned before = VALGRIND_COUNT_ERRORS;
        const char *problem = kem ? run(kem) : "";
        printf("{\"runnable\":%d,\"problem\":\"%s\",\"errors\":%u}\n", kem != NULL, problem,
               VALGRIND_COUNT_ERRORS - before);
        fflush(stdout);
    }
    return 0;
}
