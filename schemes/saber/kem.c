/* Saber, for every set and back end. The algorithms' names are those of the round-3 specification.
 *
 * Each operation lists the hashes of the KEM and of the PKE together, so that independent ones
 * share the lanes. The PKE's functions therefore take the matrix and the noise as streams, not as
 * seeds. */
#include "schemes/kem.h"
#include "common/ct.h"
#include "schemes/saber/bounds.h"
#include "schemes/saber/jobs.h"

/* The byte layouts. They hold only bytes, so they need no alignment and have no padding. */
struct public_key {
    uint8_t b[SABER_L][SABER_P_BYTES];
    uint8_t matrix_seed[SABER_SEED_BYTES];
};

struct secret_key {
    uint8_t s[SABER_L][SABER_Q_BYTES];
    struct public_key pk;
    uint8_t pk_digest[SABER_SEED_BYTES];
    uint8_t z[SABER_SEED_BYTES];
};

struct ciphertext {
    uint8_t b[SABER_L][SABER_P_BYTES];
    uint8_t c[SABER_T_BYTES];
};

struct keygen_coins {
    uint8_t raw_seed[SABER_SEED_BYTES], noise_seed[SABER_SEED_BYTES], z[SABER_SEED_BYTES];
};

/* What an operation holds that is public, and so need not be wiped. */
struct public_values {
    struct long_hashes hashes;
    /* A prepared row: of the matrix, of the public key or of the ciphertext. */
    KR_ALIGNED uint8_t lhs[];
};

/* The output of SHAKE128 behind a secret vector. */
struct noise {
    KR_ALIGNED uint8_t stream[SABER_L][SABER_NOISE_BYTES];
};

/* The message, and G(m || H(pk)). */
struct session {
    uint8_t m[SABER_SEED_BYTES];
    union {
        uint8_t g[2 * SABER_SEED_BYTES];
        struct {
            uint8_t key[SABER_SEED_BYTES], r[SABER_SEED_BYTES];
        };
    };
};

#define POLYNOMIAL(name) KR_ALIGNED int16_t name[KR_PADDED]

/* out = the dot product of a prepared secret with packed polynomials, `stride` bytes apart. */
static KR_VARIABLE_FRAME void inner_product(const struct kr_product *product, int16_t *out,
                                            const void *secret,
                                            void (*unpack)(int16_t *, const uint8_t *),
                                            const uint8_t *packed, size_t stride, uint8_t *lhs)
{
    KR_SCRATCH(acc, product->acc_bytes, 1);
    for (size_t j = 0; j < SABER_L; j++) {
        unpack(out, packed + j * stride);
        product->prepare_lhs(lhs + j * product->lhs_bytes, out);
    }
    product->dot(acc, lhs, secret, SABER_L);
    product->finish(out, acc);
}

/* The entries of the matrix, in the order of its stream, that a row of the product waits for. */
KR_INLINE size_t entries_for(size_t row, bool transposed)
{
    return transposed ? SABER_L * (SABER_L - 1) + row + 1 : SABER_L * (row + 1);
}

/* b = the rounded product of the matrix, or of its transpose, with a prepared secret. `row` is
 * scratch. */
static void rounded_matrix_product(const kemrank_kem *kem, uint8_t b[SABER_L][SABER_P_BYTES],
                                   struct public_values *open, bool transposed, const void *secret,
                                   int16_t *row)
{
    struct long_hashes *hashes = &open->hashes;
    const uint8_t *matrix = (const uint8_t *)&hashes->matrix;
    const size_t down = sizeof hashes->matrix[0], across = sizeof hashes->matrix[0][0];
    for (size_t i = 0; i < SABER_L; i++) {
        if (!has_entries(hashes, entries_for(i, transposed))) {
            const struct kr_hash_job parts[] = {more_matrix_job(hashes, entries_for(i, transposed)),
                                                more_digest_job(hashes, b, i * SABER_P_BYTES)};
            kem->hash(parts, KR_COUNT(parts));
        }
        inner_product(kem->multiplier->small, row, secret, saber_unpack_q,
                      matrix + i * (transposed ? across : down), transposed ? down : across,
                      open->lhs);
        saber_round_pack(b[i], row);
    }
}

/* The next three are never inlined, so that their buffers share the stack with the hashes'. */

/* Saber.PKE.KeyGen: b = round(transpose(A)·s). */
static KR_VARIABLE_FRAME KR_NOINLINE void make_keys(const kemrank_kem *kem, struct public_key *pk,
                                                    struct secret_key *sk,
                                                    const struct noise *noise,
                                                    struct public_values *open)
{
    const struct kr_product *product = kem->multiplier->small;
    KR_SCRATCH(secret, product->rhs_bytes, SABER_L);
    POLYNOMIAL(s);
    for (size_t j = 0; j < SABER_L; j++) {
        saber_sample(s, noise->stream[j]);
        saber_pack_secret(sk->s[j], s);
        product->prepare_rhs(secret + j * product->rhs_bytes, s);
    }
    rounded_matrix_product(kem, pk->b, open, true, secret, s);
}

/* Saber.PKE.Enc: b' = round(A·s'), and c has the top bits of b·s' + h1 - m·p/2. */
static KR_VARIABLE_FRAME KR_NOINLINE void encrypt(const kemrank_kem *kem, struct ciphertext *ct,
                                                  const struct public_key *pk, const uint8_t *m,
                                                  const struct noise *noise,
                                                  struct public_values *open)
{
    const struct kr_product *product = kem->multiplier->small;
    KR_SCRATCH(secret, product->rhs_bytes, SABER_L);
    POLYNOMIAL(v);
    for (size_t j = 0; j < SABER_L; j++) {
        saber_sample(v, noise->stream[j]);
        product->prepare_rhs(secret + j * product->rhs_bytes, v);
    }
    rounded_matrix_product(kem, ct->b, open, false, secret, v);
    inner_product(product, v, secret, saber_unpack_p, (const uint8_t *)&pk->b, SABER_P_BYTES,
                  open->lhs);
    saber_hide_message(ct->c, v, m);
}

/* Saber.PKE.Dec: m has the top bits of b'·s + h2 - c·p/T. */
static KR_VARIABLE_FRAME KR_NOINLINE void decrypt(const struct kr_product *product, uint8_t *m,
                                                  const struct ciphertext *ct,
                                                  const struct secret_key *sk,
                                                  struct public_values *open)
{
    KR_SCRATCH(secret, product->rhs_bytes, SABER_L);
    POLYNOMIAL(v);
    for (size_t j = 0; j < SABER_L; j++) {
        saber_unpack_secret(v, sk->s[j]);
        product->prepare_rhs(secret + j * product->rhs_bytes, v);
    }
    inner_product(product, v, secret, saber_unpack_p, (const uint8_t *)&ct->b, SABER_P_BYTES,
                  open->lhs);
    saber_recover_message(m, v, ct->c);
}

/* Saber.KEM.KeyGen. */
static int keygen(const kemrank_kem *kem, uint8_t *pk_bytes, uint8_t *sk_bytes,
                  const uint8_t *coin_bytes, void *open)
{
    struct public_key *pk = (struct public_key *)pk_bytes;
    struct secret_key *sk = (struct secret_key *)sk_bytes;
    const struct keygen_coins *coins = (const struct keygen_coins *)coin_bytes;
    struct public_values *known = open;
    struct noise noise;
    struct kr_sponge sponge;

    /* The matrix's seed is hashed first, and the secret's is used as drawn. */
    start_digest(&known->hashes, &sponge);
    enum { SEED, MATRIX, NOISE };
    const struct kr_hash_job jobs[] = {
        [SEED] = shake_job(pk->matrix_seed, SABER_SEED_BYTES, coins->raw_seed, 0),
        [MATRIX] =
            matrix_job(&known->hashes, entries_for(0, true), pk->matrix_seed, KR_AFTER(SEED)),
        [NOISE] = shake_job(noise.stream, sizeof noise.stream, coins->noise_seed, 0),
    };
    kem->hash(jobs, KR_COUNT(jobs));
    make_keys(kem, pk, sk, &noise, known);

    /* sk = s || pk || H(pk) || z */
    const struct kr_hash_job digest =
        last_digest_job(&known->hashes, sk->pk_digest, pk, sizeof *pk);
    kem->hash(&digest, 1);
    memcpy(&sk->pk, pk, sizeof *pk);
    memcpy(sk->z, coins->z, sizeof sk->z);
    return KEMRANK_OK;
}

/* Saber.KEM.Encaps. */
static int encaps(const kemrank_kem *kem, uint8_t *ct_bytes, uint8_t *ss, const uint8_t *pk_bytes,
                  const uint8_t *coins, void *open)
{
    struct ciphertext *ct = (struct ciphertext *)ct_bytes;
    const struct public_key *pk = (const struct public_key *)pk_bytes;
    struct public_values *known = open;
    struct noise noise;
    struct session session;
    uint8_t pk_digest[SABER_SEED_BYTES], ct_digest[SABER_SEED_BYTES];
    struct kr_sponge sponge;

    /* m = H(coins), (K, r) = G(m || H(pk)), and ct = Enc(pk, m, r). The chain of hashes that ends
     * in the noise runs beside the matrix, and lasts for about two rows. */
    start_digest(&known->hashes, &sponge);
    const size_t early_rows = SABER_L > 2 ? SABER_L - 1 : SABER_L;
    enum { MATRIX, PK_DIGEST, MESSAGE, G, NOISE };
    const struct kr_hash_job jobs[] = {
        [MATRIX] =
            matrix_job(&known->hashes, entries_for(early_rows - 1, false), pk->matrix_seed, 0),
        [PK_DIGEST] = digest_job(pk_digest, pk, sizeof *pk),
        [MESSAGE] = digest_job(session.m, coins, SABER_SEED_BYTES),
        [G] = pair_job(KR_SHA3_512, session.g, session.m, pk_digest,
                       KR_AFTER(PK_DIGEST) | KR_AFTER(MESSAGE)),
        [NOISE] = shake_job(noise.stream, sizeof noise.stream, session.r, KR_AFTER(G)),
    };
    kem->hash(jobs, KR_COUNT(jobs));
    encrypt(kem, ct, pk, session.m, &noise, known);

    /* ss = H(K || H(ct)) */
    const struct kr_hash_job closing[] = {
        last_digest_job(&known->hashes, ct_digest, ct, sizeof *ct),
        pair_job(KR_SHA3_256, ss, session.key, ct_digest, KR_AFTER(0)),
    };
    kem->hash(closing, KR_COUNT(closing));
    return KEMRANK_OK;
}

/* Saber.KEM.Decaps. */
static int decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct_bytes,
                  const uint8_t *sk_bytes, void *open)
{
    const struct ciphertext *ct = (const struct ciphertext *)ct_bytes;
    const struct secret_key *sk = (const struct secret_key *)sk_bytes;
    struct public_values *known = open;
    struct noise noise;
    KR_ALIGNED struct ciphertext expected;
    struct session session;
    uint8_t ct_digest[SABER_SEED_BYTES];

    /* m = Dec(sk, ct) */
    decrypt(kem->multiplier->small, session.m, ct, sk, known);

    /* (K, r) = G(m || the stored H(pk)), and then m is encrypted again. */
    enum { MATRIX, CT_DIGEST, G, NOISE };
    const struct kr_hash_job jobs[] = {
        [MATRIX] = matrix_job(&known->hashes, SABER_L * SABER_L, sk->pk.matrix_seed, 0),
        [CT_DIGEST] = digest_job(ct_digest, ct, sizeof *ct),
        [G] = pair_job(KR_SHA3_512, session.g, session.m, sk->pk_digest, 0),
        [NOISE] = shake_job(noise.stream, sizeof noise.stream, session.r, KR_AFTER(G)),
    };
    kem->hash(jobs, KR_COUNT(jobs));
    encrypt(kem, &expected, &sk->pk, session.m, &noise, known);

    /* ss = H(K || H(ct)), with z for K if the ciphertexts differ. */
    const uint32_t rejected = kr_mask_differ((const uint8_t *)&expected, ct_bytes, sizeof *ct);
    kr_copy_if(session.key, sk->z, SABER_SEED_BYTES, rejected);
    const struct kr_hash_job closing = pair_job(KR_SHA3_256, ss, session.key, ct_digest, 0);
    kem->hash(&closing, 1);
    return KEMRANK_OK;
}

/* `buffers` are the operation's own. */
static struct kr_memory memory(const kemrank_kem *kem, size_t buffers)
{
    const struct kr_product *product = kem->multiplier->small;
    const size_t secret = SABER_L * product->rhs_bytes + sizeof(int16_t[KR_PADDED]);
    const size_t multiplying = product->acc_bytes + kem->multiplier->stack_bytes;
    const size_t hashing = sizeof(struct kr_hash_job[2]) + *kem->hash_stack;
    const size_t deepest = KR_HASH_IN_PARTS
                               ? sizeof(struct kr_sponge) + secret + kr_larger(multiplying, hashing)
                               : kr_larger(secret + multiplying, hashing);
    return (struct kr_memory){
        .open_bytes = sizeof(struct public_values) + SABER_L * product->lhs_bytes,
        .stack_bytes = buffers + sizeof(struct noise) + deepest,
    };
}

static struct kr_memory keygen_memory(const kemrank_kem *kem)
{
    return memory(kem, sizeof(struct kr_hash_job[4]));
}

static struct kr_memory encaps_memory(const kemrank_kem *kem)
{
    return memory(kem, sizeof(struct session) + sizeof(struct kr_hash_job[7]));
}

static struct kr_memory decaps_memory(const kemrank_kem *kem)
{
    return memory(kem, sizeof(struct ciphertext) + sizeof(struct session) +
                           sizeof(struct kr_hash_job[5]));
}

const struct kr_scheme KR_SET_NAME(scheme) = {
    .pk_bytes = sizeof(struct public_key),
    .sk_bytes = sizeof(struct secret_key),
    .ct_bytes = sizeof(struct ciphertext),
    .keygen_coin_bytes = sizeof(struct keygen_coins),
    .encaps_coin_bytes = SABER_SEED_BYTES,
    .rank = SABER_L,
    .keygen = keygen,
    .encaps = encaps,
    .decaps = decaps,
    .keygen_memory = keygen_memory,
    .encaps_memory = encaps_memory,
    .decaps_memory = decaps_memory,
};
