/* The forward transform of transform.h for Saber's ring, in NEON. generate/forward_256.py writes
 * it. */
#include "polymul/ntt/transform.h"

#include "polymul/ntt/forward_256.h"

_Static_assert(KR_N == 256 && KR_LOG_Q == 13 && KR_WRAP == -1, "the ring needs another transform");

/* The ring has one table, whose constants are built in. */
void ntt_forward(int32_t out[NTT_LENGTH], const int16_t in[NTT_LENGTH],
                 const struct ntt_tables *tables)
{
    (void)tables;
    forward_256(out, in);
}
