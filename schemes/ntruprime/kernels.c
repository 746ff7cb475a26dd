/* NTRU Prime's kernels, for the harness to check against `ref` and to time. */
#include "common/kernel.h"
#include "polymul/inverse/inverse.h"
#include "schemes/ntruprime/ref/arithmetic.h"

#include <string.h>

/* Every kernel gets all kinds of input, and writes one of the outputs. */
struct work {
    struct prime_small a, b, small_out;
    struct prime_poly poly, poly_out;
    uint8_t string[PRIME_SAMPLE_BYTES];
};

_Static_assert(4 * PRIME_SAMPLE_BYTES <= KR_KERNEL_RANDOM_BYTES, "too few random bytes");

static void setup(void *work, const uint8_t *random)
{
    struct work *w = work;
    memset(w, 0, sizeof *w);
    memcpy(w->string, random, sizeof w->string);
    prime_sample_small(&w->a, random + PRIME_SAMPLE_BYTES);
    prime_sample_small(&w->b, random + 2 * PRIME_SAMPLE_BYTES);
    random += 3 * PRIME_SAMPLE_BYTES;
    for (size_t i = 0; i < KR_N; i++) {
        const int word = random[2 * i] | random[2 * i + 1] << 8;
        w->poly.c[i] = (int16_t)((word * (2 * KR_Q - 1) >> 16) - (KR_Q - 1));
    }
}

/* Defines run_NAME as one call on the inputs in `w`. */
#define RUN(name, ...)                                                                             \
    static void run_##name(void *work)                                                             \
    {                                                                                              \
        struct work *w = work;                                                                     \
        prime_##name(__VA_ARGS__);                                                                 \
    }

#define prime_invert_mod_q KR_RING_NAME(invert)

RUN(sample_small, &w->small_out, w->string)
RUN(sample_short, &w->small_out, w->string)
RUN(pack_small, w->string, &w->a)
RUN(unpack_small, &w->small_out, w->string)
RUN(pack_full, w->string, &w->poly)
RUN(unpack_full, &w->poly_out, w->string)
RUN(pack_rounded, w->string, &w->poly)
RUN(unpack_rounded, &w->poly_out, w->string)
RUN(reduce_mod_3, &w->small_out, &w->poly)
RUN(multiply_mod_3, &w->small_out, &w->a, &w->b)
RUN(invert_mod_3, &w->small_out, &w->a)
RUN(invert_mod_q, w->poly_out.c, w->poly.c)

static size_t small_result(uint8_t *out, const void *work)
{
    const struct work *w = work;
    memcpy(out, w->small_out.c, sizeof w->small_out.c);
    return sizeof w->small_out.c;
}

static size_t poly_result(uint8_t *out, const void *work)
{
    const struct work *w = work;
    int16_t centred[KR_PADDED];
    for (size_t i = 0; i < KR_PADDED; i++)
        centred[i] = (int16_t)centre_mod_q(w->poly_out.c[i]);
    memcpy(out, centred, sizeof centred);
    return sizeof centred;
}

static size_t string_result(uint8_t *out, const void *work)
{
    const struct work *w = work;
    memcpy(out, w->string, sizeof w->string);
    return sizeof w->string;
}

#define KERNEL(title, name, output)                                                                \
    {title, NULL, sizeof(struct work), setup, run_##name, output##_result}

const struct kr_kernel KR_SET_NAME(kernels)[] = {
    KERNEL("sample-small", sample_small, small),
    KERNEL("sample-short", sample_short, small),
    KERNEL("pack-small", pack_small, string),
    KERNEL("unpack-small", unpack_small, small),
    KERNEL("pack-full", pack_full, string),
    KERNEL("unpack-full", unpack_full, poly),
    KERNEL("pack-rounded", pack_rounded, string),
    KERNEL("unpack-rounded", unpack_rounded, poly),
    KERNEL("reduce-mod-3", reduce_mod_3, small),
    KERNEL("multiply-mod-3", multiply_mod_3, small),
    KERNEL("invert-mod-3", invert_mod_3, small),
    KERNEL("invert-mod-q", invert_mod_q, poly),
    {0},
};
