/* AWS-LC's ML-KEM beneath its EVP layer, behind the NIST interface and on the harness's coins.
 * The whole library compiles these files as one unit too. */
#include "peer.h"

#include <crypto/fipsmodule/service_indicator/internal.h>

#include <crypto/fipsmodule/ml_kem/ml_kem.c>
#include <crypto/fipsmodule/sha/keccak1600.c>
#include <crypto/fipsmodule/sha/sha3.c>

#define EXPORT(set)                                                                                \
    int aws_ml_kem_##set##_crypto_kem_keypair(uint8_t *pk, uint8_t *sk)                            \
    {                                                                                              \
        uint8_t coins[64];                                                                         \
        size_t pk_bytes = MLKEM##set##_PUBLIC_KEY_BYTES, sk_bytes = MLKEM##set##_SECRET_KEY_BYTES; \
        kr_peer_draw_coins(coins, sizeof coins);                                                   \
        return -ml_kem_##set##_keypair_deterministic(pk, &pk_bytes, sk, &sk_bytes, coins);         \
    }                                                                                              \
    int aws_ml_kem_##set##_crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk)             \
    {                                                                                              \
        uint8_t coins[32];                                                                         \
        size_t ct_bytes = MLKEM##set##_CIPHERTEXT_BYTES, ss_bytes = 32;                            \
        kr_peer_draw_coins(coins, sizeof coins);                                                   \
        return -ml_kem_##set##_encapsulate_deterministic(ct, &ct_bytes, ss, &ss_bytes, pk, coins); \
    }                                                                                              \
    int aws_ml_kem_##set##_crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)       \
    {                                                                                              \
        size_t ss_bytes = 32;                                                                      \
        return -ml_kem_##set##_decapsulate(ss, &ss_bytes, ct, sk);                                 \
    }

EXPORT(512)
EXPORT(768)
EXPORT(1024)
