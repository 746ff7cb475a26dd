/* kemrank-taint ID...: runs each operation under Valgrind's Memcheck, with its secrets marked as
 * undefined. Memcheck then reports every branch and address that depends on one. */
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "harness/secrets/subject.h"

static struct kr_buffers b;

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

/* What went wrong, or "". Memcheck's log gets the name of each operation before its errors. */
static const char *run(const kemrank_kem *kem)
{
    const struct kr_scheme *scheme = kem->scheme;
    uint8_t sent[sizeof b.ss];

    VALGRIND_PRINTF("keygen\n");
    draw_coins(0);
    if (kemrank_keygen_derand(kem, b.pk, b.sk, b.coins))
        return "keygen reported an error";
    bool followed = publish(b.pk, scheme->pk_bytes);
    if (!kr_seed_was_published(b.pk))
        return "the matrix's seed is not the one in the public key";

    VALGRIND_PRINTF("encaps\n");
    draw_coins(1);
    if (kemrank_encaps_derand(kem, b.ct, sent, b.pk, b.coins))
        return "encaps reported an error";
    followed &= publish(b.ct, scheme->ct_bytes);
    followed &= publish(sent, sizeof sent);

    VALGRIND_PRINTF("decaps\n");
    const struct kr_span known = kr_public_part_of_secret_key(kem);
    VALGRIND_MAKE_MEM_UNDEFINED(b.sk, scheme->sk_bytes);
    kr_make_public(b.sk + known.start, known.bytes);
    for (int rejected = 0; rejected <= 1; rejected++) {
        b.ct[0] ^= (uint8_t)rejected;
        if (kemrank_decaps(kem, b.ss, b.ct, b.sk))
            return "decaps reported an error";
        followed &= publish(b.ss, sizeof b.ss);
        if ((memcmp(b.ss, sent, sizeof sent) != 0) != rejected)
            return "decaps gave a wrong secret";
    }
    return followed ? "" : "Memcheck did not follow the secrets into the outputs";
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
