/* X25519 as a KEM with the NIST interface, on the s2n-bignum routines that AWS-LC carries. The
 * ciphertext is a fresh public key, and the secret is the raw shared point. KR_MULTIPLY and
 * KR_MULTIPLY_BASE name the routines for the core, which clamp the scalar themselves. */
#include <stdint.h>
#include <string.h>

#include <s2n-bignum.h>

#include "peer.h"

#define BYTES 32
#define INVALID_KEY 1

/* A point of small order gives zero, which TLS and SSH refuse. That outcome is public. */
static int agree(uint8_t *ss, const uint8_t *scalar, const uint8_t *point)
{
    KR_MULTIPLY(ss, scalar, point);
    unsigned bits = 0;
    for (size_t i = 0; i < BYTES; i++)
        bits |= ss[i];
    return bits ? 0 : INVALID_KEY;
}

int x25519_crypto_kem_keypair(uint8_t *pk, uint8_t *sk)
{
    kr_peer_draw_coins(sk, BYTES);
    KR_MULTIPLY_BASE(pk, sk);
    return 0;
}

int x25519_crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
    uint8_t scalar[BYTES];
    x25519_crypto_kem_keypair(ct, scalar);
    const int status = agree(ss, scalar, pk);
    if (status)
        memset(ct, 0, BYTES);
    return status;
}

int x25519_crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    return agree(ss, sk, ct);
}
