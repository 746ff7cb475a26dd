/* Keys with values of q or more. ML-KEM refuses such a public key; elsewhere they count modulo q.
 */
#include "tests/kyber/session.h"

enum { MAX_12 = (1 << 12) - 1, POLY_BYTES = N * 12 / 8 };

static struct session s;

static bool is_ml_kem(const kemrank_kem *kem)
{
    return strncmp(kem->id, "ml-kem", strlen("ml-kem")) == 0;
}

static bool all_zero(const uint8_t *bytes, size_t count)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, count - 1) == 0;
}

/* Adds q to every value that has room for it. */
static void unreduce(uint8_t *vector, const kemrank_kem *kem)
{
    for (size_t i = 0; i < kem->scheme->rank * N; i++)
        if (get_field(vector, i, 12) + Q <= MAX_12)
            set_field(vector, i, 12, get_field(vector, i, 12) + Q);
}

/* Puts the public key and its hash into the secret key, and returns the hash's place. */
static uint8_t *embed_public_key(const kemrank_kem *kem)
{
    uint8_t *pk = s.sk + kem->scheme->rank * POLY_BYTES, *hash = pk + kem->scheme->pk_bytes;
    const struct kr_hash_job job = {
        .function = strstr(kem->id, "90s") ? KR_SHA256 : KR_SHA3_256,
        .head = s.pk,
        .head_bytes = (uint16_t)kem->scheme->pk_bytes,
        .out = hash,
        .out_bytes = SEED_BYTES,
    };
    memcpy(pk, s.pk, kem->scheme->pk_bytes);
    kem->hash(&job, 1);
    return hash;
}

static void test_secret_key(const kemrank_kem *kem)
{
    run_session(&s, kem, 1);
    unreduce(s.sk, kem);
    expect_agreement(&s, kem, "with an unreduced secret key");
}

static void test_round_3_public_key(const kemrank_kem *kem)
{
    run_session(&s, kem, 2);
    unreduce(s.pk, kem);
    embed_public_key(kem);
    EXPECT(encapsulate(&s, kem) == KEMRANK_OK, "%s refuses an unreduced public key", kem->id);
    expect_agreement(&s, kem, "with an unreduced public key");
}

static void test_ml_kem_checks(const kemrank_kem *kem)
{
    run_session(&s, kem, 3);
    for (size_t row = 0; row < kem->scheme->rank; row++) {
        const size_t i = row * N + (row % 2 ? N - 1 : 0);
        set_field(s.pk, i, 12, Q);
        EXPECT(encapsulate(&s, kem) == KEMRANK_INVALID_KEY, "%s accepts q at %zu", kem->id, i);
        EXPECT(all_zero(s.ct, kem->scheme->ct_bytes) && all_zero(s.ss, sizeof s.ss),
               "%s leaves output after a refusal", kem->id);
        set_field(s.pk, i, 12, Q - 1);
        EXPECT(encapsulate(&s, kem) == KEMRANK_OK, "%s refuses q - 1 at %zu", kem->id, i);
    }

    embed_public_key(kem)[SEED_BYTES - 1] ^= 0x80;
    EXPECT(kemrank_decaps(kem, s.ss, s.ct, s.sk) == KEMRANK_INVALID_KEY &&
               all_zero(s.ss, sizeof s.ss),
           "%s accepts a wrong hash", kem->id);
}

static void test_keys(const kemrank_kem *kem)
{
    test_secret_key(kem);
    if (is_ml_kem(kem))
        test_ml_kem_checks(kem);
    else
        test_round_3_public_key(kem);
}

int main(void)
{
    for_each_kyber(test_keys);
    return 0;
}
