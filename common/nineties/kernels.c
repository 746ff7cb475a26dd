/* The 90s sets' primitives, for the harness. Each name ends in the bytes hashed or produced. */
#include "common/kernel.h"
#include "common/nineties/nineties.h"

#define LONG_BYTES 1024
#define KEY_BYTES 32

struct work {
    uint8_t in[LONG_BYTES], out[LONG_BYTES];
};

static void setup(void *work, const uint8_t *random)
{
    struct work *w = work;
    memcpy(w->in, random, sizeof w->in);
    memset(w->out, 0, sizeof w->out);
}

static size_t result(uint8_t *out, const void *work)
{
    const struct work *w = work;
    memcpy(out, w->out, sizeof w->out);
    return sizeof w->out;
}

static void run(struct work *w, enum kr_hash_function function, uint16_t in_bytes,
                uint16_t out_bytes)
{
    const struct kr_hash_job job = {function, .head = w->in, .head_bytes = in_bytes, .out = w->out,
                                    .out_bytes = out_bytes};
    KR_COMMON_NAME(nineties)(&job, 1);
}

/* With its key schedule. */
static void run_aes(void *work)
{
    run(work, KR_AES256_CTR, KEY_BYTES, LONG_BYTES);
}

static void run_sha256(void *work)
{
    run(work, KR_SHA256, LONG_BYTES, 32);
}

static void run_sha512(void *work)
{
    run(work, KR_SHA512, 64, 64);
}

const struct kr_kernel KR_COMMON_NAME(nineties_kernels)[] = {
    {"aes256-ctr-1024", NULL, sizeof(struct work), setup, run_aes, result},
    {"sha256-1024", NULL, sizeof(struct work), setup, run_sha256, result},
    {"sha512-64", NULL, sizeof(struct work), setup, run_sha512, result},
    {.name = NULL},
};
