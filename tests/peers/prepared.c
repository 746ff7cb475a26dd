/* Prepared keys for any peer: copies of the keys. With FAULT, a secret one has a wrong bit. */
#include <api.h>
#include <string.h>

#include "peer.h"

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);

static int prepare_pk(void *key, const unsigned char *pk)
{
    memcpy(key, pk, CRYPTO_PUBLICKEYBYTES);
    return 0;
}

static int prepare_sk(void *key, const unsigned char *sk)
{
    memcpy(key, sk, CRYPTO_SECRETKEYBYTES);
    ((unsigned char *)key)[CRYPTO_SECRETKEYBYTES - 33] ^= FAULT; /* in the public key's hash */
    return 0;
}

static int encaps(unsigned char *ct, unsigned char *ss, const void *key)
{
    return crypto_kem_enc(ct, ss, key);
}

static int decaps(unsigned char *ss, const unsigned char *ct, const void *key)
{
    return crypto_kem_dec(ss, ct, key);
}

const struct kr_peer_prepared KR_PREPARED = {
    CRYPTO_PUBLICKEYBYTES, CRYPTO_SECRETKEYBYTES, prepare_pk, prepare_sk, encaps, decaps,
};
