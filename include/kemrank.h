/* kemrank: Kyber, Kyber-90s, ML-KEM, Saber, NTRU and NTRU Prime behind one interface.
 *
 * The library allocates nothing, has no constructors and keeps no key material between calls.
 * Every function is thread-safe. Buffers must not overlap, and only prepared keys need alignment.
 */
#ifndef KEMRANK_H
#define KEMRANK_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One implementation: a parameter set, a back end and a multiplier. */
typedef struct kemrank_kem kemrank_kem;

/* What the operations return. */
#define KEMRANK_OK 0
#define KEMRANK_INVALID_KEY 1   /* ML-KEM's key check failed, or see below; outputs are zeroed */
#define KEMRANK_NO_RANDOMNESS 2 /* the operating system's generator failed; nothing is written */
/* From kemrank_keygen_derand alone: the coins give no key, and outputs are zeroed. For sntrup761
 * one draw in 2^30 does that, and kemrank_keygen then draws again. */
#define KEMRANK_UNUSABLE_COINS 3

/* The implementations that this CPU can run. kemrank_at gives NULL past the end. */
size_t kemrank_count(void);
const kemrank_kem *kemrank_at(size_t index);

/* Looks up "SET/BACKEND/MULTIPLIER". A missing trailing part means the fastest choice that this
 * CPU supports. That is avx512 only on a kind of CPU where it has been measured faster than avx2,
 * or where the build's tuning says so. NULL if there is no such implementation, or this CPU cannot
 * run it. */
const kemrank_kem *kemrank_find(const char *id);

const char *kemrank_id(const kemrank_kem *kem);     /* all three parts */
const char *kemrank_family(const kemrank_kem *kem); /* "kyber", "saber", "ntru" or "ntruprime" */

/* The claimed NIST level: 1, 3 or 5, and 2 for sntrup761. NTRU's is that of its local model. */
int kemrank_level(const kemrank_kem *kem);

size_t kemrank_public_key_bytes(const kemrank_kem *kem);
size_t kemrank_secret_key_bytes(const kemrank_kem *kem);
size_t kemrank_ciphertext_bytes(const kemrank_kem *kem);
size_t kemrank_shared_secret_bytes(const kemrank_kem *kem);
size_t kemrank_keygen_coin_bytes(const kemrank_kem *kem);
size_t kemrank_encaps_coin_bytes(const kemrank_kem *kem);

/* These draw their coins from the operating system. */
int kemrank_keygen(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk);
int kemrank_encaps(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk);

/* For testing. FIPS 203 (section 3.3) keeps the forms that take their coins from applications:
 * the same coins give the same keys or secret again, and guessable coins give them away.
 * Coins are the bytes of the submission's randombytes() calls, concatenated. */
int kemrank_keygen_derand(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, const uint8_t *coins);
int kemrank_encaps_derand(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                          const uint8_t *coins);

/* A wrong ciphertext is no error: the call succeeds and gives the implicit-rejection secret. */
int kemrank_decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

/* Prepared keys, for a key that is used more than once. Preparing does the work that depends on the
 * key alone, ML-KEM's key checks included. The prepared calls give the plain calls' outputs.
 *
 * A prepared key is the caller's memory, aligned to KEMRANK_PREPARED_ALIGNMENT, of which its size
 * is a multiple. It holds no pointer, so it may be copied, and threads may share it. It suits only
 * the implementation that made it, in the same build of the library: do not store or send it. Wipe
 * a prepared secret key as you would wipe the key.
 *
 * These give KEMRANK_INVALID_KEY for memory that is misaligned. So does a prepared call whose key
 * was refused, is of the other kind, or was prepared under another id. */
#define KEMRANK_PREPARED_ALIGNMENT 64

size_t kemrank_prepared_public_key_bytes(const kemrank_kem *kem);
size_t kemrank_prepared_secret_key_bytes(const kemrank_kem *kem);

int kemrank_prepare_public_key(const kemrank_kem *kem, void *prepared, const uint8_t *pk);
int kemrank_prepare_secret_key(const kemrank_kem *kem, void *prepared, const uint8_t *sk);

int kemrank_encaps_prepared(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const void *prepared);
/* For testing, as above. */
int kemrank_encaps_prepared_derand(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss,
                                   const void *prepared, const uint8_t *coins);
int kemrank_decaps_prepared(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct,
                            const void *prepared);

#ifdef __cplusplus
}
#endif

#endif
