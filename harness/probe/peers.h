/* Other people's implementations, each behind peers/peer.h. */
#ifndef KR_PEERS_H
#define KR_PEERS_H

#ifdef __cplusplus
extern "C" {
#endif

/* Takes the leading `--peer ID FILE` triples, and gives the number of arguments in them. A file is
 * loaded only when its id is asked for, so that a fault in it fails no other row. */
int kr_peers_admit(int count, char **arguments);

/* For a static program, in place of that: its only peer. */
struct kr_peer;
void kr_peers_admit_linked(const char *id, const struct kr_peer *peer);

/* The `describe` command: a peer's sizes, and the coins that it draws. */
int kr_peers_describe(const char *id);

#ifdef __cplusplus
}
#endif

#endif
