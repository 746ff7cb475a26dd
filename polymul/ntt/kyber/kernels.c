/* The kernels of Kyber's NTT, for the harness. Results are residues in the standard's order. */
#include <string.h>

#include "common/kernel.h"
#include "polymul/ntt/kyber/base.h"

struct work {
    int16_t out[KR_N], full[KR_MAX_TERMS * KR_N], noise[KR_N], values[KR_N];
    struct kyber_cache cache[KR_MAX_TERMS];
};

static void setup(void *work, const uint8_t *random)
{
    struct work *w = work;
    memcpy(w, random, sizeof *w);
    for (size_t i = 0; i < KR_COUNT(w->full); i++)
        w->full[i] &= 0xfff;
    for (size_t i = 0; i < KR_N; i++)
        w->noise[i] = (int16_t)((w->noise[i] & 3) - (w->noise[i] >> 2 & 3));
    for (size_t j = 0; j < KR_MAX_TERMS; j++) {
        kyber_forward(w->values, w->full + j * KR_N);
        kyber_base_cache(&w->cache[j], w->values);
    }
    kyber_base_dot(w->values, w->full, w->cache, 1);
}

static size_t write_residues(uint8_t *out, const int16_t *a)
{
    for (size_t i = 0; i < KR_N; i++) {
        const int16_t residue = (int16_t)((a[i] % KR_Q + KR_Q) % KR_Q);
        memcpy(out + i * sizeof residue, &residue, sizeof residue);
    }
    return KR_N * sizeof *a;
}

static size_t plain_result(uint8_t *out, const void *work)
{
    return write_residues(out, ((const struct work *)work)->out);
}

static size_t private_result(uint8_t *out, const void *work)
{
    KR_ALIGNED int16_t values[KR_N];
    kyber_to_standard(values, ((const struct work *)work)->out);
    return write_residues(out, values);
}

/* A cache shows in the products that it gives. */
static size_t cache_result(uint8_t *out, const void *work)
{
    KR_ALIGNED struct work copy = *(const struct work *)work;
    kyber_base_dot(copy.out, copy.full, copy.cache, 1);
    return private_result(out, &copy);
}

#define KERNEL(name, ...)                                                                          \
    static void name(void *work)                                                                   \
    {                                                                                              \
        struct work *w = work;                                                                     \
        __VA_ARGS__;                                                                               \
    }

KERNEL(forward, kyber_forward(w->out, w->full))
KERNEL(forward_noise, kyber_forward_noise(w->out, w->noise))
KERNEL(inverse, kyber_inverse(w->out, w->values))
KERNEL(inverse_unscaled, kyber_inverse_unscaled(w->out, w->values))
KERNEL(inverse_standard, kyber_inverse_standard(w->out, w->full))
KERNEL(cache, kyber_base_cache(w->cache, w->values))
KERNEL(multiply, kyber_base_dot(w->out, w->full, w->cache, 1))
KERNEL(dot_2, kyber_base_dot(w->out, w->full, w->cache, 2))
KERNEL(dot_3, kyber_base_dot(w->out, w->full, w->cache, 3))
KERNEL(dot_4, kyber_base_dot(w->out, w->full, w->cache, 4))
KERNEL(reduce, kyber_to_standard(w->out, w->values))

#define ROW(title, run, result) {title, NULL, sizeof(struct work), setup, run, result}

const struct kr_kernel KR_RING_NAME(ntt_kernels)[] = {
    ROW("ntt", forward, private_result),
    ROW("ntt-of-noise", forward_noise, private_result),
    ROW("inverse-ntt", inverse, plain_result),
    ROW("inverse-ntt-unscaled", inverse_unscaled, plain_result),
    ROW("inverse-ntt-of-key", inverse_standard, plain_result),
    ROW("base-cache", cache, cache_result),
    ROW("base-multiply", multiply, private_result),
    ROW("base-dot-2", dot_2, private_result),
    ROW("base-dot-3", dot_3, private_result),
    ROW("base-dot-4", dot_4, private_result),
    ROW("reduce", reduce, plain_result),
    {0},
};
