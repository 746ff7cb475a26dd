/* A prepared key that is an object on the peer's heap. The harness prepares into one place again
 * and again, so a key knows its place, and the next one there frees it or takes it over. */
#ifndef KR_HELD_H
#define KR_HELD_H

#include <stddef.h>

struct kr_held {
    const struct kr_held *place;
    void *object;
};

/* The object that was last prepared in this place, or NULL. */
static inline void *kr_held_before(const struct kr_held *key)
{
    return key->place == key ? key->object : NULL;
}

/* Gives the status of preparing. No object means that the key was refused. */
static inline int kr_hold(struct kr_held *key, void *object)
{
    *key = (struct kr_held){key, object};
    return object ? 0 : -1;
}

static inline void *kr_held(const struct kr_held *key)
{
    return key->object;
}

#endif
