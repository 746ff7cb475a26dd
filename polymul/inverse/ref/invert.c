/* One division step at a time. v and r are to f and g what 0 and 1 were at the start. */
#include <string.h>

#include "polymul/inverse/field.h"

struct state {
    int16_t f[KR_N + 1], g[KR_N + 1], v[KR_N + 1], r[KR_N + 1];
};

/* In and out: below q in size. */
static void cancel(int16_t *f, int16_t *g, int32_t f0, int32_t g0, int16_t exchange)
{
    for (size_t i = 0; i <= KR_N; i++) {
        const int16_t next = reduce(f0 * g[i] - g0 * f[i]);
        f[i] = (int16_t)(f[i] ^ (exchange & (f[i] ^ g[i])));
        g[i] = next;
    }
}

void KR_RING_NAME(invert)(int16_t *out, const int16_t *a)
{
    struct state s = {.r = {1}};
    int32_t delta = 1;

    start_steps(s.f, s.g, a);
    for (size_t step = 0; step < 2 * KR_N - 1; step++) {
        const int16_t f0 = s.f[0], g0 = s.g[0], exchange = exchanges(&delta, g0);
        memmove(s.v + 1, s.v, KR_N * sizeof *s.v);
        s.v[0] = 0;
        cancel(s.f, s.g, f0, g0, exchange);
        cancel(s.v, s.r, f0, g0, exchange);
        memmove(s.g, s.g + 1, KR_N * sizeof *s.g);
        s.g[KR_N] = 0;
    }
    const int16_t scale = reciprocal(s.f[0]);
    for (size_t i = 0; i < KR_PADDED; i++)
        out[i] = i < KR_N ? reduce(scale * s.v[KR_N - 1 - i]) : 0;
}

const size_t KR_RING_NAME(invert_stack) = sizeof(struct state);
