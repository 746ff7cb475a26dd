/* A peer's random generator, which hands out the harness's coins. Unfit for keys that matter. */
#include <string.h>

#include "peer.h"

static const uint8_t *lent;
static size_t lent_bytes, drawn;
static uint64_t state;

void kr_peer_lend_coins(const uint8_t *coins, size_t bytes)
{
    lent = coins;
    lent_bytes = bytes;
    drawn = 0;
}

size_t kr_peer_coins_drawn(void)
{
    return drawn;
}

/* A scheme that samples by rejection may want more than any fixed count. It gets the high bytes of
 * a linear congruential generator with Knuth's MMIX constants. */
static uint8_t next_coin(void)
{
    if (drawn < lent_bytes)
        return lent[drawn++];
    if (drawn++ == lent_bytes) {
        state = 0;
        memcpy(&state, lent, lent_bytes < sizeof state ? lent_bytes : sizeof state);
    }
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint8_t)(state >> 56);
}

void kr_peer_draw_coins(uint8_t *out, size_t bytes)
{
    if (drawn + bytes <= lent_bytes) {
        memcpy(out, lent + drawn, bytes);
        drawn += bytes;
        return;
    }
    for (size_t i = 0; i < bytes; i++)
        out[i] = next_coin();
}

#define GENERATOR(name)                                                                            \
    int name(uint8_t *out, size_t bytes)                                                           \
    {                                                                                              \
        kr_peer_draw_coins(out, bytes);                                                            \
        return 0;                                                                                  \
    }

/* The names by which NIST's code, PQClean and the pqcrypto crates draw coins. */
GENERATOR(randombytes)
GENERATOR(PQCLEAN_randombytes)
GENERATOR(PQCRYPTO_RUST_randombytes)
