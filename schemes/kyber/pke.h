/* K-PKE, the encryption scheme inside the KEM.
 *
 * Its hashes fill the lanes that the KEM's own hashes leave idle. So the KEM starts a list of jobs
 * and hands it over unrun, with the bit of the job that makes K-PKE's seed. */
#ifndef KR_KYBER_PKE_H
#define KR_KYBER_PKE_H

#include "schemes/kem.h"
#include "schemes/kyber/bounds.h"
#include "schemes/kyber/params.h"

#define KYBER_MAX_KEM_JOBS 3

/* Where it saves permutations, key generation leaves the last row of the matrix until the others'
 * part of the public key exists. Then it hashes the whole blocks of that part beside the row. */
#define KYBER_EARLY_ROWS (KYBER_K - (KR_HASH_IN_PARTS && !KYBER_NINETIES && KYBER_K > 2))
#define KYBER_BLOCKS_OF_ROWS(rows)                                                                 \
    ((rows) * KYBER_PACKED_BYTES(12) / KR_SHAKE256_RATE * KR_SHAKE256_RATE)
enum {
    KYBER_EARLY_PK_BYTES = (KYBER_EARLY_ROWS < KYBER_K) * KYBER_BLOCKS_OF_ROWS(KYBER_EARLY_ROWS),
};

struct kyber_jobs {
    size_t count;
    struct kr_hash_job job[KYBER_MAX_KEM_JOBS + KYBER_K * KYBER_K + 2 * KYBER_K + 1];
};

/* Lists out = function(head || tail), and returns the new job's bit. */
KR_INLINE uint32_t kyber_add_job(struct kyber_jobs *jobs, enum kr_hash_function function,
                                 uint8_t *out, uint16_t out_bytes, const uint8_t *head,
                                 uint16_t head_bytes, const uint8_t *tail, uint16_t tail_bytes,
                                 uint32_t after)
{
    jobs->job[jobs->count] = (struct kr_hash_job){
        .function = function,
        .after = after,
        .head = head,
        .head_bytes = head_bytes,
        .tail = tail,
        .tail_bytes = tail_bytes,
        .out = out,
        .out_bytes = out_bytes,
    };
    return KR_AFTER(jobs->count++);
}

/* Runs the list, and empties it. */
KR_INLINE void kyber_run_jobs(const kemrank_kem *kem, struct kyber_jobs *jobs)
{
    kem->hash(jobs->job, jobs->count);
    jobs->count = 0;
}

/* What an operation holds that is public, and so need not be wiped. */
struct kyber_public {
    /* A_hat, or its transpose with t_hat as one more row. Decryption keeps v here. */
    KR_ALIGNED int16_t matrix[(KYBER_K + 1) * KYBER_K * KR_N];
    struct kyber_jobs jobs;
};

/* The entries of that transpose and t_hat. */
#define KYBER_PK_ENTRIES ((KYBER_K + 1) * KYBER_K)

/* A key of K-PKE: its bytes, or the multiplier's operands that were prepared from them. */
struct kyber_key {
    const uint8_t *data;
    bool prepared;
};

/* The buffers of each function below. */
struct kyber_keygen_secrets {
    /* s and e, and room for the last one's stream. */
    KR_ALIGNED int16_t noise[2 * KYBER_K * KR_N + KYBER_NOISE_BYTES(KYBER_ETA1) / sizeof(int16_t)];
};

struct kyber_encrypt_secrets {
    KR_ALIGNED int16_t y[(KYBER_K + 1) * KR_N];
    union { /* y is sampled before any e */
        uint8_t y_streams[KYBER_K][KYBER_NOISE_BYTES(KYBER_ETA1)];
        KR_ALIGNED int16_t e[KR_N];
    };
    uint8_t e_streams[KYBER_K + 1][KYBER_NOISE_BYTES(KYBER_ETA2)];
};

struct kyber_decrypt_secrets {
    KR_ALIGNED int16_t s_hat[KYBER_K * KR_N], u[KYBER_K * KR_N];
};

/* Even -flto must not inline these: kem.c declares the depth of only one at a time. */
#define kyber_pke_keygen KR_SET_NAME(pke_keygen)
#define kyber_pke_encrypt KR_SET_NAME(pke_encrypt)
#define kyber_pke_decrypt KR_SET_NAME(pke_decrypt)
#define kyber_pke_prepare_pk KR_SET_NAME(pke_prepare_pk)
#define kyber_pke_prepare_sk KR_SET_NAME(pke_prepare_sk)

/* Runs the jobs, of which `seeded` writes rho || sigma to `seeds`. Writes s_hat to `sk`. If
 * KYBER_EARLY_PK_BYTES is not zero, `pk_hash` becomes a sponge of H that has absorbed so many. */
KR_NOINLINE void kyber_pke_keygen(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, uint8_t *seeds,
                                  struct kyber_public *open, uint32_t seeded,
                                  struct kr_sponge *pk_hash);

/* Runs the jobs, of which `seeded` writes r; another may write m. Returns whether all the key's
 * coefficients are below q, which a prepared key is taken to be, and encrypts either way. */
KR_NOINLINE bool kyber_pke_encrypt(const kemrank_kem *kem, uint8_t *ct, struct kyber_key pk,
                                   uint8_t *m, uint8_t *r, struct kyber_public *open,
                                   uint32_t seeded);

KR_NOINLINE void kyber_pke_decrypt(const kemrank_kem *kem, uint8_t *m, struct kyber_key sk,
                                   const uint8_t *ct, struct kyber_public *open);

/* Runs the jobs, and writes KYBER_PK_ENTRIES operands. Returns what encryption would. */
KR_NOINLINE bool kyber_pke_prepare_pk(const kemrank_kem *kem, void *operands, const uint8_t *pk,
                                      struct kyber_public *open);

/* Writes KYBER_K operands. Its one buffer is s_hat. */
KR_NOINLINE void kyber_pke_prepare_sk(const kemrank_kem *kem, void *operands, const uint8_t *sk);

#endif
