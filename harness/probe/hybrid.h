/* A KEM of ours and X25519, as one KEM whose every call does both. */
#ifndef KR_HYBRID_H
#define KR_HYBRID_H

#include <kemrank.h>

/* If the peer's id is "x25519-" and then an id of ours, the peer is X25519, and this gives their
 * hybrid under that id. If not, it gives the peer. */
const kemrank_kem *kr_hybrid_or_peer(const kemrank_kem *peer);

#endif
