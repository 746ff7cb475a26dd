/* Tells harness/probe/lone_peer.c which peer it holds, and on which core. In place of the library's
 * table stands one row without code: the peer's set, whose sizes and coins it must take over, and
 * the SHAKE that expands them. Without KR_SIZES, the program has the real table. */
#include "harness/workloads/backend.h"
#include "schemes/kem.h"

const char kr_seat_id[] = KR_ID;
const unsigned long kr_seat_hwcap = KR_HWCAP;

#ifdef KR_SIZES
static const struct kr_scheme sizes = {KR_SIZES};
const struct kemrank_kem kr_implementations[] = {{.id = KR_SIBLING, .scheme = &sizes},
                                                 {.id = NULL}};
const struct kemrank_kem kr_ring_products[] = {{.id = NULL}};
#endif

extern kr_hash_runner KR_SHAKE;

kr_hash_runner *kr_shake_of(const kemrank_kem *kem)
{
    (void)kem;
    return KR_SHAKE;
}

const struct kr_ntt_domain *kr_ntt_domain_of(const kemrank_kem *kem)
{
    (void)kem;
    return NULL;
}
