/* The plain and the prepared calls of a library with an EVP interface. The file that includes this
 * has defined import_pk, import_sk, encapsulate and decapsulate. A prepared key is an imported one.
 */
#include "held.h"

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk)
{
    EVP_PKEY_CTX *context = import_pk(pk);
    const int status = encapsulate(ct, ss, context);
    EVP_PKEY_CTX_free(context);
    return status;
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk)
{
    EVP_PKEY_CTX *context = import_sk(sk);
    const int status = decapsulate(ss, ct, context);
    EVP_PKEY_CTX_free(context);
    return status;
}

static int keep(void *key, EVP_PKEY_CTX *context)
{
    EVP_PKEY_CTX_free(kr_held_before(key));
    return kr_hold(key, context);
}

static int prepare_pk(void *key, const unsigned char *pk)
{
    return keep(key, import_pk(pk));
}

static int prepare_sk(void *key, const unsigned char *sk)
{
    return keep(key, import_sk(sk));
}

static int encaps_prepared(unsigned char *ct, unsigned char *ss, const void *key)
{
    return encapsulate(ct, ss, kr_held(key));
}

static int decaps_prepared(unsigned char *ss, const unsigned char *ct, const void *key)
{
    return decapsulate(ss, ct, kr_held(key));
}

const struct kr_peer_prepared KR_PREPARED = {
    sizeof(struct kr_held), sizeof(struct kr_held), prepare_pk, prepare_sk,
    encaps_prepared,        decaps_prepared,
};
