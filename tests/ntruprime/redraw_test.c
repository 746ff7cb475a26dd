/* kemrank_keygen draws again for as long as a scheme finds its coins unusable. The real scheme does
 * so too seldom, so a mock stands in. */
#include <string.h>

#include "schemes/kem.h"
#include "tests/support/check.h"

enum { REFUSALS = 3 };

static unsigned calls;
static uint8_t previous[KR_MAX_COIN_BYTES];

static int choosy_keygen(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, const uint8_t *coins,
                         void *open)
{
    (void)kem, (void)open;
    for (size_t i = 0; i < sizeof previous; i += 32)
        EXPECT(memcmp(coins + i, previous + i, 32) != 0, "the coins at %zu are not fresh", i);
    memcpy(previous, coins, sizeof previous);
    *pk = *sk = (uint8_t)++calls;
    return calls <= REFUSALS ? KEMRANK_UNUSABLE_COINS : KEMRANK_OK;
}

int main(void)
{
    const struct kr_scheme scheme = {.keygen_coin_bytes = sizeof previous, .keygen = choosy_keygen};
    const kemrank_kem kem = {.scheme = &scheme};
    uint8_t pk, sk;

    EXPECT(kemrank_keygen(&kem, &pk, &sk) == KEMRANK_OK, "keygen gave up");
    EXPECT(calls == REFUSALS + 1 && pk == calls && sk == calls, "it drew %u times", calls);
    return 0;
}
