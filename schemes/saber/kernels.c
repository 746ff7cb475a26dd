/* Saber's kernels, each on one polynomial, for the harness. */
#include <string.h>

#include "common/kernel.h"
#include "schemes/saber/poly.h"

/* Every kernel accepts any input bits, so they share one setup. */
struct work {
    struct {
        int16_t poly[KR_N];
        uint8_t bytes[SABER_Q_BYTES];
    } in, out;
};

static void setup(void *work, const uint8_t *random)
{
    struct work *w = work;
    memcpy(&w->in, random, sizeof w->in);
    memset(&w->out, 0, sizeof w->out);
}

/* Writes the output polynomial modulo 2^bits, and the output bytes. */
static size_t masked_result(uint8_t *out, const struct work *work, unsigned bits)
{
    struct work copy = *work;
    for (size_t i = 0; i < KR_N; i++)
        copy.out.poly[i] = (int16_t)(copy.out.poly[i] & ((1 << bits) - 1));
    memcpy(out, &copy.out, sizeof copy.out);
    return sizeof copy.out;
}

/* Defines run_NAME and result_NAME, for a kernel whose polynomial output has `bits` valid bits. */
#define KERNEL(name, bits, ...)                                                                    \
    static void run_##name(void *work)                                                             \
    {                                                                                              \
        struct work *w = work;                                                                     \
        saber_##name(__VA_ARGS__);                                                                 \
    }                                                                                              \
    static size_t result_##name(uint8_t *out, const void *work)                                    \
    {                                                                                              \
        return masked_result(out, work, bits);                                                     \
    }

KERNEL(sample, 16, w->out.poly, w->in.bytes)
KERNEL(pack_secret, 0, w->out.bytes, w->in.poly)
KERNEL(unpack_secret, 16, w->out.poly, w->in.bytes)
KERNEL(unpack_q, KR_LOG_Q, w->out.poly, w->in.bytes)
KERNEL(unpack_p, SABER_LOG_P, w->out.poly, w->in.bytes)
KERNEL(round_pack, 0, w->out.bytes, w->in.poly)
KERNEL(hide_message, 0, w->out.bytes, w->in.poly, w->in.bytes)
KERNEL(recover_message, 0, w->out.bytes, w->in.poly, w->in.bytes)

#define ROW(title, name) {title, NULL, sizeof(struct work), setup, run_##name, result_##name}

const struct kr_kernel KR_SET_NAME(kernels)[] = {
    ROW("noise", sample),
    ROW("pack-secret", pack_secret),
    ROW("unpack-secret", unpack_secret),
    ROW("unpack-q", unpack_q),
    ROW("unpack-p", unpack_p),
    ROW("round-pack", round_pack),
    ROW("hide-message", hide_message),
    ROW("recover-message", recover_message),
    {0},
};
