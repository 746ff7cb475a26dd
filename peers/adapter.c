/* Exports an implementation as a struct kr_peer. Either "api.h" has the NIST interface, or the
 * header that KR_API names defines the seven macros below in its own way. Either may also
 * define KR_PREPARED as the name of a struct kr_peer_prepared. */
#include "peer.h"

#ifdef KR_API
#include KR_API
#else
#include <api.h>
#define KR_PK_BYTES CRYPTO_PUBLICKEYBYTES
#define KR_SK_BYTES CRYPTO_SECRETKEYBYTES
#define KR_CT_BYTES CRYPTO_CIPHERTEXTBYTES
#define KR_SS_BYTES CRYPTO_BYTES
#define KR_KEYGEN crypto_kem_keypair
#define KR_ENCAPS crypto_kem_enc
#define KR_DECAPS crypto_kem_dec
#endif

/* Some headers give only the sizes. */
int KR_KEYGEN(unsigned char *pk, unsigned char *sk);
int KR_ENCAPS(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int KR_DECAPS(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);

#ifdef KR_PREPARED
extern const struct kr_peer_prepared KR_PREPARED;
#endif

__attribute__((visibility("default"))) const struct kr_peer kr_peer = {
    .pk_bytes = KR_PK_BYTES,
    .sk_bytes = KR_SK_BYTES,
    .ct_bytes = KR_CT_BYTES,
    .ss_bytes = KR_SS_BYTES,
    .lend_coins = kr_peer_lend_coins,
    .coins_drawn = kr_peer_coins_drawn,
    .keygen = KR_KEYGEN,
    .encaps = KR_ENCAPS,
    .decaps = KR_DECAPS,
#ifdef KR_PREPARED
    .prepared = &KR_PREPARED,
#endif
};
