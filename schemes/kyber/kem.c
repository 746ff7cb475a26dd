/* ML-KEM (FIPS 203, sections 6 and 7) and round-3 Kyber: two Fujisaki-Okamoto transforms of K-PKE.
 *
 * The steps are in the standard's order, but a hash is only listed where the standard computes it.
 * It runs with K-PKE's hashes or at kyber_run_jobs, so that independent ones share the lanes. */
#include "common/ct.h"
#include "polymul/kyber_domain/domain.h"
#include "schemes/kyber/pke.h"

#define SEED KYBER_SEED_BYTES

/* These list H(in), G(seed || tail) and KDF(key || tail), which FIPS 203 calls J. Each returns its
 * job's bit, and `after` has the bits of the jobs that make its input. */

KR_INLINE uint32_t list_h(struct kyber_jobs *jobs, uint8_t *out, const uint8_t *in, uint16_t bytes)
{
    return kyber_add_job(jobs, KYBER_H, out, SEED, in, bytes, NULL, 0, 0);
}

KR_INLINE uint32_t list_g(struct kyber_jobs *jobs, uint8_t *out, const uint8_t *seed,
                          const uint8_t *tail, uint16_t tail_bytes, uint32_t after)
{
    return kyber_add_job(jobs, KYBER_G, out, 2 * SEED, seed, SEED, tail, tail_bytes, after);
}

KR_INLINE uint32_t list_kdf(struct kyber_jobs *jobs, uint8_t *out, const uint8_t *key,
                            const uint8_t *tail, uint16_t tail_bytes, uint32_t after)
{
    return kyber_add_job(jobs, KYBER_KDF, out, KR_SHARED_SECRET_BYTES, key, SEED, tail, tail_bytes,
                         after);
}

KR_INLINE struct kyber_jobs *start_jobs(struct kyber_public *open)
{
    open->jobs.count = 0;
    return &open->jobs;
}

/* ML-KEM.KeyGen_internal (FIPS 203, Algorithm 16), or Kyber.CCAKEM.KeyGen. The coins are d || z. */
static int keygen(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, const uint8_t *coins,
                  void *open)
{
    static const uint8_t rank = KYBER_K;
    const uint8_t *d = coins, *z = d + SEED;
    uint8_t rho_sigma[2 * SEED];
    struct kr_sponge sponge, *begun = KYBER_EARLY_PK_BYTES > 0 ? &sponge : NULL;
    struct kyber_jobs *jobs = start_jobs(open);

    /* (rho, sigma) = G(d || k), without k in round 3. Then K-PKE makes pk and the start of sk. */
    const uint32_t g = list_g(jobs, rho_sigma, d, &rank, KYBER_FIPS203 ? sizeof rank : 0, 0);
    kyber_pke_keygen(kem, pk, sk, rho_sigma, open, g, begun);

    /* sk = s_hat || pk || H(pk) || z. K-PKE may have begun that hash. */
    memcpy(sk + KYBER_SK_PK, pk, KYBER_PK_BYTES);
    memcpy(sk + KYBER_SK_Z, z, SEED);
    list_h(jobs, sk + KYBER_SK_PK_HASH, pk + KYBER_EARLY_PK_BYTES,
           KYBER_PK_BYTES - KYBER_EARLY_PK_BYTES);
    jobs->job[0].sponge = begun;
    kyber_run_jobs(kem, jobs);
    return KEMRANK_OK;
}

/* ML-KEM.Encaps_internal (Algorithm 17) with the key check of section 7.2, or Kyber.CCAKEM.Enc.
 * A prepared key comes with its hash. */
static int encapsulate(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, struct kyber_key pk,
                       const uint8_t *known_hash, const uint8_t *coins, void *open)
{
    struct {
        uint8_t m[SEED], key_r[2 * SEED];
    } secret;
    uint8_t *key = secret.key_r, *r = secret.key_r + SEED;
    uint8_t pk_hash[SEED], ct_hash[SEED];
    struct kyber_jobs *jobs = start_jobs(open);

    /* (K, r) = G(m || H(pk)), where m is the coins, or their hash in round 3. */
    uint32_t inputs = pk.prepared ? 0 : list_h(jobs, pk_hash, pk.data, KYBER_PK_BYTES);
    if (KYBER_FIPS203)
        memcpy(secret.m, coins, SEED);
    else
        inputs |= list_h(jobs, secret.m, coins, SEED);
    const uint32_t g =
        list_g(jobs, secret.key_r, secret.m, pk.prepared ? known_hash : pk_hash, SEED, inputs);

    /* ct = K-PKE.Encrypt(pk, m, r) */
    const bool reduced = kyber_pke_encrypt(kem, ct, pk, secret.m, r, open, g);

    /* ss = K if the key passed its check. Round 3 has no check, and takes KDF(K || H(ct)). */
    int status = KEMRANK_OK;
    if (!reduced && KYBER_FIPS203) {
        memset(ct, 0, KYBER_CT_BYTES);
        memset(ss, 0, KR_SHARED_SECRET_BYTES);
        status = KEMRANK_INVALID_KEY;
    } else if (KYBER_FIPS203) {
        memcpy(ss, key, KR_SHARED_SECRET_BYTES);
    } else {
        const uint32_t h = list_h(jobs, ct_hash, ct, KYBER_CT_BYTES);
        list_kdf(jobs, ss, key, ct_hash, SEED, h);
        kyber_run_jobs(kem, jobs);
    }
    return status;
}

/* ML-KEM.Decaps_internal (Algorithm 18) with the key check of section 7.3, or Kyber.CCAKEM.Dec.
 * `stored_hash` is the end of the secret key, H(pk) || z. A prepared key has passed its check. */
static int decapsulate(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, struct kyber_key sk,
                       struct kyber_key pk, const uint8_t *stored_hash, void *open)
{
    const uint8_t *z = stored_hash + SEED;
    KR_ALIGNED struct {
        uint8_t expected_ct[KYBER_CT_BYTES], m[SEED], key_r[2 * SEED], rejection_key[SEED];
    } secret;
    uint8_t *key = secret.key_r, *r = secret.key_r + SEED;
    uint8_t pk_hash[SEED] = {0}, ct_hash[SEED];
    struct kyber_jobs *jobs = start_jobs(open);

    /* m = K-PKE.Decrypt(sk, ct) */
    kyber_pke_decrypt(kem, secret.m, sk, ct, open);

    /* For the last steps: H(pk) to check the key and J(z || ct) to reject, or round 3's H(ct). */
    if (KYBER_FIPS203) {
        if (!pk.prepared)
            list_h(jobs, pk_hash, pk.data, KYBER_PK_BYTES);
        list_kdf(jobs, secret.rejection_key, z, ct, KYBER_CT_BYTES, 0);
    } else {
        list_h(jobs, ct_hash, ct, KYBER_CT_BYTES);
    }

    /* (K, r) = G(m || the stored H(pk)), and then m is encrypted again. */
    const uint32_t g = list_g(jobs, secret.key_r, secret.m, stored_hash, SEED, 0);
    kyber_pke_encrypt(kem, secret.expected_ct, pk, secret.m, r, open, g);

    /* Implicit rejection: if the ciphertexts differ, K becomes J(z || ct), or z in round 3. */
    const uint32_t reject = kyber_mask_differ(ct, secret.expected_ct, KYBER_CT_BYTES);
    kr_copy_if(key, KYBER_FIPS203 ? secret.rejection_key : z, SEED, reject);

    /* ss = KDF(K || H(ct)) in round 3, and otherwise K if the key passed its check. */
    int status = KEMRANK_OK;
    if (!KYBER_FIPS203) {
        list_kdf(jobs, ss, key, ct_hash, SEED, 0);
        kyber_run_jobs(kem, jobs);
    } else if (pk.prepared || !kr_mask_differ(pk_hash, stored_hash, SEED)) { /* both are public */
        memcpy(ss, key, KR_SHARED_SECRET_BYTES);
    } else {
        memset(ss, 0, KR_SHARED_SECRET_BYTES);
        status = KEMRANK_INVALID_KEY;
    }
    return status;
}

static int encaps(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                  const uint8_t *coins, void *open)
{
    return encapsulate(kem, ct, ss, (struct kyber_key){pk, false}, NULL, coins, open);
}

static int decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                  void *open)
{
    return decapsulate(kem, ss, ct, (struct kyber_key){sk, false},
                       (struct kyber_key){sk + KYBER_SK_PK, false}, sk + KYBER_SK_PK_HASH, open);
}

/* A prepared key. That of a secret key has z, and the operands of s_hat after the public ones. */
struct prepared_key {
    uint8_t hash_z[2 * SEED];
    KR_ALIGNED uint8_t operands[];
};

static size_t prepared_pk_bytes(const kemrank_kem *kem)
{
    return sizeof(struct prepared_key) + KYBER_PK_ENTRIES * kem->multiplier->small->lhs_bytes;
}

static size_t prepared_sk_bytes(const kemrank_kem *kem)
{
    return prepared_pk_bytes(kem) + KYBER_K * kem->multiplier->full->lhs_bytes;
}

static int prepare_pk(const kemrank_kem *kem, void *prepared, const uint8_t *pk, void *open)
{
    struct prepared_key *key = prepared;
    memset(key->hash_z + SEED, 0, SEED);
    list_h(start_jobs(open), key->hash_z, pk, KYBER_PK_BYTES);
    const bool reduced = kyber_pke_prepare_pk(kem, key->operands, pk, open);
    return reduced || !KYBER_FIPS203 ? KEMRANK_OK : KEMRANK_INVALID_KEY;
}

/* Like decapsulation, this checks the hash and not the modulus, and round 3 checks nothing. */
static int prepare_sk(const kemrank_kem *kem, void *prepared, const uint8_t *sk, void *open)
{
    struct prepared_key *key = prepared;
    struct kyber_public *known = open;
    start_jobs(known);
    if (KYBER_FIPS203)
        list_h(&known->jobs, key->hash_z, sk + KYBER_SK_PK, KYBER_PK_BYTES);
    kyber_pke_prepare_pk(kem, key->operands, sk + KYBER_SK_PK, known);
    if (KYBER_FIPS203 && kr_mask_differ(key->hash_z, sk + KYBER_SK_PK_HASH, SEED)) /* public */
        return KEMRANK_INVALID_KEY;

    memcpy(key->hash_z, sk + KYBER_SK_PK_HASH, sizeof key->hash_z);
    kyber_pke_prepare_sk(kem, (uint8_t *)prepared + prepared_pk_bytes(kem), sk);
    return KEMRANK_OK;
}

static int encaps_prepared(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const void *prepared,
                           const uint8_t *coins, void *open)
{
    const struct prepared_key *key = prepared;
    return encapsulate(kem, ct, ss, (struct kyber_key){key->operands, true}, key->hash_z, coins,
                       open);
}

static int decaps_prepared(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct,
                           const void *prepared, void *open)
{
    const struct prepared_key *key = prepared;
    const struct kyber_key sk = {(const uint8_t *)prepared + prepared_pk_bytes(kem), true};
    return decapsulate(kem, ss, ct, sk, (struct kyber_key){key->operands, true}, key->hash_z, open);
}

/* The stack of whichever goes deeper, a hash or a product. */
static size_t callee_stack(const kemrank_kem *kem)
{
    return kr_larger(*kem->hash_stack, kyber_domain_stack(kem->multiplier, KYBER_K));
}

static struct kr_memory keygen_memory(const kemrank_kem *kem)
{
    const size_t sponge = KYBER_EARLY_PK_BYTES > 0 ? sizeof(struct kr_sponge) : 0;
    return (struct kr_memory){sizeof(struct kyber_public),
                              sponge + sizeof(struct kyber_keygen_secrets) + callee_stack(kem)};
}

static struct kr_memory encaps_memory(const kemrank_kem *kem)
{
    return (struct kr_memory){sizeof(struct kyber_public),
                              sizeof(struct kyber_encrypt_secrets) + callee_stack(kem)};
}

static struct kr_memory decaps_memory(const kemrank_kem *kem)
{
    const size_t decrypting =
        sizeof(struct kyber_decrypt_secrets) + kyber_domain_stack(kem->multiplier, KYBER_K);
    const size_t encrypting = encaps_memory(kem).stack_bytes;
    return (struct kr_memory){sizeof(struct kyber_public),
                              KYBER_CT_BYTES + kr_larger(decrypting, encrypting)};
}

/* Nothing on its stack is secret. */
static struct kr_memory prepare_pk_memory(const kemrank_kem *kem)
{
    (void)kem;
    return (struct kr_memory){.open_bytes = sizeof(struct kyber_public)};
}

static struct kr_memory prepare_sk_memory(const kemrank_kem *kem)
{
    return (struct kr_memory){sizeof(struct kyber_public),
                              sizeof(int16_t[KYBER_K * KR_N]) + callee_stack(kem)};
}

static const struct kr_prepared_forms prepared_forms = {
    .pk_bytes = prepared_pk_bytes,
    .sk_bytes = prepared_sk_bytes,
    .prepare_pk = prepare_pk,
    .prepare_sk = prepare_sk,
    .encaps = encaps_prepared,
    .decaps = decaps_prepared,
    .prepare_pk_memory = prepare_pk_memory,
    .prepare_sk_memory = prepare_sk_memory,
    .encaps_memory = encaps_memory,
    .decaps_memory = decaps_memory,
};

const struct kr_scheme KR_SET_NAME(scheme) = {
    .pk_bytes = KYBER_PK_BYTES,
    .sk_bytes = KYBER_SK_BYTES,
    .ct_bytes = KYBER_CT_BYTES,
    .keygen_coin_bytes = 2 * SEED,
    .encaps_coin_bytes = SEED,
    .rank = KYBER_K,
    .keygen = keygen,
    .encaps = encaps,
    .decaps = decaps,
    .keygen_memory = keygen_memory,
    .encaps_memory = encaps_memory,
    .decaps_memory = decaps_memory,
    .prepared = &prepared_forms,
};
