/* Exports the NIST interface of "api.h" as a struct kr_peer. KR_PREFIX starts each of its names. */
#include "peer.h"

#include <api.h>

#define PASTE(prefix, name) prefix##name
#define EXPAND(prefix, name) PASTE(prefix, name)
#define NAME(name) EXPAND(KR_PREFIX, name)

/* Some api.h files give only the sizes. */
int NAME(crypto_kem_keypair)(unsigned char *pk, unsigned char *sk);
int NAME(crypto_kem_enc)(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int NAME(crypto_kem_dec)(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);

__attribute__((visibility("default"))) const struct kr_peer kr_peer = {
    .pk_bytes = NAME(CRYPTO_PUBLICKEYBYTES),
    .sk_bytes = NAME(CRYPTO_SECRETKEYBYTES),
    .ct_bytes = NAME(CRYPTO_CIPHERTEXTBYTES),
    .ss_bytes = NAME(CRYPTO_BYTES),
    .lend_coins = kr_peer_lend_coins,
    .coins_drawn = kr_peer_coins_drawn,
    .keygen = NAME(crypto_kem_keypair),
    .encaps = NAME(crypto_kem_enc),
    .decaps = NAME(crypto_kem_dec),
};
