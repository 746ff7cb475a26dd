/* Kyber's samplers and encodings, each on one polynomial, for the harness. */
#include <string.h>

#include "common/kernel.h"
#include "schemes/kyber/params.h"

#define STREAM_CHUNKS 3

struct work {
    struct {
        int16_t a[KR_N], b[KR_N];
        uint8_t bytes[STREAM_CHUNKS * KYBER_CHUNK_BYTES + KYBER_CHUNK_SLACK];
    } in;
    struct {
        int16_t poly[STREAM_CHUNKS * KYBER_CHUNK_CANDIDATES];
        uint8_t bytes[KYBER_PACKED_BYTES(12)];
        size_t returned;
    } out;
};

/* Coefficients below q in magnitude suit every kernel. */
static void setup(void *work, const uint8_t *random)
{
    struct work *w = work;
    memcpy(&w->in, random, sizeof w->in);
    memset(&w->out, 0, sizeof w->out);
    for (size_t i = 0; i < KR_N; i++) {
        w->in.a[i] = (int16_t)(w->in.a[i] * (KR_Q - 1) >> 15);
        w->in.b[i] = (int16_t)(w->in.b[i] * (KR_Q - 1) >> 15);
    }
}

static void setup_private(void *work, const uint8_t *random)
{
    struct work *w = work;
    setup(work, random);
    kyber_forward(w->in.a, w->in.a);
}

static size_t result(uint8_t *out, const void *work)
{
    const struct work *w = work;
    memcpy(out, &w->out, sizeof w->out);
    return sizeof w->out;
}

static size_t accepted_values(uint8_t *out, const void *work)
{
    const struct work *w = work;
    memcpy(out, w->out.poly, w->out.returned * sizeof(int16_t));
    return w->out.returned * sizeof(int16_t);
}

#define KERNEL(name, statement)                                                                    \
    static void name(void *work)                                                                   \
    {                                                                                              \
        struct work *w = work;                                                                     \
        statement;                                                                                 \
    }

KERNEL(uniform, w->out.returned = kyber_sample_uniform(w->out.poly, w->in.bytes, STREAM_CHUNKS))
KERNEL(noise, kyber_sample_noise(w->out.poly, w->in.bytes, KYBER_ETA1))
KERNEL(encode, kyber_encode(w->out.bytes, w->in.a))
KERNEL(decode, w->out.returned = kyber_decode(w->out.poly, w->in.bytes))
KERNEL(compress_u, kyber_compress(w->out.bytes, w->in.a, w->in.b, KYBER_DU))
KERNEL(compress_v, kyber_compress(w->out.bytes, w->in.a, w->in.b, KYBER_DV))
KERNEL(decompress_u, kyber_decompress(w->out.poly, w->in.bytes, KYBER_DU))
KERNEL(decompress_v, kyber_decompress(w->out.poly, w->in.bytes, KYBER_DV))
KERNEL(add_message, kyber_add_message(w->out.poly, w->in.bytes))
KERNEL(extract_message, kyber_extract_message(w->out.bytes, w->in.a, w->in.b))

#define ROW(title, run) {title, NULL, sizeof(struct work), setup, run, result}

const struct kr_kernel KR_SET_NAME(kernels)[] = {
    {"rejection-sample", NULL, sizeof(struct work), setup, uniform, accepted_values},
    ROW("noise", noise),
    {"encode", NULL, sizeof(struct work), setup_private, encode, result},
    ROW("decode", decode),
    ROW("compress-u", compress_u),
    ROW("compress-v", compress_v),
    ROW("decompress-u", decompress_u),
    ROW("decompress-v", decompress_v),
    ROW("add-message", add_message),
    ROW("extract-message", extract_message),
    {0},
};
