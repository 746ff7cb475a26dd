/* Every NTRU implementation agrees with its set's default `ref` on degenerate coins, and on keys
 * and ciphertexts that no operation would write. */
#include <kemrank.h>
#include <string.h>

#include "tests/support/check.h"

enum { MAX_BYTES = 6144, Z_BYTES = 32 };

/* As coins, zeros and ones make f zero, which has no inverse; ZERO_TAIL does so for HRSS's g. */
enum filling { ZEROS, ONES, ZERO_TAIL, RANDOM, FILLINGS };

/* `ss` is from encapsulation, and `received` from decapsulation. */
struct outputs {
    uint8_t pk[MAX_BYTES], sk[MAX_BYTES], ct[MAX_BYTES], ss[32], received[FILLINGS][32];
};

static void fill(uint8_t *bytes, size_t count, enum filling filling, uint64_t seed)
{
    memset(bytes, filling == ONES ? 0xff : 0, count);
    if (filling >= ZERO_TAIL)
        test_fill(&seed, bytes, filling == RANDOM ? count : count / 4);
}

static void run(struct outputs *out, const kemrank_kem *kem, enum filling filling)
{
    uint8_t coins[MAX_BYTES], key[MAX_BYTES], ct[MAX_BYTES];
    memset(out, 0, sizeof *out);
    fill(coins, kemrank_keygen_coin_bytes(kem), filling, 1);
    fill(key, kemrank_secret_key_bytes(kem), filling, 2);

    int status = kemrank_keygen_derand(kem, out->pk, out->sk, coins);
    status |= kemrank_encaps_derand(kem, out->ct, out->ss, key, coins);
    for (int other = 0; other < FILLINGS; other++) {
        fill(ct, kemrank_ciphertext_bytes(kem), other, 3);
        status |= kemrank_decaps(kem, out->received[other], ct, key);
    }
    EXPECT(status == KEMRANK_OK, "%s fails on filling %d", kemrank_id(kem), filling);
}

/* The inverse of zero counts as zero, so h is zero, and so is h_q, which comes just before z. */
static void expect_zero_quotients(const struct outputs *out, const kemrank_kem *kem)
{
    static const uint8_t zeros[MAX_BYTES];
    const size_t bytes = kemrank_public_key_bytes(kem);
    const uint8_t *h_q = out->sk + kemrank_secret_key_bytes(kem) - Z_BYTES - bytes;
    EXPECT(memcmp(out->pk, zeros, bytes) == 0 && memcmp(h_q, zeros, bytes) == 0,
           "%s divides by zero to give something", kemrank_id(kem));
}

static const kemrank_kem *reference_of(const kemrank_kem *kem)
{
    char id[64];
    const char *own = kemrank_id(kem);
    snprintf(id, sizeof id, "%.*s/ref", (int)strcspn(own, "/"), own);
    const kemrank_kem *reference = kemrank_find(id);
    EXPECT(reference, "%s is absent", id);
    return reference;
}

int main(void)
{
    static struct outputs got, want;
    size_t checked = 0;
    for (int filling = 0; filling < FILLINGS; filling++) {
        const kemrank_kem *reference = NULL;
        for (size_t i = 0; i < kemrank_count(); i++) {
            const kemrank_kem *kem = kemrank_at(i);
            if (strcmp(kemrank_family(kem), "ntru") != 0)
                continue;
            if (reference != reference_of(kem)) {
                reference = reference_of(kem);
                run(&want, reference, filling);
                if (filling < ZERO_TAIL ||
                    (filling == ZERO_TAIL && strstr(kemrank_id(kem), "hrss")))
                    expect_zero_quotients(&want, reference);
            }
            checked++;
            if (kem == reference)
                continue;
            run(&got, kem, filling);
            EXPECT(memcmp(&got, &want, sizeof got) == 0, "%s differs from %s on filling %d",
                   kemrank_id(kem), kemrank_id(reference), filling);
        }
    }
    EXPECT(checked > 0, "no NTRU implementation");
    return 0;
}
