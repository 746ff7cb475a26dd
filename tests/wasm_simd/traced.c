/* Prints a digest of each operation's trace, on several secrets. test_traces.py makes the library
 * call the two functions below. Kyber's matrix may shape a trace, so its public key stays fixed. */
#include <kemrank.h>
#include <stdio.h>
#include <string.h>

#include "schemes/kem.h"
#include "tests/support/check.h"

enum { TRIALS = 6, ROOM = 8192, KYBER_SECRET_START = 384 };

static uint64_t digest, seed;
static uint8_t pk[ROOM], sk[ROOM], ct[ROOM], ss[KR_SHARED_SECRET_BYTES], coins[KR_MAX_COIN_BYTES];

uint32_t trace_value(uint32_t x)
{
    digest = (digest ^ digest >> 29 ^ x) * 0x9e3779b97f4a7c15U + 1;
    return x;
}

uint32_t trace_truth(uint32_t x)
{
    return trace_value(x != 0);
}

static void draw(uint8_t *bytes, size_t count)
{
    test_fill(&seed, bytes, count);
    digest = 0;
}

static void report(const kemrank_kem *kem, const char *operation, int status)
{
    EXPECT(status == KEMRANK_OK && digest != 0, "%s: %s failed, or left no trace", kem->id,
           operation);
    printf("%s:%s %llx\n", kem->id, operation, (unsigned long long)digest);
}

/* Every second ciphertext is rejected. */
static void run_trial(const kemrank_kem *kem, unsigned trial)
{
    const bool kyber = strcmp(kem->family, "kyber") == 0;
    if (!kyber || trial == 0) {
        draw(coins, sizeof coins);
        report(kem, "keygen", kemrank_keygen_derand(kem, pk, sk, coins));
    } else if (trial >= TRIALS / 2) {
        draw(sk, KYBER_SECRET_START);
    }
    draw(coins, sizeof coins);
    report(kem, "encaps", kemrank_encaps_derand(kem, ct, ss, pk, coins));
    draw(ct, trial % 2 * kemrank_ciphertext_bytes(kem));
    report(kem, "decaps", kemrank_decaps(kem, ss, ct, sk));
}

int main(void)
{
    for (size_t i = 0; i < kemrank_count(); i++)
        for (unsigned trial = 0; trial < TRIALS && strstr(kemrank_at(i)->id, "/wasm-simd/");
             trial++)
            run_trial(kemrank_at(i), trial);
    return 0;
}
