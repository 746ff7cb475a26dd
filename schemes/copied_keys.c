/* Prepared keys for a scheme that has no forms of its own. They save no time. */
#include <string.h>

#include "schemes/kem.h"

static size_t padded(size_t bytes)
{
    return (bytes + KR_ALIGNMENT - 1) & ~(size_t)(KR_ALIGNMENT - 1);
}

static size_t pk_bytes(const kemrank_kem *kem)
{
    return padded(kem->scheme->pk_bytes);
}

static size_t sk_bytes(const kemrank_kem *kem)
{
    return padded(kem->scheme->sk_bytes);
}

static int prepare_pk(const kemrank_kem *kem, void *key, const uint8_t *pk, void *open)
{
    (void)open;
    memcpy(key, pk, kem->scheme->pk_bytes);
    return KEMRANK_OK;
}

static int prepare_sk(const kemrank_kem *kem, void *key, const uint8_t *sk, void *open)
{
    (void)open;
    memcpy(key, sk, kem->scheme->sk_bytes);
    return KEMRANK_OK;
}

static int encaps(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const void *key,
                  const uint8_t *coins, void *open)
{
    return kem->scheme->encaps(kem, ct, ss, key, coins, open);
}

static int decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const void *key,
                  void *open)
{
    return kem->scheme->decaps(kem, ss, ct, key, open);
}

static struct kr_memory no_memory(const kemrank_kem *kem)
{
    (void)kem;
    return (struct kr_memory){0};
}

static struct kr_memory encaps_memory(const kemrank_kem *kem)
{
    return kem->scheme->encaps_memory(kem);
}

static struct kr_memory decaps_memory(const kemrank_kem *kem)
{
    return kem->scheme->decaps_memory(kem);
}

const struct kr_prepared_forms kr_copied_keys = {
    .pk_bytes = pk_bytes,
    .sk_bytes = sk_bytes,
    .prepare_pk = prepare_pk,
    .prepare_sk = prepare_sk,
    .encaps = encaps,
    .decaps = decaps,
    .prepare_pk_memory = no_memory,
    .prepare_sk_memory = no_memory,
    .encaps_memory = encaps_memory,
    .decaps_memory = decaps_memory,
};
