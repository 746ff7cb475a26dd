/* wolfCrypt's ML-KEM and Kyber behind the NIST interface, on the harness's coins. "api.h" gives the
 * sizes, and KR_TYPE is wolfCrypt's constant for the set. */
#include "../held.h"
#include "../peer.h"

#include <stdlib.h>
#include <string.h>

#include <api.h>
#include <wolfssl/wolfcrypt/settings.h>

#include <wolfssl/wolfcrypt/wc_mlkem.h>

/* All plain calls share one key object, so that none pays to set it up. */
static MlKemKey *shared;

static MlKemKey *new_object(void)
{
    MlKemKey *object = aligned_alloc(64, (sizeof *object + 63) / 64 * 64);
    if (!object || wc_MlKemKey_Init(object, KR_TYPE, NULL, INVALID_DEVID))
        abort();
    return object;
}

__attribute__((constructor)) static void start(void)
{
    shared = new_object();
}

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk)
{
    uint8_t coins[64];
    kr_peer_draw_coins(coins, sizeof coins);
    if (wc_MlKemKey_MakeKeyWithRandom(shared, coins, sizeof coins) ||
        wc_MlKemKey_EncodePrivateKey(shared, sk, CRYPTO_SECRETKEYBYTES))
        return -1;
    /* The secret key ends with the public key and 64 bytes, so that is not encoded twice. */
    memcpy(pk, sk + CRYPTO_SECRETKEYBYTES - 64 - CRYPTO_PUBLICKEYBYTES, CRYPTO_PUBLICKEYBYTES);
    return 0;
}

static int encapsulate(unsigned char *ct, unsigned char *ss, MlKemKey *object)
{
    uint8_t coins[32];
    kr_peer_draw_coins(coins, sizeof coins);
    return wc_MlKemKey_EncapsulateWithRandom(object, ct, ss, coins, sizeof coins);
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk)
{
    return wc_MlKemKey_DecodePublicKey(shared, pk, CRYPTO_PUBLICKEYBYTES) ||
           encapsulate(ct, ss, shared);
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk)
{
    return wc_MlKemKey_DecodePrivateKey(shared, sk, CRYPTO_SECRETKEYBYTES) ||
           wc_MlKemKey_Decapsulate(shared, ss, ct, CRYPTO_CIPHERTEXTBYTES);
}

#ifdef KR_PREPARED
/* A prepared key is a decoded object. It is on the heap, because its calls hash inside it. */
static int prepare(void *key, int (*decode)(MlKemKey *, const unsigned char *, word32),
                   const unsigned char *bytes, word32 count)
{
    MlKemKey *object = kr_held_before(key);
    if (!object)
        object = new_object();
    if (decode(object, bytes, count) == 0)
        return kr_hold(key, object);
    free(object);
    return kr_hold(key, NULL);
}

static int prepare_pk(void *key, const unsigned char *pk)
{
    return prepare(key, wc_MlKemKey_DecodePublicKey, pk, CRYPTO_PUBLICKEYBYTES);
}

static int prepare_sk(void *key, const unsigned char *sk)
{
    return prepare(key, wc_MlKemKey_DecodePrivateKey, sk, CRYPTO_SECRETKEYBYTES);
}

static int encaps_prepared(unsigned char *ct, unsigned char *ss, const void *key)
{
    return encapsulate(ct, ss, kr_held(key));
}

static int decaps_prepared(unsigned char *ss, const unsigned char *ct, const void *key)
{
    return wc_MlKemKey_Decapsulate(kr_held(key), ss, ct, CRYPTO_CIPHERTEXTBYTES);
}

const struct kr_peer_prepared KR_PREPARED = {
    sizeof(struct kr_held), sizeof(struct kr_held), prepare_pk, prepare_sk,
    encaps_prepared,        decaps_prepared,
};
#endif
