/* Only wolfCrypt's ML-KEM, Kyber and SHA-3, with the assembly of its --enable-intelasm. */
#ifndef KR_WOLFSSL_SETTINGS_H
#define KR_WOLFSSL_SETTINGS_H

#define WOLFCRYPT_ONLY
#define WOLFSSL_HAVE_MLKEM
#define WOLFSSL_MLKEM_KYBER
#define WOLFSSL_SHA3
#define WOLFSSL_SHAKE128
#define WOLFSSL_SHAKE256
#define WOLFSSL_X86_64_BUILD
#define USE_INTEL_SPEEDUP

#define WOLFSSL_NO_MALLOC /* It then works on the stack, which is faster. */
#define SINGLE_THREADED
#define WC_NO_RNG
#define NO_RSA
#define NO_DH
#define NO_DSA

#endif
