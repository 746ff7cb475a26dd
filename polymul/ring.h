/* The ring that this source is being compiled for.
 *
 * Meson defines KR_N, KR_Q, KR_LOG_Q (0 unless q is a power of two), KR_WRAP, KR_TAIL,
 * KR_MAX_TERMS, KR_MAX_SMALL, KR_MAX_WEIGHT and KR_NEEDS_FULL from the manifest. */
#ifndef KR_RING_H
#define KR_RING_H

#include "polymul/polymul.h"

#define KR_PADDED KR_ROUND_UP(KR_N, 32)

/* Names a multiplier's generated headers. Meson gives each recipe of a user's its own. */
#ifndef KR_PLAN
#define KR_PLAN KR_RING
#endif

#define kr_this_ring KR_SYMBOL(KR_RING, any, ring)
extern const struct kr_ring kr_this_ring;

#endif
