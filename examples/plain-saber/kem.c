/* LightSaber of round 3, written for brevity: schoolbook products, and packing bit by bit. */
#include <string.h>

#include "api.h"
#include "randombytes.h" /* kemrank supplies this */
#include "sha3.h"

enum { N = 256, RANK = 2, MU = 10, Q_BITS = 13, P_BITS = 10, T_BITS = 3, SEED = 32 };
enum {
    H1 = 1 << (Q_BITS - P_BITS - 1),
    H2 = (1 << (P_BITS - 2)) - (1 << (P_BITS - T_BITS - 1)) + H1
};
enum { Q_VECTOR_BYTES = RANK * N * Q_BITS / 8, P_VECTOR_BYTES = RANK * N * P_BITS / 8 };

/* The secret key is s, the public key, its hash, and the secret for rejection. */
enum { SK_PK = Q_VECTOR_BYTES, SK_HASH = SK_PK + CRYPTO_PUBLICKEYBYTES, SK_Z = SK_HASH + SEED };

static void pack(uint8_t *out, const uint16_t *in, int count, int bits)
{
    memset(out, 0, (size_t)(count * bits / 8));
    for (int i = 0; i < count * bits; i++)
        out[i / 8] |= (in[i / bits] >> i % bits & 1) << i % 8;
}

static void unpack(uint16_t *out, const uint8_t *in, int count, int bits)
{
    memset(out, 0, (size_t)count * sizeof *out);
    for (int i = 0; i < count * bits; i++)
        out[i / bits] |= (in[i / 8] >> i % 8 & 1) << i % bits;
}

/* sum += a * b modulo x^N + 1 and 2^16. */
static void add_product(uint16_t *sum, const uint16_t *a, const uint16_t *b)
{
    uint16_t wide[2 * N] = {0};
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            wide[i + j] += (unsigned)a[i] * b[j];
    for (int i = 0; i < N; i++)
        sum[i] += wide[i] - wide[N + i];
}

static void sample_secret(uint16_t s[RANK * N], const uint8_t *seed)
{
    uint8_t bytes[RANK * N * MU / 8];
    shake128(bytes, sizeof bytes, seed, SEED);
    memset(s, 0, RANK * N * sizeof *s);
    for (int i = 0; i < RANK * N * MU; i++)
        s[i / MU] += (bytes[i / 8] >> i % 8 & 1) * (i % MU < MU / 2 ? 1 : -1);
}

/* Packs A s, or with `transpose` A^T s, rounded from q to p. */
static void matrix_product(uint8_t *out, const uint8_t *seed, const uint16_t *s, int transpose)
{
    uint8_t bytes[RANK * Q_VECTOR_BYTES];
    uint16_t a[RANK * RANK * N], b[RANK * N] = {0};
    shake128(bytes, sizeof bytes, seed, SEED);
    unpack(a, bytes, RANK * RANK * N, Q_BITS);
    for (int i = 0; i < RANK; i++)
        for (int j = 0; j < RANK; j++)
            add_product(b + i * N, a + (transpose ? j * RANK + i : i * RANK + j) * N, s + j * N);
    for (int i = 0; i < RANK * N; i++)
        b[i] = (b[i] + H1) >> (Q_BITS - P_BITS);
    pack(out, b, RANK * N, P_BITS);
}

static void inner_product(uint16_t v[N], const uint8_t *packed, const uint16_t *s)
{
    uint16_t b[RANK * N];
    unpack(b, packed, RANK * N, P_BITS);
    memset(v, 0, N * sizeof *v);
    for (int i = 0; i < RANK; i++)
        add_product(v, b + i * N, s + i * N);
}

/* `input` is the message and the hash of pk. `key` gets the pre-key, and then the noise seed. */
static void encrypt_message(uint8_t *ct, uint8_t *key, const uint8_t *input, const uint8_t *pk)
{
    uint16_t s[RANK * N], v[N], m[N];
    sha3_512(key, input, 2 * SEED);
    sample_secret(s, key + SEED);
    matrix_product(ct, pk + P_VECTOR_BYTES, s, 0);
    inner_product(v, pk, s);
    unpack(m, input, N, 1);
    for (int i = 0; i < N; i++)
        v[i] = (uint16_t)(v[i] + H1 - (m[i] << (P_BITS - 1))) >> (P_BITS - T_BITS);
    pack(ct + P_VECTOR_BYTES, v, N, T_BITS);
}

static void derive_secret(uint8_t *ss, uint8_t *key, const uint8_t *ct)
{
    sha3_256(key + SEED, ct, CRYPTO_CIPHERTEXTBYTES);
    sha3_256(ss, key, 2 * SEED);
}

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk)
{
    uint8_t *matrix_seed = pk + P_VECTOR_BYTES, noise_seed[SEED];
    uint16_t s[RANK * N];
    randombytes(matrix_seed, SEED);
    shake128(matrix_seed, SEED, matrix_seed, SEED);
    randombytes(noise_seed, SEED);
    sample_secret(s, noise_seed);
    matrix_product(pk, matrix_seed, s, 1);
    pack(sk, s, RANK * N, Q_BITS);
    memcpy(sk + SK_PK, pk, CRYPTO_PUBLICKEYBYTES);
    sha3_256(sk + SK_HASH, pk, CRYPTO_PUBLICKEYBYTES);
    randombytes(sk + SK_Z, SEED);
    return 0;
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk)
{
    uint8_t input[2 * SEED], key[2 * SEED];
    randombytes(input, SEED);
    sha3_256(input, input, SEED);
    sha3_256(input + SEED, pk, CRYPTO_PUBLICKEYBYTES);
    encrypt_message(ct, key, input, pk);
    derive_secret(ss, key, ct);
    return 0;
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk)
{
    uint8_t input[2 * SEED], key[2 * SEED], again[CRYPTO_CIPHERTEXTBYTES];
    uint16_t s[RANK * N], v[N], c[N];
    unpack(s, sk, RANK * N, Q_BITS);
    inner_product(v, ct, s);
    unpack(c, ct + P_VECTOR_BYTES, N, T_BITS);
    for (int i = 0; i < N; i++)
        v[i] = (uint16_t)(v[i] + H2 - (c[i] << (P_BITS - T_BITS))) >> (P_BITS - 1);
    pack(input, v, N, 1);
    memcpy(input + SEED, sk + SK_HASH, SEED);
    encrypt_message(again, key, input, sk + SK_PK);

    unsigned difference = 0;
    for (int i = 0; i < CRYPTO_CIPHERTEXTBYTES; i++)
        difference |= ct[i] ^ again[i];
    const uint8_t reject = (uint8_t)(-difference >> 8);
    for (int i = 0; i < SEED; i++)
        key[i] ^= reject & (key[i] ^ sk[SK_Z + i]);
    derive_secret(ss, key, ct);
    return 0;
}
