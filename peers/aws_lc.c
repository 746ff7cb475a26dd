/* AWS-LC's public KEM interface behind the NIST one, on the harness's coins. It takes keys only as
 * objects on the heap, so each plain call pays for making them. "api.h" gives KR_NID and the sizes.
 */
#include "peer.h"

#include <api.h>
#include <openssl/evp.h>
#include <openssl/experimental/kem_deterministic_api.h>
#include <openssl/nid.h>

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk)
{
    static EVP_PKEY_CTX *context;
    if (!context) {
        context = EVP_PKEY_CTX_new_id(EVP_PKEY_KEM, NULL);
        if (!context || !EVP_PKEY_CTX_kem_set_params(context, KR_NID) ||
            !EVP_PKEY_keygen_init(context))
            return -1;
    }
    uint8_t coins[64];
    size_t coin_bytes = sizeof coins;
    size_t pk_bytes = CRYPTO_PUBLICKEYBYTES, sk_bytes = CRYPTO_SECRETKEYBYTES;
    kr_peer_draw_coins(coins, coin_bytes);
    EVP_PKEY *key = NULL;
    int done = EVP_PKEY_keygen_deterministic(context, &key, coins, &coin_bytes) &&
               EVP_PKEY_get_raw_public_key(key, pk, &pk_bytes) &&
               EVP_PKEY_get_raw_private_key(key, sk, &sk_bytes);
    EVP_PKEY_free(key);
    return done ? 0 : -1;
}

/* Takes the key over. NULL if it was refused. */
static EVP_PKEY_CTX *context_for(EVP_PKEY *key)
{
    EVP_PKEY_CTX *context = key ? EVP_PKEY_CTX_new(key, NULL) : NULL;
    EVP_PKEY_free(key);
    return context;
}

static EVP_PKEY_CTX *import_pk(const unsigned char *pk)
{
    return context_for(EVP_PKEY_kem_new_raw_public_key(KR_NID, pk, CRYPTO_PUBLICKEYBYTES));
}

static EVP_PKEY_CTX *import_sk(const unsigned char *sk)
{
    return context_for(EVP_PKEY_kem_new_raw_secret_key(KR_NID, sk, CRYPTO_SECRETKEYBYTES));
}

static int encapsulate(unsigned char *ct, unsigned char *ss, EVP_PKEY_CTX *context)
{
    uint8_t coins[32];
    size_t coin_bytes = sizeof coins, ct_bytes = CRYPTO_CIPHERTEXTBYTES, ss_bytes = CRYPTO_BYTES;
    kr_peer_draw_coins(coins, coin_bytes);
    int done = context && EVP_PKEY_encapsulate_deterministic(context, ct, &ct_bytes, ss, &ss_bytes,
                                                             coins, &coin_bytes);
    return done ? 0 : -1;
}

static int decapsulate(unsigned char *ss, const unsigned char *ct, EVP_PKEY_CTX *context)
{
    size_t ss_bytes = CRYPTO_BYTES;
    int done = context && EVP_PKEY_decapsulate(context, ss, &ss_bytes, ct, CRYPTO_CIPHERTEXTBYTES);
    return done ? 0 : -1;
}

#include "evp_calls.h"
