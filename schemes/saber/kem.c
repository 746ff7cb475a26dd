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

/* A prepared key. Its operands are the matrix, row by row, and then b. A secret key has z too, and
 * the operands of s after those. */
struct prepared_key {
    uint8_t pk_digest[SABER_SEED_BYTES], z[SABER_SEED_BYTES];
    KR_ALIGNED uint8_t operands[];
};

/* Where a row of those starts: b is row SABER_L, and s the next. */
KR_INLINE size_t row_offset(const struct kr_product *product, size_t row)
{
    return row * SABER_L * product->lhs_bytes;
}

typedef void unpacker(int16_t *out, const uint8_t *in);

/* Prepares a row of packed polynomials, `stride` bytes apart. */
KR_INLINE void prepare_row(const struct kr_product *product, uint8_t *lhs, unpacker *unpack,
                           const uint8_t *packed, size_t stride, int16_t *scratch)
{
    for (size_t j = 0; j < SABER_L; j++) {
        unpack(scratch, packed + j * stride);
        product->prepare_lhs(lhs + j * product->lhs_bytes, scratch);
    }
}

/* out = the dot product of a prepared row and a prepared secret. */
static KR_VARIABLE_FRAME void row_product(const struct kr_product *product, int16_t *out,
                                          const void *secret, const uint8_t *lhs)
{
    KR_SCRATCH(acc, product->acc_bytes, 1);
    product->dot(acc, lhs, secret, SABER_L);
    product->finish(out, acc);
}

/* The same for a packed row, which it prepares in `lhs`. */
static void inner_product(const struct kr_product *product, int16_t *out, const void *secret,
                          unpacker *unpack, const uint8_t *packed, size_t stride, uint8_t *lhs)
{
    prepare_row(product, lhs, unpack, packed, stride, out);
    row_product(product, out, secret, lhs);
}

KR_INLINE void prepare_secret(const struct kr_product *product, uint8_t *rhs,
                              const struct secret_key *sk, int16_t *scratch)
{
    for (size_t j = 0; j < SABER_L; j++) {
        saber_unpack_secret(scratch, sk->s[j]);
        product->prepare_rhs(rhs + j * product->rhs_bytes, scratch);
    }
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

/* The next three are never inlined, so that their buffers share the stack with the hashes'. From
 * here on, a function that takes a key and a `prepared` one is given just one of them. */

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
                                                  const struct public_key *pk,
                                                  const struct prepared_key *prepared,
                                                  const uint8_t *m, const struct noise *noise,
                                                  struct public_values *open)
{
    const struct kr_product *product = kem->multiplier->small;
    KR_SCRATCH(secret, product->rhs_bytes, SABER_L);
    POLYNOMIAL(v);
    for (size_t j = 0; j < SABER_L; j++) {
        saber_sample(v, noise->stream[j]);
        product->prepare_rhs(secret + j * product->rhs_bytes, v);
    }
    if (prepared) {
        for (size_t i = 0; i < SABER_L; i++) {
            row_product(product, v, secret, prepared->operands + row_offset(product, i));
            saber_round_pack(ct->b[i], v);
        }
        row_product(product, v, secret, prepared->operands + row_offset(product, SABER_L));
    } else {
        rounded_matrix_product(kem, ct->b, open, false, secret, v);
        inner_product(product, v, secret, saber_unpack_p, (const uint8_t *)&pk->b, SABER_P_BYTES,
                      open->lhs);
    }
    saber_hide_message(ct->c, v, m);
}

/* Saber.PKE.Dec: m has the top bits of b'·s + h2 - c·p/T. */
static KR_VARIABLE_FRAME KR_NOINLINE void decrypt(const struct kr_product *product, uint8_t *m,
                                                  const struct ciphertext *ct,
                                                  const struct secret_key *sk,
                                                  const struct prepared_key *prepared,
                                                  struct public_values *open)
{
    KR_SCRATCH(made, product->rhs_bytes, SABER_L);
    POLYNOMIAL(v);
    const uint8_t *secret = made;
    if (prepared)
        secret = prepared->operands + row_offset(product, SABER_L + 1);
    else
        prepare_secret(product, made, sk, v);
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
static int encapsulate(const kemrank_kem *kem, struct ciphertext *ct, uint8_t *ss,
                       const struct public_key *pk, const struct prepared_key *prepared,
                       const uint8_t *coins, struct public_values *known)
{
    struct noise noise;
    struct session session;
    uint8_t pk_digest[SABER_SEED_BYTES], ct_digest[SABER_SEED_BYTES];
    struct kr_sponge sponge;
    struct kr_hash_job jobs[5];
    size_t count = 0;

    /* m = H(coins), (K, r) = G(m || H(pk)), and ct = Enc(pk, m, r). The chain of hashes that ends
     * in the noise runs beside the matrix, and lasts for about two rows. */
    start_digest(&known->hashes, &sponge);
    uint32_t inputs = 0;
    if (!prepared) {
        const size_t early_rows = SABER_L > 2 ? SABER_L - 1 : SABER_L;
        add_job(jobs, &count,
                matrix_job(&known->hashes, entries_for(early_rows - 1, false), pk->matrix_seed, 0));
        inputs = add_job(jobs, &count, digest_job(pk_digest, pk, sizeof *pk));
    }
    inputs |= add_job(jobs, &count, digest_job(session.m, coins, SABER_SEED_BYTES));
    const uint8_t *digest = prepared ? prepared->pk_digest : pk_digest;
    const uint32_t g =
        add_job(jobs, &count, pair_job(KR_SHA3_512, session.g, session.m, digest, inputs));
    add_job(jobs, &count, shake_job(noise.stream, sizeof noise.stream, session.r, g));
    kem->hash(jobs, count);
    encrypt(kem, ct, pk, prepared, session.m, &noise, known);

    /* ss = H(K || H(ct)) */
    const struct kr_hash_job closing[] = {
        last_digest_job(&known->hashes, ct_digest, ct, sizeof *ct),
        pair_job(KR_SHA3_256, ss, session.key, ct_digest, KR_AFTER(0)),
    };
    kem->hash(closing, KR_COUNT(closing));
    known->hashes.digest_sponge = NULL;
    return KEMRANK_OK;
}

/* Saber.KEM.Decaps. */
static int decapsulate(const kemrank_kem *kem, uint8_t *ss, const struct ciphertext *ct,
                       const struct secret_key *sk, const struct prepared_key *prepared,
                       struct public_values *known)
{
    struct noise noise;
    KR_ALIGNED struct ciphertext expected;
    struct session session;
    uint8_t ct_digest[SABER_SEED_BYTES];
    struct kr_hash_job jobs[4];
    size_t count = 0;

    /* m = Dec(sk, ct) */
    decrypt(kem->multiplier->small, session.m, ct, sk, prepared, known);

    /* (K, r) = G(m || the stored H(pk)), and then m is encrypted again. */
    if (!prepared)
        add_job(jobs, &count, matrix_job(&known->hashes, SABER_L * SABER_L, sk->pk.matrix_seed, 0));
    add_job(jobs, &count, digest_job(ct_digest, ct, sizeof *ct));
    const uint8_t *digest = prepared ? prepared->pk_digest : sk->pk_digest;
    const uint32_t g =
        add_job(jobs, &count, pair_job(KR_SHA3_512, session.g, session.m, digest, 0));
    add_job(jobs, &count, shake_job(noise.stream, sizeof noise.stream, session.r, g));
    kem->hash(jobs, count);
    encrypt(kem, &expected, prepared ? NULL : &sk->pk, prepared, session.m, &noise, known);

    /* ss = H(K || H(ct)), with z for K if the ciphertexts differ. */
    const uint32_t rejected =
        kr_mask_differ((const uint8_t *)&expected, (const uint8_t *)ct, sizeof *ct);
    kr_copy_if(session.key, prepared ? prepared->z : sk->z, SABER_SEED_BYTES, rejected);
    const struct kr_hash_job closing = pair_job(KR_SHA3_256, ss, session.key, ct_digest, 0);
    kem->hash(&closing, 1);
    return KEMRANK_OK;
}

static int encaps(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                  const uint8_t *coins, void *open)
{
    return encapsulate(kem, (struct ciphertext *)ct, ss, (const struct public_key *)pk, NULL, coins,
                       open);
}

static int decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                  void *open)
{
    return decapsulate(kem, ss, (const struct ciphertext *)ct, (const struct secret_key *)sk, NULL,
                       open);
}

__attribute__((nonnull(4))) static int encaps_prepared(const kemrank_kem *kem, uint8_t *ct,
                                                       uint8_t *ss, const void *key,
                                                       const uint8_t *coins, void *open)
{
    return encapsulate(kem, (struct ciphertext *)ct, ss, NULL, key, coins, open);
}

__attribute__((nonnull(4))) static int
decaps_prepared(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const void *key, void *open)
{
    return decapsulate(kem, ss, (const struct ciphertext *)ct, NULL, key, open);
}

static size_t prepared_pk_bytes(const kemrank_kem *kem)
{
    return sizeof(struct prepared_key) + row_offset(kem->multiplier->small, SABER_L + 1);
}

static size_t prepared_sk_bytes(const kemrank_kem *kem)
{
    return prepared_pk_bytes(kem) + SABER_L * kem->multiplier->small->rhs_bytes;
}

/* Prepares the matrix and b, and if `digest` is set hashes the key beside the matrix. */
static void prepare_public(const kemrank_kem *kem, struct prepared_key *key,
                           const struct public_key *pk, bool digest, struct public_values *known)
{
    const struct kr_product *product = kem->multiplier->small;
    POLYNOMIAL(entry);
    const struct kr_hash_job jobs[] = {
        matrix_job(&known->hashes, SABER_L * SABER_L, pk->matrix_seed, 0),
        digest_job(key->pk_digest, pk, sizeof *pk),
    };
    kem->hash(jobs, 1 + (size_t)digest);
    for (size_t i = 0; i < SABER_L; i++)
        prepare_row(product, key->operands + row_offset(product, i), saber_unpack_q,
                    (const uint8_t *)&known->hashes.matrix[i], SABER_Q_BYTES, entry);
    prepare_row(product, key->operands + row_offset(product, SABER_L), saber_unpack_p,
                (const uint8_t *)&pk->b, SABER_P_BYTES, entry);
}

static int prepare_pk(const kemrank_kem *kem, void *prepared, const uint8_t *pk, void *open)
{
    struct prepared_key *key = prepared;
    memset(key->z, 0, sizeof key->z);
    prepare_public(kem, key, (const struct public_key *)pk, true, open);
    return KEMRANK_OK;
}

static int prepare_sk(const kemrank_kem *kem, void *prepared, const uint8_t *sk_bytes, void *open)
{
    const struct secret_key *sk = (const struct secret_key *)sk_bytes;
    const struct kr_product *product = kem->multiplier->small;
    struct prepared_key *key = prepared;
    POLYNOMIAL(s);
    prepare_public(kem, key, &sk->pk, false, open);
    prepare_secret(product, key->operands + row_offset(product, SABER_L + 1), sk, s);
    memcpy(key->pk_digest, sk->pk_digest, sizeof key->pk_digest);
    memcpy(key->z, sk->z, sizeof key->z);
    return KEMRANK_OK;
}

/* The steps nest more frames than the wiper's margin allows for. */
#define FRAMES 128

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
        .stack_bytes = buffers + sizeof(struct noise) + deepest + FRAMES,
    };
}

static struct kr_memory keygen_memory(const kemrank_kem *kem)
{
    return memory(kem, sizeof(struct kr_hash_job[4]));
}

static struct kr_memory encaps_memory(const kemrank_kem *kem)
{
    return memory(kem, sizeof(struct session) + sizeof(struct kr_hash_job[12]));
}

static struct kr_memory decaps_memory(const kemrank_kem *kem)
{
    return memory(kem, sizeof(struct ciphertext) + sizeof(struct session) +
                           sizeof(struct kr_hash_job[5]));
}

static struct kr_memory prepare_memory(const kemrank_kem *kem)
{
    const size_t own = sizeof(int16_t[2][KR_PADDED]) + sizeof(struct kr_hash_job[2]);
    return (struct kr_memory){sizeof(struct public_values),
                              own + kr_larger(kem->multiplier->stack_bytes, *kem->hash_stack)};
}

static const struct kr_prepared_forms prepared_forms = {
    .pk_bytes = prepared_pk_bytes,
    .sk_bytes = prepared_sk_bytes,
    .prepare_pk = prepare_pk,
    .prepare_sk = prepare_sk,
    .encaps = encaps_prepared,
    .decaps = decaps_prepared,
    .prepare_pk_memory = prepare_memory,
    .prepare_sk_memory = prepare_memory,
    .encaps_memory = encaps_memory,
    .decaps_memory = decaps_memory,
};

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
    .prepared = &prepared_forms,
};
