/* Starts liboqs on the harness's coins. */
#include "peer.h"

void OQS_init(void);
void OQS_randombytes_custom_algorithm(void (*generator)(uint8_t *out, size_t bytes));

__attribute__((constructor)) static void start(void)
{
    OQS_init();
    OQS_randombytes_custom_algorithm(kr_peer_draw_coins);
}
