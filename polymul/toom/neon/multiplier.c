/* The toom multiplier on NEON. Prepared operands and accumulators are transposed batches. */
#include "polymul/toom/neon/chain.h"

#include <string.h>

#define BATCHES KR_CEIL_DIV(TOOM_PRODUCTS, KR_LANES16)
#define OPERAND_BYTES (sizeof(vector) * BATCHES * TOOM_PART)
#define GROWTH (TOOM_STRIDED ? 1 : 2) /* of a product over its operands */

/* The first coefficient of the parts that are not wholly within the padded polynomial. */
#define TAIL_START (KR_PADDED / TOOM_PART * TOOM_PART)

static void prepare_full(void *out, const int16_t *a)
{
#if TOOM_LENGTH > KR_PADDED
    vector tail[(TOOM_LENGTH - TAIL_START) / KR_LANES16];
    KR_UNROLL
    for (size_t i = 0; i < KR_COUNT(tail); i++) {
        size_t at = TAIL_START + i * KR_LANES16;
        tail[i] = at < KR_PADDED ? kr_load_u16(a + at) : kr_splat_u16(0);
    }
    spread_full(out, (const vector *)a, tail);
#else
    spread_full(out, (const vector *)a);
#endif
}

static void dot(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    vector *c = acc;
    const vector *a = lhs, *b = rhs;
    TOOM_ROLLED
    for (size_t at = 0; at < hidden((size_t)BATCHES * TOOM_PART); at += TOOM_PART)
        dot_batch(c + GROWTH * at, a + at, b + at, terms);
}

static void finish_full(int16_t *out, void *acc)
{
#if KR_WRAP < 0
    gather_full((vector *)out, acc);
#else
    KR_ALIGNED int16_t product[2 * TOOM_LENGTH];
    gather_full((vector *)product, acc);
    _Pragma("GCC unroll 4") for (size_t i = 0; i < KR_PADDED; i += KR_LANES16)
        kr_store_u16(out + i, kr_load_u16(product + i) + kr_load_u16(product + KR_N + i));
    memset(out + KR_N, 0, (KR_PADDED - KR_N) * sizeof *out);
#endif
}

#define PRODUCT(prepare_rhs, finish)                                                               \
    {OPERAND_BYTES, OPERAND_BYTES, GROWTH * OPERAND_BYTES, prepare_full, prepare_rhs, dot, finish}

static const struct kr_product full = PRODUCT(prepare_full, finish_full);

#if KR_LOG_Q

#define SMALL full /* wrapping arithmetic gains nothing from a small operand */

#else

static void prepare_small(void *out, const int16_t *b)
{
    spread_small(out, (const vector *)b);
}

static void finish_small(int16_t *out, void *acc)
{
    gather_small((vector *)out, acc);
}

static const struct kr_product small = PRODUCT(prepare_small, finish_small);
#define SMALL small

#endif

const struct kr_multiplier KR_RING_NAME(toom) = {
    .name = "toom",
    .method = TOOM_METHOD,
    .ring = &kr_this_ring,
    .small = &SMALL,
    .full = &full,
    .stack_bytes = TOOM_STACK_BYTES + (KR_WRAP > 0) * sizeof(int16_t[2 * TOOM_LENGTH]),
};
