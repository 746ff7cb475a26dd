/* OpenSSL's EVP interface behind the NIST one, on the harness's coins. It takes keys only as
 * objects on the heap, so each plain call pays for making them. "api.h" gives the sizes, and
 * KR_ALGORITHM is OpenSSL's name for the set. */
#include "../peer.h"

#include <stdlib.h>

#include <api.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

static EVP_PKEY_CTX *generator, *importer;

/* By default, importing a secret key also encapsulates and decapsulates with it. */
__attribute__((constructor)) static void start(void)
{
    OSSL_PROVIDER *provider = OSSL_PROVIDER_load(NULL, "default");
    if (!provider ||
        !OSSL_PROVIDER_add_conf_parameter(provider, OSSL_PKEY_PARAM_ML_KEM_IMPORT_PCT_TYPE, "none"))
        abort();
    generator = EVP_PKEY_CTX_new_from_name(NULL, KR_ALGORITHM, NULL);
    importer = EVP_PKEY_CTX_new_from_name(NULL, KR_ALGORITHM, NULL);
    if (EVP_PKEY_keygen_init(generator) <= 0 || EVP_PKEY_fromdata_init(importer) <= 0)
        abort();
}

static int give_coins(EVP_PKEY_CTX *context, const char *name, size_t bytes)
{
    uint8_t coins[64];
    kr_peer_draw_coins(coins, bytes);
    const OSSL_PARAM given[] = {OSSL_PARAM_octet_string(name, coins, bytes), OSSL_PARAM_END};
    return EVP_PKEY_CTX_set_params(context, given) > 0;
}

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk)
{
    OSSL_PARAM wanted[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, pk, CRYPTO_PUBLICKEYBYTES),
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, sk, CRYPTO_SECRETKEYBYTES),
        OSSL_PARAM_END,
    };
    EVP_PKEY *key = NULL;
    const int done = give_coins(generator, OSSL_PKEY_PARAM_ML_KEM_SEED, 64) &&
                     EVP_PKEY_generate(generator, &key) > 0 && EVP_PKEY_get_params(key, wanted);
    EVP_PKEY_free(key);
    return done ? 0 : -1;
}

/* A context that `begin` has made ready for its operation. NULL if the key was refused. */
static EVP_PKEY_CTX *import(int selection, const char *name, const unsigned char *bytes,
                            size_t count, int (*begin)(EVP_PKEY_CTX *, const OSSL_PARAM *))
{
    OSSL_PARAM given[] = {OSSL_PARAM_octet_string(name, (void *)bytes, count), OSSL_PARAM_END};
    EVP_PKEY *key = NULL;
    if (EVP_PKEY_fromdata(importer, &key, selection, given) <= 0)
        return NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    EVP_PKEY_free(key);
    if (context && begin(context, NULL) > 0)
        return context;
    EVP_PKEY_CTX_free(context);
    return NULL;
}

static EVP_PKEY_CTX *import_pk(const unsigned char *pk)
{
    return import(EVP_PKEY_PUBLIC_KEY, OSSL_PKEY_PARAM_PUB_KEY, pk, CRYPTO_PUBLICKEYBYTES,
                  EVP_PKEY_encapsulate_init);
}

static EVP_PKEY_CTX *import_sk(const unsigned char *sk)
{
    return import(EVP_PKEY_KEYPAIR, OSSL_PKEY_PARAM_PRIV_KEY, sk, CRYPTO_SECRETKEYBYTES,
                  EVP_PKEY_decapsulate_init);
}

static int encapsulate(unsigned char *ct, unsigned char *ss, EVP_PKEY_CTX *context)
{
    size_t ct_bytes = CRYPTO_CIPHERTEXTBYTES, ss_bytes = CRYPTO_BYTES;
    const int done = context && give_coins(context, OSSL_KEM_PARAM_IKME, 32) &&
                     EVP_PKEY_encapsulate(context, ct, &ct_bytes, ss, &ss_bytes) > 0;
    return done ? 0 : -1;
}

static int decapsulate(unsigned char *ss, const unsigned char *ct, EVP_PKEY_CTX *context)
{
    size_t ss_bytes = CRYPTO_BYTES;
    const int done =
        context && EVP_PKEY_decapsulate(context, ss, &ss_bytes, ct, CRYPTO_CIPHERTEXTBYTES) > 0;
    return done ? 0 : -1;
}

#include "../evp_calls.h"
