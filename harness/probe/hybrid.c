/* Keys, ciphertexts, coins and secrets are ours followed by X25519's, the order of TLS and SSH. The
 * secrets are not hashed together, since each protocol does that in its own way. */
#include "harness/probe/hybrid.h"

#include <stdlib.h>
#include <string.h>

#include "harness/support/text.h"
#include "harness/workloads/task.h"

#define PREFIX "x25519-"
#define X25519_BYTES 32

struct hybrid {
    struct kr_peer_kem outside; /* first, so that its kemrank_kem leads back here */
    struct kr_scheme scheme;
    const kemrank_kem *ours, *x25519;
};

static const struct hybrid *hybrid_of(const kemrank_kem *kem)
{
    return (const struct hybrid *)kem;
}

/* These do X25519's half, once ours has given `status`. If either half fails, nothing is left. */

static int finish_encaps(const struct hybrid *h, int status, uint8_t *ct, uint8_t *ss,
                         const uint8_t *point, const uint8_t *coins)
{
    const struct kr_scheme *ours = h->ours->scheme;
    if (!status)
        status = kemrank_encaps_derand(h->x25519, ct + ours->ct_bytes, ss + KR_SHARED_SECRET_BYTES,
                                       point, coins + ours->encaps_coin_bytes);
    if (status) {
        memset(ct, 0, h->scheme.ct_bytes);
        memset(ss, 0, h->outside.ss_bytes);
    }
    return status;
}

static int finish_decaps(const struct hybrid *h, int status, uint8_t *ss, const uint8_t *ct,
                         const uint8_t *scalar)
{
    if (!status)
        status = kemrank_decaps(h->x25519, ss + KR_SHARED_SECRET_BYTES,
                                ct + h->ours->scheme->ct_bytes, scalar);
    if (status)
        memset(ss, 0, h->outside.ss_bytes);
    return status;
}

static int keygen(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, const uint8_t *coins,
                  void *open)
{
    (void)open;
    const struct hybrid *h = hybrid_of(kem);
    const struct kr_scheme *ours = h->ours->scheme;
    const int status = kemrank_keygen_derand(h->ours, pk, sk, coins);
    if (status) {
        memset(pk, 0, h->scheme.pk_bytes);
        memset(sk, 0, h->scheme.sk_bytes);
        return status;
    }
    return kemrank_keygen_derand(h->x25519, pk + ours->pk_bytes, sk + ours->sk_bytes,
                                 coins + ours->keygen_coin_bytes);
}

static int encaps(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                  const uint8_t *coins, void *open)
{
    (void)open;
    const struct hybrid *h = hybrid_of(kem);
    const int status = kemrank_encaps_derand(h->ours, ct, ss, pk, coins);
    return finish_encaps(h, status, ct, ss, pk + h->ours->scheme->pk_bytes, coins);
}

static int decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                  void *open)
{
    (void)open;
    const struct hybrid *h = hybrid_of(kem);
    const int status = kemrank_decaps(h->ours, ss, ct, sk);
    return finish_decaps(h, status, ss, ct, sk + h->ours->scheme->sk_bytes);
}

/* X25519 has nothing to prepare. A prepared key is its plain one, padded, and then ours. If ours
 * is refused, the call that uses it says so, and zeroes the whole of the longer secret. */

static size_t prepared_pk_bytes(const kemrank_kem *kem)
{
    return KR_ALIGNMENT + kemrank_prepared_public_key_bytes(hybrid_of(kem)->ours);
}

static size_t prepared_sk_bytes(const kemrank_kem *kem)
{
    return KR_ALIGNMENT + kemrank_prepared_secret_key_bytes(hybrid_of(kem)->ours);
}

static int prepare_pk(const kemrank_kem *kem, void *key, const uint8_t *pk, void *open)
{
    (void)open;
    const kemrank_kem *ours = hybrid_of(kem)->ours;
    memcpy(key, pk + ours->scheme->pk_bytes, X25519_BYTES);
    kemrank_prepare_public_key(ours, (uint8_t *)key + KR_ALIGNMENT, pk);
    return KEMRANK_OK;
}

static int prepare_sk(const kemrank_kem *kem, void *key, const uint8_t *sk, void *open)
{
    (void)open;
    const kemrank_kem *ours = hybrid_of(kem)->ours;
    memcpy(key, sk + ours->scheme->sk_bytes, X25519_BYTES);
    kemrank_prepare_secret_key(ours, (uint8_t *)key + KR_ALIGNMENT, sk);
    return KEMRANK_OK;
}

static int encaps_prepared(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const void *key,
                           const uint8_t *coins, void *open)
{
    (void)open;
    const struct hybrid *h = hybrid_of(kem);
    const int status =
        kemrank_encaps_prepared_derand(h->ours, ct, ss, (const uint8_t *)key + KR_ALIGNMENT, coins);
    return finish_encaps(h, status, ct, ss, key, coins);
}

static int decaps_prepared(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const void *key,
                           void *open)
{
    (void)open;
    const struct hybrid *h = hybrid_of(kem);
    const int status =
        kemrank_decaps_prepared(h->ours, ss, ct, (const uint8_t *)key + KR_ALIGNMENT);
    return finish_decaps(h, status, ss, ct, key);
}

static const struct kr_prepared_forms prepared_forms = {
    .pk_bytes = prepared_pk_bytes,
    .sk_bytes = prepared_sk_bytes,
    .prepare_pk = prepare_pk,
    .prepare_sk = prepare_sk,
    .encaps = encaps_prepared,
    .decaps = decaps_prepared,
};

const kemrank_kem *kr_hybrid_or_peer(const kemrank_kem *peer)
{
    const size_t skip = strlen(PREFIX);
    const kemrank_kem *ours =
        strncmp(peer->id, PREFIX, skip) ? NULL : kemrank_find(peer->id + skip);
    if (!ours)
        return peer;
    struct hybrid *h = malloc(sizeof *h);
    if (!h)
        kr_refuse("out of memory");
    const struct kr_scheme *half = ours->scheme;
    *h = (struct hybrid){
        .outside = {.kem = {.id = peer->id, .scheme = &h->scheme},
                    .ss_bytes = KR_SHARED_SECRET_BYTES + X25519_BYTES,
                    .sibling = ours},
        .scheme = {.pk_bytes = half->pk_bytes + X25519_BYTES,
                   .sk_bytes = half->sk_bytes + X25519_BYTES,
                   .ct_bytes = half->ct_bytes + X25519_BYTES,
                   .keygen_coin_bytes = half->keygen_coin_bytes + X25519_BYTES,
                   .encaps_coin_bytes = half->encaps_coin_bytes + X25519_BYTES,
                   .rank = half->rank,
                   .keygen = keygen,
                   .encaps = encaps,
                   .decaps = decaps,
                   .prepared = &prepared_forms},
        .ours = ours,
        .x25519 = peer,
    };
    return &h->outside.kem;
}
