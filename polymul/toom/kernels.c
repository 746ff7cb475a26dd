/* The steps of the toom multiplier, on their own.
 *
 * `evaluate` and `interpolate` run the chain's outer splits on one polynomial, as the multiplier
 * does: with the transposes on vectors, and with the fold into the ring. The 16×16 kernels compute
 * a batch of products: sixteen on x86-64 and eight elsewhere, in `ref` too.
 *
 * NEON's multiplier runs `karatsuba-16x16`, or for Saber a negacyclic form of it;
 * `schoolbook-16x16` is the same routine without its Karatsuba splits, which the option toom_base
 * selects. The multiplier fuses `transpose-8x8` into evaluation and interpolation, where it needs
 * no loads or stores of its own. On x86 the multiplier
 * runs `schoolbook-16x16` and `transpose-16x16`, or in Wasm `transpose-8x8`. `ref` multiplies by
 * schoolbook and never transposes, so its transposes are only the standard that the others are held
 * to.
 */
#include <string.h>

#include "common/kernel.h"

#if KR_NEON
#include "polymul/toom/neon/chain.h"
#if KR_LOG_Q
#include TOOM_HEADER_OF(saber, blocks)
#else
#include TOOM_HEADER_OF(kyber, blocks)
#endif
#elif KR_VECTORS
#include "polymul/toom/x86_wasm/chain.h"
#else
#include "polymul/toom/ref/chain.h"
#endif

#ifdef __x86_64__
#define BATCH 16
#else
#define BATCH 8
#endif

extern const struct kr_multiplier KR_RING_NAME(toom);

struct work {
    int16_t a[BATCH * TOOM_BASE], b[BATCH * TOOM_BASE], c[BATCH * 2 * TOOM_BASE];
};

/* Room for a prepared operand of any back end. */
#define PREPARED (KR_ROUND_UP((size_t)TOOM_PRODUCTS, BATCH) * TOOM_PART)

struct steps {
    int16_t a[KR_PADDED], b[KR_PADDED], c[KR_PADDED];
    int16_t lhs[PREPARED], rhs[PREPARED], acc[2 * PREPARED];
};

struct square {
    int16_t in[TOOM_BASE * TOOM_BASE], out[TOOM_BASE * TOOM_BASE];
};

#if KR_VECTORS
/* Where batches keep coefficient i of a product's polynomial of this length. */
#define AT(product, i, length) ((((product) / BATCH * (length) + (i)) * BATCH) + (product) % BATCH)
/* Modulo 3329, products come out divided by 2^16. */
#define SCALE (KR_LOG_Q ? 1 : (UINT16_MAX + 1) % KR_Q)
#else
#define AT(product, i, length) ((product) * (length) + (i))
#define SCALE 1
#endif

#if KR_NEON

static void run_schoolbook(void *memory)
{
    struct work *work = memory;
    schoolbook_16x16((vector *)work->c, (const vector *)work->a, (const vector *)work->b);
}

#if TOOM_BASE_SPLITS
static void run_karatsuba(void *memory)
{
    struct work *work = memory;
    karatsuba_16x16((vector *)work->c, (const vector *)work->a, (const vector *)work->b);
}
#endif

KR_INLINE void transpose(struct square *square, size_t size)
{
    if (size == TOOM_BASE)
        transpose_16x16((vector *)square->out, (const vector *)square->in);
    else
        transpose_8x8((vector *)square->out, (const vector *)square->in);
}

#elif KR_VECTORS

static void run_schoolbook(void *memory)
{
    struct work *work = memory;
    schoolbook_16x16((row *)work->c, (const row *)work->a, (const row *)work->b, 1, TOOM_BASE);
}

KR_INLINE void transpose(struct square *square, size_t size)
{
    (void)size;
    transpose_rows((row *)square->out, 1, (const row *)square->in);
}

#else

static void run_schoolbook(void *memory)
{
    struct work *work = memory;
    for (size_t at = 0; at < KR_COUNT(work->a); at += TOOM_BASE)
        schoolbook((coefficient *)work->c + 2 * at, (const coefficient *)work->a + at,
                   (const coefficient *)work->b + at, 1, 0);
}

KR_INLINE void transpose(struct square *square, size_t size)
{
    for (size_t row = 0; row < size; row++)
        for (size_t column = 0; column < size; column++)
            square->out[column * size + row] = square->in[row * size + column];
}

#endif

static uint16_t residue(int value)
{
    return (uint16_t)((value % KR_Q + KR_Q) % KR_Q);
}

static void setup_products(void *memory, const uint8_t *random)
{
    struct work *work = memory;
    uint16_t values[2][BATCH][TOOM_BASE];
    memcpy(values, random, sizeof values);
    for (size_t product = 0; product < BATCH; product++)
        for (size_t i = 0; i < TOOM_BASE; i++) {
            work->a[AT(product, i, TOOM_BASE)] = (int16_t)(values[0][product][i] % KR_Q - KR_Q / 2);
            work->b[AT(product, i, TOOM_BASE)] = (int16_t)(values[1][product][i] % KR_Q - KR_Q / 2);
        }
}

static size_t products_result(uint8_t *out, const void *memory)
{
    const struct work *work = memory;
    uint16_t values[BATCH][2 * TOOM_BASE];
    for (size_t product = 0; product < BATCH; product++)
        for (size_t i = 0; i < KR_COUNT(values[0]); i++) {
            int value = work->c[AT(product, i, KR_COUNT(values[0]))] * SCALE;
            values[product][i] = residue(value);
        }
    memcpy(out, values, sizeof values);
    return sizeof values;
}

static void setup_square(void *memory, const uint8_t *random)
{
    memcpy(memory, random, sizeof(struct square));
}

#if !KR_X86
static void run_transpose_8x8(void *memory)
{
    transpose(memory, 8);
}
#endif

#if !KR_WASM
static void run_transpose_16x16(void *memory)
{
    transpose(memory, TOOM_BASE);
}
#endif

static size_t square_result(uint8_t *out, const void *memory)
{
    const struct square *square = memory;
    memcpy(out, square->out, sizeof square->out);
    return sizeof square->out;
}

static void setup_operands(void *memory, const uint8_t *random)
{
    struct steps *steps = memory;
    uint16_t values[2][KR_N];
    memcpy(values, random, sizeof values);
    memset(steps, 0, sizeof *steps);
    for (size_t i = 0; i < KR_N; i++) {
        steps->a[i] = (int16_t)(values[0][i] % KR_Q - KR_Q / 2);
        steps->b[i] = (int16_t)(values[1][i] % 3 - 1);
    }
}

static void run_evaluate(void *memory)
{
    struct steps *steps = memory;
    KR_RING_NAME(toom).small->prepare_lhs(steps->lhs, steps->a);
}

static void multiply_values(struct steps *steps)
{
    KR_RING_NAME(toom).small->prepare_rhs(steps->rhs, steps->b);
    KR_RING_NAME(toom).small->dot(steps->acc, steps->lhs, steps->rhs, 1);
}

/* Interpolation divides exactly, so back ends agree only on values that come from a product. */
static void setup_values(void *memory, const uint8_t *random)
{
    setup_operands(memory, random);
    run_evaluate(memory);
    multiply_values(memory);
}

static void run_interpolate(void *memory)
{
    struct steps *steps = memory;
    KR_RING_NAME(toom).small->finish(steps->c, steps->acc);
}

static size_t polynomial_result(uint8_t *out, const void *memory)
{
    const struct steps *steps = memory;
    uint16_t values[KR_N];
    for (size_t i = 0; i < KR_N; i++)
        values[i] = residue(steps->c[i]);
    memcpy(out, values, sizeof values);
    return sizeof values;
}

/* Back ends may cut a polynomial differently, so they agree only on the product of the values. */
static size_t values_result(uint8_t *out, const void *memory)
{
    KR_ALIGNED struct steps steps = *(const struct steps *)memory;
    multiply_values(&steps);
    run_interpolate(&steps);
    return polynomial_result(out, &steps);
}

const struct kr_kernel KR_RING_NAME(toom_kernels)[] = {
    {"evaluate", NULL, sizeof(struct steps), setup_operands, run_evaluate, values_result},
    {"interpolate", NULL, sizeof(struct steps), setup_values, run_interpolate, polynomial_result},
    {"schoolbook-16x16", NULL, sizeof(struct work), setup_products, run_schoolbook,
     products_result},
#if TOOM_BASE_SPLITS
    {"karatsuba-16x16", "schoolbook-16x16", sizeof(struct work), setup_products, run_karatsuba,
     products_result},
#endif
#if !KR_X86
    {"transpose-8x8", NULL, sizeof(struct square), setup_square, run_transpose_8x8, square_result},
#endif
#if !KR_WASM
    {"transpose-16x16", NULL, sizeof(struct square), setup_square, run_transpose_16x16,
     square_result},
#endif
    {.name = NULL},
};
