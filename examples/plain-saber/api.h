/* LightSaber behind the NIST interface. */
#ifndef API_H
#define API_H

#define CRYPTO_PUBLICKEYBYTES 672
#define CRYPTO_SECRETKEYBYTES 1568
#define CRYPTO_CIPHERTEXTBYTES 736
#define CRYPTO_BYTES 32

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk);
int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);

#endif
