/* The transform's kernels, for the harness, on one negacyclic product modulo the main prime.
 *
 * Back ends differ in their transformed form, so every kernel's result is the whole product, for
 * which it runs the remaining steps on the kernel's output. */
#include <string.h>

#include "common/kernel.h"
#include "polymul/ntt/transform.h"

#define TABLES (&ntt_single_negacyclic)

struct work {
    int16_t a[NTT_LENGTH], b[NTT_LENGTH], product[NTT_LENGTH];
    int32_t lhs[NTT_LENGTH], rhs[NTT_RHS_WORDS], acc[NTT_LENGTH];
};

static void forward(void *work)
{
    struct work *w = work;
    ntt_forward(w->lhs, w->a, TABLES);
}

static void forward_rhs(void *work)
{
    struct work *w = work;
    ntt_forward_rhs(w->rhs, w->b, TABLES);
}

static void multiply(void *work)
{
    struct work *w = work;
    ntt_dot(w->acc, w->lhs, w->rhs, 1, TABLES);
}

/* It leaves `acc` within the bounds of its own input, so it can be repeated. */
static void inverse(void *work)
{
    struct work *w = work;
    ntt_inverse(w->product, w->acc, TABLES);
}

static void draw(struct work *w, const uint8_t *random)
{
    memset(w, 0, sizeof *w);
    memcpy(w->a, random, sizeof(int16_t[KR_N]));
    for (size_t i = 0; KR_WRAP == 1 && i < KR_N; i++)
        w->a[i] = ntt_centre(w->a[i]);
    for (size_t i = 0; i < KR_N; i++)
        w->b[i] = (int16_t)((random[sizeof w->a + i] * (2 * KR_MAX_SMALL + 1) >> 8) - KR_MAX_SMALL);
}

static void before_forward(void *work, const uint8_t *random)
{
    draw(work, random);
    forward_rhs(work);
}

static void before_forward_rhs(void *work, const uint8_t *random)
{
    draw(work, random);
    forward(work);
}

static void before_multiply(void *work, const uint8_t *random)
{
    before_forward(work, random);
    forward(work);
}

static void before_inverse(void *work, const uint8_t *random)
{
    before_multiply(work, random);
    multiply(work);
}

static size_t after_inverse(uint8_t *out, const void *work)
{
    const struct work *w = work;
    memcpy(out, w->product, sizeof w->product);
    return sizeof w->product;
}

static size_t after_multiply(uint8_t *out, const void *work)
{
    KR_ALIGNED struct work copy = *(const struct work *)work;
    inverse(&copy);
    return after_inverse(out, &copy);
}

static size_t after_forward(uint8_t *out, const void *work)
{
    KR_ALIGNED struct work copy = *(const struct work *)work;
    multiply(&copy);
    return after_multiply(out, &copy);
}

#define ROW(title, step) {title, NULL, sizeof(struct work), before_##step, step, after_##step}

const struct kr_kernel KR_RING_NAME(ntt_kernels)[] = {
    ROW("ntt", forward),
    {"ntt-of-small", NULL, sizeof(struct work), before_forward_rhs, forward_rhs, after_forward},
    ROW("base-multiply", multiply),
    ROW("inverse-ntt", inverse),
    {0},
};
