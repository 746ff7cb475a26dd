/* A KEM without any security, cheap to model, with the habit that a macro names. */
#include <api.h>
#include <randombytes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

enum habit { NONE, WRONG, SHA3, CHOOSY, PROBING, TALKATIVE };

static __thread int choice = -1;

__attribute__((constructor)) static void choose(void)
{
    if (choice == -1)
        choice = (getauxval(AT_HWCAP) & HWCAP_SHA3) != 0;
}

/* Far slower than the other path, so that the figure shows which ran. */
static void use_sha3(void)
{
    for (int i = 0; i < 5000; i++)
        __asm__ volatile(".inst 0xce000000" ::: "v0"); /* eor3 v0, v0, v0, v0 */
}

static int mix(unsigned char *ss, const unsigned char *ct, const unsigned char *key)
{
    unsigned char *volatile copy = malloc(CRYPTO_BYTES);
    if (!copy || choice == -1)
        abort();
    if (HABIT == SHA3 || (HABIT == CHOOSY && choice))
        use_sha3();
    if (HABIT == TALKATIVE)
        getppid();
    for (int i = 0; i < CRYPTO_BYTES; i++)
        copy[i] = ct[i] ^ key[i];
    memcpy(ss, copy, CRYPTO_BYTES);
    free(copy);
    return 0;
}

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk)
{
    randombytes(pk, CRYPTO_BYTES);
    memcpy(sk, pk, CRYPTO_BYTES);
    return 0;
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk)
{
    randombytes(ct, CRYPTO_BYTES);
    return mix(ss, ct, pk);
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk)
{
    mix(ss, ct, sk);
    ss[0] ^= HABIT == WRONG || (HABIT == PROBING && !choice);
    return 0;
}
