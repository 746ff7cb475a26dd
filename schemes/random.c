/* The operations of include/kemrank.h that draw coins from the operating system. */
#include <sys/types.h>

#include <sys/random.h>

#include "common/ct.h"
#include "schemes/kem.h"

static bool draw(uint8_t coins[KR_MAX_COIN_BYTES], size_t bytes)
{
    const size_t most = 256; /* the limit of one getentropy call */
    if (bytes == 0 || bytes > KR_MAX_COIN_BYTES)
        return false;
    for (size_t done = 0; done < bytes; done += most)
        if (getentropy(coins + done, bytes - done < most ? bytes - done : most) != 0)
            return false;
    return true;
}

int kemrank_keygen(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk)
{
    uint8_t coins[KR_MAX_COIN_BYTES];
    const size_t bytes = kem->scheme->keygen_coin_bytes;
    int status = KEMRANK_UNUSABLE_COINS;
    while (status == KEMRANK_UNUSABLE_COINS) /* This is public, as such coins are thrown away. */
        status =
            draw(coins, bytes) ? kemrank_keygen_derand(kem, pk, sk, coins) : KEMRANK_NO_RANDOMNESS;
    kr_wipe(coins, bytes < sizeof coins ? bytes : 0);
    return status;
}

int kemrank_encaps(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
    uint8_t coins[KR_MAX_COIN_BYTES];
    const size_t bytes = kem->scheme->encaps_coin_bytes;
    const int status =
        draw(coins, bytes) ? kemrank_encaps_derand(kem, ct, ss, pk, coins) : KEMRANK_NO_RANDOMNESS;
    kr_wipe(coins, bytes < sizeof coins ? bytes : 0);
    return status;
}

int kemrank_encaps_prepared(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const void *prepared)
{
    uint8_t coins[KR_MAX_COIN_BYTES];
    const size_t bytes = kem->scheme->encaps_coin_bytes;
    const int status = draw(coins, bytes)
                           ? kemrank_encaps_prepared_derand(kem, ct, ss, prepared, coins)
                           : KEMRANK_NO_RANDOMNESS;
    kr_wipe(coins, bytes < sizeof coins ? bytes : 0);
    return status;
}
