/* What stands behind the public kemrank_kem. */
#ifndef KR_KEM_H
#define KR_KEM_H

#include <kemrank.h>

#include "common/hash.h"
#include "polymul/polymul.h"

#define KR_SHARED_SECRET_BYTES 32
#define KR_MAX_COIN_BYTES 6400

/* The memory that one operation takes. */
struct kr_memory {
    /* Its last argument, `open`: KR_ALIGNED room for large public values, which is not wiped. */
    size_t open_bytes;
    /* The most that its buffers and its callees' take at one time. See common/stack.h. */
    size_t stack_bytes;
};

typedef struct kr_memory kr_memory_needs(const kemrank_kem *kem);

/* A scheme's operations on prepared keys. `key` is KR_ALIGNED, and its size is a multiple of
 * KR_ALIGNMENT. It holds no pointer. operations.c keeps a key that was refused from being used. */
struct kr_prepared_forms {
    size_t (*pk_bytes)(const kemrank_kem *kem), (*sk_bytes)(const kemrank_kem *kem);
    int (*prepare_pk)(const kemrank_kem *kem, void *key, const uint8_t *pk, void *open);
    int (*prepare_sk)(const kemrank_kem *kem, void *key, const uint8_t *sk, void *open);
    int (*encaps)(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const void *key,
                  const uint8_t *coins, void *open);
    int (*decaps)(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const void *key,
                  void *open);
    kr_memory_needs *prepare_pk_memory, *prepare_sk_memory, *encaps_memory, *decaps_memory;
};

/* One set in one back end. Each defines `const struct kr_scheme KR_SET_NAME(scheme)`. An operation
 * wipes nothing itself, so only operations.c calls it. */
struct kr_scheme {
    size_t pk_bytes, sk_bytes, ct_bytes, keygen_coin_bytes, encaps_coin_bytes;
    unsigned rank; /* the side of its matrix; 1 if it has none */
    int (*keygen)(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, const uint8_t *coins,
                  void *open);
    int (*encaps)(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                  const uint8_t *coins, void *open);
    int (*decaps)(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                  void *open);
    kr_memory_needs *keygen_memory, *encaps_memory, *decaps_memory;
    const struct kr_prepared_forms *prepared; /* may be NULL */
};

/* A scheme hashes only through `hash`, and multiplies modulo q only through `multiplier`. */
struct kemrank_kem {
    const char *id;
    const char *family;
    const char *submitted_multiplier; /* the strategy of the submission's reference code */
    int level;
    unsigned cpu_features;
    const struct kr_scheme *scheme;
    const struct kr_multiplier *multiplier;
    kr_hash_runner *hash;
    /* The stack that `hash` takes. A runner NAME defines it as NAME_stack. */
    const size_t *hash_stack;
    /* NULL for other people's code, which the harness runs as it is. */
    kr_stack_wiper *wipe_stack;
};

/* For a scheme without forms of its own: a prepared key is a copy, which the plain calls take. */
extern const struct kr_prepared_forms kr_copied_keys;

KR_INLINE const struct kr_prepared_forms *kr_prepared_forms_of(const kemrank_kem *kem)
{
    return kem->scheme->prepared ? kem->scheme->prepared : &kr_copied_keys;
}

/* Every implementation in this build, whether or not this CPU can run it, ended by one whose id is
 * NULL. Within a set, faster back ends and then faster multipliers come first. */
extern const struct kemrank_kem kr_implementations[];

/* Likewise, the multipliers of users' rings, which have no scheme and are not in kemrank.h. */
extern const struct kemrank_kem kr_ring_products[];

#endif
