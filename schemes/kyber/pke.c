/* K-PKE (FIPS 203, section 5), which round 3 calls Kyber.CPAPKE. */
#include "schemes/kyber/pke.h"

#include <string.h>

#include "polymul/kyber_domain/domain.h"

#define K KYBER_K
#define POLY(vector, i) ((vector) + (i) * KR_N)

/* Three chunks complete an entry of the matrix with probability 99.17%. */
#define FIRST_CHUNKS 3
#define FIRST_BYTES (FIRST_CHUNKS * KYBER_CHUNK_BYTES)

_Static_assert(FIRST_BYTES + KYBER_CHUNK_SLACK <= KR_N * sizeof(int16_t),
               "an entry's stream must fit the room of a polynomial");
_Static_assert(KR_COUNT(((struct kyber_jobs *)0)->job) <= KR_MAX_HASH_JOBS, "too many jobs");
_Static_assert(K <= KR_MAX_TERMS && KYBER_ETA1 <= KR_MAX_SMALL && K * KYBER_ETA1 <= KR_MAX_WEIGHT,
               "the noise must be a small operand");

/* The bytes that follow a seed. Jobs point into these. */
#define INDEX_ROW(a) {{a, 0}, {a, 1}, {a, 2}, {a, 3}}
static const uint8_t xof_indices[4][4][2] = {INDEX_ROW(0), INDEX_ROW(1), INDEX_ROW(2),
                                             INDEX_ROW(3)};
static const uint8_t prf_nonces[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};

/* An entry's stream waits in the room of the next entry, so the last needs room of its own. */
KR_INLINE uint8_t *stream_of(int16_t *entries, size_t entry)
{
    return (uint8_t *)POLY(entries, entry + 1);
}

/* A matrix's entries from `first` up to `end`, row by row. */
struct entries {
    unsigned first, end;
};

/* Lists the streams of entries of A_hat or its transpose, and returns the first of their jobs. */
KR_INLINE const struct kr_hash_job *list_matrix(struct kyber_jobs *jobs, int16_t *matrix,
                                                struct entries entries, const uint8_t *rho,
                                                bool transposed, uint32_t after)
{
    const struct kr_hash_job *first = &jobs->job[jobs->count];
    for (size_t i = 0; i < K; i++)
        for (size_t j = 0; j < K; j++)
            if (i * K + j >= entries.first && i * K + j < entries.end)
                kyber_add_job(jobs, KYBER_XOF, stream_of(matrix, i * K + j), FIRST_BYTES, rho,
                              KYBER_SEED_BYTES, transposed ? xof_indices[i][j] : xof_indices[j][i],
                              2, after);
    return first;
}

/* Lists the stream of Noise_eta(seed, nonce). */
KR_INLINE void list_noise(struct kyber_jobs *jobs, uint8_t *stream, const uint8_t *seed,
                          size_t nonce, unsigned eta, uint32_t after)
{
    kyber_add_job(jobs, KYBER_PRF, stream, KYBER_NOISE_BYTES(eta), seed, KYBER_SEED_BYTES,
                  &prf_nonces[nonce], 1, after);
}

/* Continues the stream of `job`, a chunk at a time, until an entry with `count` values is full.
 * `skip_bytes` could overflow only after 43,000 candidates, with a probability below 2^-100000. */
KR_NOINLINE static void complete_entry(const kemrank_kem *kem, int16_t *entry, size_t count,
                                       struct kr_hash_job job)
{
    _Static_assert(KYBER_XOF_BLOCK == KYBER_CHUNK_BYTES ||
                       (KYBER_XOF_BLOCK & (KYBER_XOF_BLOCK - 1)) == 0,
                   "a chunk's place in its block must follow without a division");
    uint8_t stream[KYBER_XOF_BLOCK + KYBER_CHUNK_BYTES + KYBER_CHUNK_SLACK];
    KR_ALIGNED int16_t values[KYBER_CHUNK_CANDIDATES];

    job.out = stream;
    for (size_t used = FIRST_BYTES; count < KR_N; used += KYBER_CHUNK_BYTES) {
        const size_t lead = KYBER_XOF_BLOCK == KYBER_CHUNK_BYTES ? 0 : used & (KYBER_XOF_BLOCK - 1);
        job.after = 0;
        job.skip_bytes = (uint16_t)(used - lead);
        job.out_bytes = (uint16_t)(lead + KYBER_CHUNK_BYTES);
        kem->hash(&job, 1);

        const size_t found = kyber_sample_uniform(values, stream + lead, 1);
        const size_t taken = found < KR_N - count ? found : KR_N - count;
        memcpy(entry + count, values, taken * sizeof *values);
        count += taken;
    }
}

/* Turns the streams of list_matrix into the matrix. They derive from rho alone, which is public. */
static void sample_matrix(const kemrank_kem *kem, int16_t *matrix, struct entries entries,
                          const struct kr_hash_job *streams)
{
    for (size_t i = entries.first; i < entries.end; i++, streams++) {
        const size_t count = kyber_sample_uniform(POLY(matrix, i), streams->out, FIRST_CHUNKS);
        if (count < KR_N)
            complete_entry(kem, POLY(matrix, i), count, *streams);
    }
}

/* Rows of t_hat = A_hat∘s_hat + e_hat, into the public key. `noise` holds s and then e. */
KR_INLINE void make_key_rows(const kemrank_kem *kem, uint8_t *pk, int16_t *noise,
                             const int16_t *matrix, unsigned first, unsigned end)
{
    int16_t *s = noise, *e = POLY(noise, K);
    kyber_domain_of(kem->multiplier)->key_product(kem->multiplier, s, e, matrix, K, first, end);
    for (size_t i = first; i < end; i++)
        kyber_encode(pk + i * KYBER_PACKED_BYTES(12), POLY(e, i));
}

/* On x86, three lanes run beside H(pk), which suits a row of four badly. So a middle stage takes
 * six entries, once two rows exist, and leaves two for the last. */
#define HAS_MIDDLE (KR_X86 && KYBER_EARLY_ROWS == 3 && K == 4)
enum {
    FIRST_ROWS = KYBER_EARLY_ROWS - HAS_MIDDLE,
    LAST_ENTRIES_FROM = K * FIRST_ROWS + 6 * HAS_MIDDLE,
    MIDDLE_BYTES = HAS_MIDDLE * KYBER_BLOCKS_OF_ROWS(FIRST_ROWS), /* of the public key */
};

/* Samples entries of A_hat, whose streams run beside the next `bytes` of H(pk). */
KR_INLINE void expand_beside_hash(const kemrank_kem *kem, struct kyber_public *open,
                                  struct entries entries, const uint8_t *rho,
                                  struct kr_sponge *pk_hash, const uint8_t *next, uint16_t bytes)
{
    struct kyber_jobs *jobs = &open->jobs;
    kyber_add_job(jobs, KYBER_H, NULL, 0, next, bytes, NULL, 0, 0);
    jobs->job[0].sponge = pk_hash;
    const struct kr_hash_job *streams = list_matrix(jobs, open->matrix, entries, rho, false, 0);
    kyber_run_jobs(kem, jobs);
    sample_matrix(kem, open->matrix, entries, streams);
}

/* K-PKE.KeyGen (Algorithm 13), from its second line on. */
void kyber_pke_keygen(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, uint8_t *seeds,
                      struct kyber_public *open, uint32_t seeded, struct kr_sponge *pk_hash)
{
    const uint8_t *rho = seeds, *sigma = seeds + KYBER_SEED_BYTES;
    const struct entries early = {0, K * FIRST_ROWS};
    struct kyber_keygen_secrets secret;
    struct kyber_jobs *jobs = &open->jobs;
    int16_t *matrix = open->matrix, *noise = secret.noise;

    /* A_hat from rho, and s and e from sigma. Then t_hat = A_hat∘NTT(s) + NTT(e). */
    const struct kr_hash_job *streams = list_matrix(jobs, matrix, early, rho, false, seeded);
    for (size_t i = 0; i < 2 * K; i++)
        list_noise(jobs, stream_of(noise, i), sigma, i, KYBER_ETA1, seeded);
    kyber_run_jobs(kem, jobs);

    sample_matrix(kem, matrix, early, streams);
    for (size_t i = 0; i < 2 * K; i++)
        kyber_sample_noise(POLY(noise, i), stream_of(noise, i), KYBER_ETA1);
    make_key_rows(kem, pk, noise, matrix, 0, FIRST_ROWS);

    /* The same for rows that were left, whose streams run beside the start of H(pk). */
    if (KYBER_EARLY_ROWS < K) {
        *pk_hash = (struct kr_sponge){{0}};
        if (FIRST_ROWS < KYBER_EARLY_ROWS) {
            expand_beside_hash(kem, open, (struct entries){early.end, LAST_ENTRIES_FROM}, rho,
                               pk_hash, pk, MIDDLE_BYTES);
            make_key_rows(kem, pk, noise, matrix, FIRST_ROWS, KYBER_EARLY_ROWS);
        }
        expand_beside_hash(kem, open, (struct entries){LAST_ENTRIES_FROM, K * K}, rho, pk_hash,
                           pk + MIDDLE_BYTES, KYBER_EARLY_PK_BYTES - MIDDLE_BYTES);
        make_key_rows(kem, pk, noise, matrix, KYBER_EARLY_ROWS, K);
    }

    /* sk = s_hat, and pk = t_hat || rho. */
    for (size_t i = 0; i < K; i++)
        kyber_encode(sk + i * KYBER_PACKED_BYTES(12), POLY(noise, i));
    memcpy(pk + KYBER_VECTOR_BYTES, rho, KYBER_SEED_BYTES);
}

/* Unpacks K polynomials, and returns whether all their coefficients are below q. */
KR_INLINE bool decode_vector(int16_t *vector, const uint8_t *bytes)
{
    bool reduced = true;
    for (size_t i = 0; i < K; i++)
        reduced &= kyber_decode(POLY(vector, i), bytes + i * KYBER_PACKED_BYTES(12));
    return reduced;
}

/* Lists the streams of A_hat's transpose, from the key's rho. */
KR_NOINLINE static const struct kr_hash_job *list_key(struct kyber_public *open, const uint8_t *pk)
{
    return list_matrix(&open->jobs, open->matrix, (struct entries){0, K * K},
                       pk + KYBER_VECTOR_BYTES, true, 0);
}

/* Once those have run. t_hat becomes one more row of the matrix, so that one product gives both u
 * and v. Returns whether it is reduced. */
KR_NOINLINE static bool expand_key(const kemrank_kem *kem, int16_t *matrix, const uint8_t *pk,
                                   const struct kr_hash_job *streams)
{
    sample_matrix(kem, matrix, (struct entries){0, K * K}, streams);
    return decode_vector(POLY(matrix, K * K), pk);
}

bool kyber_pke_prepare_pk(const kemrank_kem *kem, void *operands, const uint8_t *pk,
                          struct kyber_public *open)
{
    const struct kr_hash_job *streams = list_key(open, pk);
    kyber_run_jobs(kem, &open->jobs);
    const bool reduced = expand_key(kem, open->matrix, pk, streams);
    kyber_domain_of(kem->multiplier)
        ->prepare(kem->multiplier, operands, open->matrix, KYBER_PK_ENTRIES, false);
    return reduced;
}

void kyber_pke_prepare_sk(const kemrank_kem *kem, void *operands, const uint8_t *sk)
{
    KR_ALIGNED int16_t s_hat[K * KR_N];
    decode_vector(s_hat, sk);
    kyber_domain_of(kem->multiplier)->prepare(kem->multiplier, operands, s_hat, K, true);
}

/* K-PKE.Encrypt (Algorithm 14). */
bool kyber_pke_encrypt(const kemrank_kem *kem, uint8_t *ct, struct kyber_key pk, uint8_t *m,
                       uint8_t *r, struct kyber_public *open, uint32_t seeded)
{
    struct kyber_encrypt_secrets secret;
    struct kyber_jobs *jobs = &open->jobs;
    int16_t *y = secret.y, *e = secret.e;

    /* The streams of the matrix, unless it is prepared, and of y, e1 and e2 from r. */
    const struct kr_hash_job *streams = pk.prepared ? NULL : list_key(open, pk.data);
    for (size_t i = 0; i < K; i++)
        list_noise(jobs, secret.y_streams[i], r, i, KYBER_ETA1, seeded);
    for (size_t i = 0; i <= K; i++)
        list_noise(jobs, secret.e_streams[i], r, K + i, KYBER_ETA2, seeded);
    kyber_run_jobs(kem, jobs);

    const bool reduced = pk.prepared || expand_key(kem, open->matrix, pk.data, streams);
    for (size_t i = 0; i < K; i++)
        kyber_sample_noise(POLY(y, i), secret.y_streams[i], KYBER_ETA1);

    /* y becomes u and then v, both still without their noise. */
    const void *matrix = pk.prepared ? pk.data : (const void *)open->matrix;
    kyber_domain_of(kem->multiplier)->noise_product(kem->multiplier, y, matrix, K, pk.prepared);
    kyber_add_message(POLY(y, K), m);

    /* ct = Compress_du(u + e1) || Compress_dv(v + e2) */
    for (size_t i = 0; i <= K; i++) {
        kyber_sample_noise(e, secret.e_streams[i], KYBER_ETA2);
        kyber_compress(ct + i * KYBER_PACKED_BYTES(KYBER_DU), POLY(y, i), e,
                       i < K ? KYBER_DU : KYBER_DV);
    }
    return reduced;
}

/* K-PKE.Decrypt (Algorithm 15). */
void kyber_pke_decrypt(const kemrank_kem *kem, uint8_t *m, struct kyber_key sk, const uint8_t *ct,
                       struct kyber_public *open)
{
    struct kyber_decrypt_secrets secret;
    int16_t *u = secret.u, *v = open->matrix;

    if (!sk.prepared)
        decode_vector(secret.s_hat, sk.data);
    for (size_t i = 0; i < K; i++)
        kyber_decompress(POLY(u, i), ct + i * KYBER_PACKED_BYTES(KYBER_DU), KYBER_DU);
    kyber_decompress(v, ct + K * KYBER_PACKED_BYTES(KYBER_DU), KYBER_DV);

    /* m = Compress_1(v - InvNTT(s_hat∘NTT(u))) */
    const void *s_hat = sk.prepared ? sk.data : (const void *)secret.s_hat;
    kyber_domain_of(kem->multiplier)->full_product(kem->multiplier, u, s_hat, K, sk.prepared);
    kyber_extract_message(m, v, u);
}
