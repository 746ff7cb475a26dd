/* The schoolbook product in portable C: every coefficient times every other. */
#include <string.h>

#include "polymul/ring.h"

#if KR_LOG_Q
/* Wraps modulo 2^16, a multiple of q. */
typedef uint16_t sum_t;

static int16_t reduce(sum_t x)
{
    return (int16_t)x;
}
#else
#include "polymul/barrett.h"

/* Exact: at most max_terms * n * q^2 < 2^34 in size. */
typedef int64_t sum_t;

static int16_t reduce(sum_t x)
{
    return kr_barrett_wide(x);
}
#endif

#define OPERAND_BYTES (KR_PADDED * sizeof(int16_t))
#define ACC_BYTES (sizeof(sum_t) * 2 * KR_PADDED)

static void prepare(void *prepared, const int16_t *a)
{
    memcpy(prepared, a, OPERAND_BYTES);
}

/* The sum of the products, not yet reduced modulo x^n - wrap. */
static void dot(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    sum_t *restrict c = acc;
    const int16_t *a = lhs;
    const int16_t *b = rhs;

    memset(c, 0, ACC_BYTES);
    for (unsigned term = 0; term < terms; term++, a += KR_PADDED, b += KR_PADDED)
        for (size_t i = 0; i < KR_N; i++)
            for (size_t j = 0; j < KR_N; j++)
                c[i + j] = (sum_t)(c[i + j] + a[i] * b[j]);
}

static void finish(int16_t *out, void *acc)
{
    const sum_t *c = acc;

    for (size_t i = 0; i < KR_N; i++)
        out[i] = reduce((sum_t)(c[i] + KR_WRAP * c[KR_N + i]));
    for (size_t i = KR_N; i < KR_PADDED; i++)
        out[i] = 0;
}

static const struct kr_product product = {
    OPERAND_BYTES, OPERAND_BYTES, ACC_BYTES, prepare, prepare, dot, finish,
};

const struct kr_multiplier KR_RING_NAME(schoolbook) = {
    .name = "schoolbook",
    .method = "schoolbook",
    .ring = &kr_this_ring,
    .small = &product,
    .full = &product,
};
