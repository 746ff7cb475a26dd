/* The Fujisaki-Okamoto transforms of round-3 Kyber and of ML-KEM (FIPS 203, sections 6 and 7). */
#include "common/ct.h"
#include "common/wipe_stack.h"
#include "polymul/kyber_domain/domain.h"
#include "schemes/kyber/pke.h"

#define SEED KYBER_SEED_BYTES

/* The stack that a hash runner may take for its states and round keys. */
#define HASH_STACK (KR_X86 == 512 ? 8192 : KR_X86 || KYBER_NINETIES ? 4608 : 2048)

/* An operation's arguments. It leaves its secrets on the stack, for `run` to wipe. */
struct call {
    const kemrank_kem *kem;
    uint8_t *out[2];
    const uint8_t *in[2];
    struct kyber_public *open;
};

/* These list a hash, and return its job's bit. */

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

static int make_keys(void *context)
{
    const struct call *call = context;
    const kemrank_kem *kem = call->kem;
    uint8_t *pk = call->out[0], *sk = call->out[1];
    static const uint8_t rank = KYBER_K;
    const uint8_t *d = call->in[0], *z = d + SEED;
    uint8_t rho_sigma[2 * SEED];
    struct kyber_jobs *jobs = &call->open->jobs;

    const uint32_t g = list_g(jobs, rho_sigma, d, &rank, KYBER_FIPS203 ? sizeof rank : 0, 0);
    kyber_pke_keygen(kem, pk, sk, rho_sigma, call->open, g);

    memcpy(sk + KYBER_SK_PK, pk, KYBER_PK_BYTES);
    memcpy(sk + KYBER_SK_Z, z, SEED);
    list_h(jobs, sk + KYBER_SK_PK_HASH, pk, KYBER_PK_BYTES);
    kyber_run_jobs(kem, jobs);
    return KEMRANK_OK;
}

static int encapsulate(void *context)
{
    const struct call *call = context;
    const kemrank_kem *kem = call->kem;
    uint8_t *ct = call->out[0], *ss = call->out[1];
    const uint8_t *pk = call->in[0], *coins = call->in[1];
    struct {
        uint8_t m[SEED], key_r[2 * SEED];
    } secret;
    uint8_t *key = secret.key_r, *r = secret.key_r + SEED;
    uint8_t pk_hash[SEED], ct_hash[SEED];
    struct kyber_jobs *jobs = &call->open->jobs;

    uint32_t inputs = list_h(jobs, pk_hash, pk, KYBER_PK_BYTES);
    if (KYBER_FIPS203)
        memcpy(secret.m, coins, SEED);
    else
        inputs |= list_h(jobs, secret.m, coins, SEED);
    const uint32_t g = list_g(jobs, secret.key_r, secret.m, pk_hash, SEED, inputs);
    const bool reduced = kyber_pke_encrypt(kem, ct, pk, secret.m, r, call->open, g);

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

static int decapsulate(void *context)
{
    const struct call *call = context;
    const kemrank_kem *kem = call->kem;
    uint8_t *ss = call->out[0];
    const uint8_t *ct = call->in[0], *sk = call->in[1];
    const uint8_t *pk = sk + KYBER_SK_PK, *stored_hash = sk + KYBER_SK_PK_HASH,
                  *z = sk + KYBER_SK_Z;
    KR_ALIGNED struct {
        uint8_t expected_ct[KYBER_CT_BYTES], m[SEED], key_r[2 * SEED], rejection_key[SEED];
    } secret;
    uint8_t *key = secret.key_r, *r = secret.key_r + SEED;
    uint8_t pk_hash[SEED] = {0}, ct_hash[SEED];
    struct kyber_jobs *jobs = &call->open->jobs;

    kyber_pke_decrypt(kem, secret.m, sk, ct);

    if (KYBER_FIPS203) {
        list_h(jobs, pk_hash, pk, KYBER_PK_BYTES);
        list_kdf(jobs, secret.rejection_key, z, ct, KYBER_CT_BYTES, 0);
    } else {
        list_h(jobs, ct_hash, ct, KYBER_CT_BYTES);
    }
    const uint32_t g = list_g(jobs, secret.key_r, secret.m, stored_hash, SEED, 0);
    kyber_pke_encrypt(kem, secret.expected_ct, pk, secret.m, r, call->open, g);

    const uint32_t reject = kyber_mask_differ(ct, secret.expected_ct, KYBER_CT_BYTES);
    kr_copy_if(key, KYBER_FIPS203 ? secret.rejection_key : z, SEED, reject);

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

/* Destroys all intermediate values, as section 3.3 of FIPS 203 asks. `bytes` are the buffers of the
 * scheme that are live during a product or a hash. */
KR_INLINE int run(kr_secret_work *work, struct call call, size_t bytes)
{
    struct kyber_public open;
    open.jobs.count = 0;
    call.open = &open;
    const size_t product = kyber_domain_stack(call.kem->multiplier, KYBER_K);
    return kr_call_and_wipe(work, &call, bytes + (product > HASH_STACK ? product : HASH_STACK));
}

static int keygen(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, const uint8_t *coins)
{
    return run(make_keys, (struct call){kem, {pk, sk}, .in = {coins}},
               sizeof(struct kyber_keygen_secrets));
}

static int encaps(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                  const uint8_t *coins)
{
    return run(encapsulate, (struct call){kem, {ct, ss}, .in = {pk, coins}},
               sizeof(struct kyber_encrypt_secrets));
}

static int decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    const size_t encrypting = sizeof(struct kyber_encrypt_secrets);
    const size_t decrypting = sizeof(struct kyber_decrypt_secrets);
    return run(decapsulate, (struct call){kem, {ss}, .in = {ct, sk}},
               KYBER_CT_BYTES + (encrypting > decrypting ? encrypting : decrypting));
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
};
