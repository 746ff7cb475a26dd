/* What a peer exports, to be checked and timed by the harness or the model. */
#ifndef KR_PEER_H
#define KR_PEER_H

#include <stddef.h>
#include <stdint.h>

#define KR_PEER_SYMBOL "kr_peer"

/* A peer's own form of a key that is used many times. `key` is aligned to 64 bytes. */
struct kr_peer_prepared {
    size_t pk_bytes, sk_bytes;
    int (*prepare_pk)(void *key, const unsigned char *pk);
    int (*prepare_sk)(void *key, const unsigned char *sk);
    int (*encaps)(unsigned char *ct, unsigned char *ss, const void *key);
    int (*decaps)(unsigned char *ss, const unsigned char *ct, const void *key);
};

struct kr_peer {
    size_t pk_bytes, sk_bytes, ct_bytes, ss_bytes;
    /* The next draws take these bytes in order. Beyond them, a generator that they seed goes on. */
    void (*lend_coins)(const uint8_t *coins, size_t bytes);
    size_t (*coins_drawn)(void); /* since they were lent */
    int (*keygen)(unsigned char *pk, unsigned char *sk);
    int (*encaps)(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
    int (*decaps)(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);
    const struct kr_peer_prepared *prepared; /* may be NULL */
};

/* Inside the peer: coins.c. */
void kr_peer_lend_coins(const uint8_t *coins, size_t bytes);
size_t kr_peer_coins_drawn(void);
void kr_peer_draw_coins(uint8_t *out, size_t bytes);

#endif
