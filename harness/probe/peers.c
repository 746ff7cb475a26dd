#include "harness/probe/peers.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/probe/hybrid.h"
#include "harness/support/guarded.h"
#include "harness/support/text.h"
#include "harness/workloads/task.h"
#include "peers/peer.h"

#define MAX_COIN_BYTES UINT16_MAX /* what one hash job can expand */

struct entry {
    struct kr_peer_kem outside; /* first, so that its kemrank_kem leads back here */
    struct kr_scheme scheme;
    const char *file;
    const struct kr_peer *peer; /* from the file, unless it is linked in */
    const kemrank_kem *loaded;
};

static struct entry *entries;
static size_t entry_count;

static const struct kr_peer *peer_of(const kemrank_kem *kem)
{
    return ((const struct entry *)kem)->peer;
}

static int keygen(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, const uint8_t *coins,
                  void *open)
{
    (void)open;
    peer_of(kem)->lend_coins(coins, kem->scheme->keygen_coin_bytes);
    return peer_of(kem)->keygen(pk, sk);
}

static int encaps(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                  const uint8_t *coins, void *open)
{
    (void)open;
    peer_of(kem)->lend_coins(coins, kem->scheme->encaps_coin_bytes);
    return peer_of(kem)->encaps(ct, ss, pk);
}

static int decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                  void *open)
{
    (void)open;
    peer_of(kem)->lend_coins(ct, 0); /* for masks, which do not change the result */
    return peer_of(kem)->decaps(ss, ct, sk);
}

static size_t prepared_pk_bytes(const kemrank_kem *kem)
{
    return KR_ROUND_UP(peer_of(kem)->prepared->pk_bytes, KR_ALIGNMENT);
}

static size_t prepared_sk_bytes(const kemrank_kem *kem)
{
    return KR_ROUND_UP(peer_of(kem)->prepared->sk_bytes, KR_ALIGNMENT);
}

static int prepare_pk(const kemrank_kem *kem, void *key, const uint8_t *pk, void *open)
{
    (void)open;
    return peer_of(kem)->prepared->prepare_pk(key, pk);
}

static int prepare_sk(const kemrank_kem *kem, void *key, const uint8_t *sk, void *open)
{
    (void)open;
    return peer_of(kem)->prepared->prepare_sk(key, sk);
}

static int encaps_prepared(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const void *key,
                           const uint8_t *coins, void *open)
{
    (void)open;
    peer_of(kem)->lend_coins(coins, kem->scheme->encaps_coin_bytes);
    return peer_of(kem)->prepared->encaps(ct, ss, key);
}

static int decaps_prepared(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const void *key,
                           void *open)
{
    (void)open;
    peer_of(kem)->lend_coins(ct, 0);
    return peer_of(kem)->prepared->decaps(ss, ct, key);
}

static const struct kr_prepared_forms prepared_forms = {
    .pk_bytes = prepared_pk_bytes,
    .sk_bytes = prepared_sk_bytes,
    .prepare_pk = prepare_pk,
    .prepare_sk = prepare_sk,
    .encaps = encaps_prepared,
    .decaps = decaps_prepared,
};

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        kr_refuse("out of memory");
    return memory;
}

static const struct kr_peer *open_file(const char *file)
{
#if KR_STATIC
    kr_refuse("a static harness cannot load %s", file);
#else
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    const struct kr_peer *peer = library ? dlsym(library, KR_PEER_SYMBOL) : NULL;
    if (!peer)
        kr_refuse("%s", dlerror());
    return peer;
#endif
}

static void expect_size(const char *name, size_t given, size_t wanted)
{
    if (given != wanted)
        kr_refuse("%s is %zu, but the set that it claims has %zu", name, given, wanted);
}

/* The same sizes and coins as ours, and so the same inputs. */
static void adopt_set(struct entry *entry, const struct kr_scheme *ours)
{
    const struct kr_peer *peer = entry->peer;
    expect_size("CRYPTO_PUBLICKEYBYTES", peer->pk_bytes, ours->pk_bytes);
    expect_size("CRYPTO_SECRETKEYBYTES", peer->sk_bytes, ours->sk_bytes);
    expect_size("CRYPTO_CIPHERTEXTBYTES", peer->ct_bytes, ours->ct_bytes);
    expect_size("CRYPTO_BYTES", peer->ss_bytes, KR_SHARED_SECRET_BYTES);
    entry->scheme = *ours;
}

static size_t coins_drawn(const struct kr_peer *peer)
{
    const size_t bytes = peer->coins_drawn();
    return bytes < MAX_COIN_BYTES ? bytes : MAX_COIN_BYTES;
}

/* A set that is not ours shows in one exchange how many coins it draws. Whether that exchange is
 * right is for the check to say. */
static void survey_set(struct entry *entry)
{
    const struct kr_peer *peer = entry->peer;
    if (!peer->ss_bytes || peer->ss_bytes > KR_MAX_PEER_SECRET_BYTES)
        kr_refuse("CRYPTO_BYTES is %zu, not from 1 to %d", peer->ss_bytes,
                  KR_MAX_PEER_SECRET_BYTES);
    struct kr_scheme *scheme = &entry->scheme;
    *scheme = (struct kr_scheme){
        .pk_bytes = peer->pk_bytes, .sk_bytes = peer->sk_bytes, .ct_bytes = peer->ct_bytes};
    struct kr_guarded pk = kr_guarded_new(peer->pk_bytes, 0),
                      sk = kr_guarded_new(peer->sk_bytes, 0),
                      ct = kr_guarded_new(peer->ct_bytes, 0),
                      ss = kr_guarded_new(peer->ss_bytes, 0);
    peer->lend_coins(ss.data, 0);
    peer->keygen(pk.data, sk.data);
    scheme->keygen_coin_bytes = coins_drawn(peer);
    peer->lend_coins(ss.data, 0);
    peer->encaps(ct.data, ss.data, pk.data);
    scheme->encaps_coin_bytes = coins_drawn(peer);
    kr_guarded_free(&pk);
    kr_guarded_free(&sk);
    kr_guarded_free(&ct);
    kr_guarded_free(&ss);
    if (!scheme->keygen_coin_bytes || !scheme->encaps_coin_bytes)
        kr_refuse("%s draws no coins from randombytes()",
                  scheme->keygen_coin_bytes ? "encaps" : "keygen");
}

static void load(struct entry *entry)
{
    if (entry->file)
        entry->peer = open_file(entry->file);
    const char *id = entry->outside.kem.id;
    char *set = memcpy(allocate(kr_part_length(id) + 1, 1), id, kr_part_length(id));
    const kemrank_kem *ours = kemrank_find(set);
    free(set);
    if (ours)
        adopt_set(entry, ours->scheme);
    else
        survey_set(entry);
    entry->scheme.keygen = keygen;
    entry->scheme.encaps = encaps;
    entry->scheme.decaps = decaps;
    entry->scheme.prepared = entry->peer->prepared ? &prepared_forms : NULL;
    entry->outside.kem.scheme = &entry->scheme;
    entry->outside.ss_bytes = entry->peer->ss_bytes;
    entry->outside.sibling = ours ? ours : kemrank_at(0);
}

/* A hybrid's id may hold a recipe, and so a colon. The longest that fits is meant. */
static const kemrank_kem *find(const char *id)
{
    struct entry *found = NULL;
    size_t longest = 0;
    for (struct entry *entry = entries; entry < entries + entry_count; entry++) {
        const size_t length = strlen(entry->outside.kem.id);
        if (length > longest && strncmp(entry->outside.kem.id, id, length) == 0 &&
            (id[length] == ':' || !id[length])) {
            found = entry;
            longest = length;
        }
    }
    if (found && !found->loaded) {
        load(found);
        found->loaded = kr_hybrid_or_peer(&found->outside.kem);
    }
    return found ? found->loaded : NULL;
}

int kr_peers_admit(int count, char **arguments)
{
    int taken = 0;
    entries = allocate((size_t)count / 3 + 1, sizeof *entries);
    for (; taken + 3 <= count && strcmp(arguments[taken], "--peer") == 0; taken += 3)
        entries[entry_count++] =
            (struct entry){.outside.kem.id = arguments[taken + 1], .file = arguments[taken + 2]};
    kr_find_peer = find;
    return taken;
}

void kr_peers_admit_linked(const char *id, const struct kr_peer *peer)
{
    entries = allocate(1, sizeof *entries);
    entries[entry_count++] = (struct entry){.outside.kem.id = id, .peer = peer};
    kr_find_peer = find;
}

int kr_peers_describe(const char *id)
{
    const kemrank_kem *kem = find(id);
    if (!kem)
        kr_refuse("no --peer is named '%s'", id);
    const struct kr_scheme *scheme = kem->scheme;
    printf("{\"pk_bytes\":%zu,\"sk_bytes\":%zu,\"ct_bytes\":%zu,"
           "\"keygen_coin_bytes\":%zu,\"encaps_coin_bytes\":%zu}\n",
           scheme->pk_bytes, scheme->sk_bytes, scheme->ct_bytes, scheme->keygen_coin_bytes,
           scheme->encaps_coin_bytes);
    return 0;
}
