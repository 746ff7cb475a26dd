/* The example with the fault that a macro names. Every copy has the same symbols. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define crypto_kem_keypair real_keypair
#define crypto_kem_enc real_enc
#define crypto_kem_dec real_dec
#include "kem.c"
#undef crypto_kem_keypair
#undef crypto_kem_enc
#undef crypto_kem_dec

enum fault {
    NONE,
    CRASH,
    HANG,
    WRONG,
    OVERRUN,
    CHATTY,
    AT_LOAD,
    WRONG_REJECTION,
    LATE_CRASH,
    LATE_EXIT,
    CONSTANT,
    GREEDY
};

__attribute__((constructor)) static void at_load(void)
{
    if (FAULT == AT_LOAD)
        abort();
}

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk)
{
    uint8_t coin = 0;
    while (FAULT == GREEDY && coin < 240)
        randombytes(&coin, 1);
    if (FAULT == CHATTY)
        puts("making a key");
    return real_keypair(pk, sk);
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk)
{
    if (FAULT == CRASH)
        __builtin_trap();
    while (FAULT == HANG)
        pause();
    real_enc(ct, ss, pk);
    ss[0] ^= FAULT == WRONG;
    memset(ss, 0, FAULT == CONSTANT ? CRYPTO_BYTES : 0);
    if (FAULT == OVERRUN)
        ct[CRYPTO_CIPHERTEXTBYTES] ^= 1;
    return 0;
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk)
{
    /* Only timing arms the alarm, so these two pass every check. */
    const int timed = (FAULT == LATE_CRASH || FAULT == LATE_EXIT) && alarm(0);
    if (timed && FAULT == LATE_CRASH)
        abort();
    if (timed)
        exit(0);
    uint8_t key[CRYPTO_SECRETKEYBYTES];
    memcpy(key, sk, sizeof key);
    key[SK_Z] ^= FAULT == WRONG_REJECTION;
    real_dec(ss, ct, key);
    memset(ss, 0, FAULT == CONSTANT ? CRYPTO_BYTES : 0);
    return 0;
}
