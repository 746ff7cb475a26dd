/* The set that this source is being compiled for.
 *
 * Meson defines KYBER_K, KYBER_ETA1, KYBER_DU and KYBER_DV, and the switches KYBER_NINETIES and
 * KYBER_FIPS203, from a row of the table in meson.build. */
#ifndef KR_KYBER_PARAMS_H
#define KR_KYBER_PARAMS_H

#include "common/hash.h"
#include "schemes/kyber/poly.h"

#define KYBER_ETA2 2

#define KYBER_SEED_BYTES 32 /* also of a message, a key and H's digest */
#define KYBER_VECTOR_BYTES (KYBER_K * KYBER_PACKED_BYTES(12))
#define KYBER_PK_BYTES (KYBER_VECTOR_BYTES + KYBER_SEED_BYTES)
#define KYBER_CT_BYTES (KYBER_K * KYBER_PACKED_BYTES(KYBER_DU) + KYBER_PACKED_BYTES(KYBER_DV))

/* The parts of a secret key, which starts with s_hat. */
#define KYBER_SK_PK KYBER_VECTOR_BYTES
#define KYBER_SK_PK_HASH (KYBER_SK_PK + KYBER_PK_BYTES)
#define KYBER_SK_Z (KYBER_SK_PK_HASH + KYBER_SEED_BYTES)
#define KYBER_SK_BYTES (KYBER_SK_Z + KYBER_SEED_BYTES)

#if KYBER_NINETIES
#define KYBER_H KR_SHA256
#define KYBER_G KR_SHA512
#define KYBER_KDF KR_SHA256
#define KYBER_PRF KR_AES256_CTR
#define KYBER_XOF KR_AES256_CTR
#define KYBER_XOF_BLOCK KR_AES_BLOCK
#else
#define KYBER_H KR_SHA3_256
#define KYBER_G KR_SHA3_512
#define KYBER_KDF KR_SHAKE256 /* J in FIPS 203 */
#define KYBER_PRF KR_SHAKE256
#define KYBER_XOF KR_SHAKE128
#define KYBER_XOF_BLOCK KR_SHAKE128_RATE
#endif

#endif
