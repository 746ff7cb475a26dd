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

/* ML-KEM.Encaps_internal (Algorithm 17) with the key check of section 7.2, or Kyber.CCAKEM.Enc. */
static int encaps(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                  const uint8_t *coins, void *open)
{
    struct {
        uint8_t m[SEED], key_r[2 * SEED];
    } secret;
    uint8_t *key = secret.key_r, *r = secret.key_r + SEED;
    uint8_t pk_hash[SEED], ct_hash[SEED];
    struct kyber_jobs *jobs = start_jobs(open);

    /* (K, r) = G(m || H(pk)), where m is the coins, or their hash in round 3. */
    uint32_t inputs = list_h(jobs, pk_hash, pk, KYBER_PK_BYTES);
    if (KYBER_FIPS203)
        memcpy(secret.m, coins, SEED);
    else
        inputs |= list_h(jobs, secret.m, coins, SEED);
    const uint32_t g = list_g(jobs, secret.key_r, secret.m, pk_hash, SEED, inputs);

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

/* ML-KEM.Decaps_internal (Algorithm 18) with the key check of section 7.3, or Kyber.CCAKEM.Dec. */
static int decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                  void *open)
{
    const uint8_t *pk = sk + KYBER_SK_PK, *stored_hash = sk + KYBER_SK_PK_HASH,
                  *z = sk + KYBER_SK_Z;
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
        list_h(jobs, pk_hash, pk, KYBER_PK_BYTES);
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
    } else if (!kr_mask_differ(pk_hash, stored_hash, SEED)) { /* both are public */
        memcpy(ss, key, KR_SHARED_SECRET_BYTES);
    } else {
        memset(ss, 0, KR_SHARED_SECRET_BYTES);
        status = KEMRANK_INVALID_KEY;
    }
    return status;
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
};
