/* Toeplitz matrix-vector products in portable C. docs/multipliers.md explains them. Chen, Chung,
 * Hwang and Yang (ePrint 2023/1637) used them for NTRU on NEON.
 *
 * With t[k] = b[k] and t[k - n] = wrap * b[k], the product is c[i] = sum of t[i - j] * a[j]: a
 * Toeplitz matrix times a vector, with no reduction left to do. codegen/splits.py explains how a
 * split turns that into smaller products of the same kind.
 *
 * All arithmetic wraps modulo 2^16, so operands may hold any values. The splits compute
 * 2^LOST_BITS times the product, which leaves 16 - LOST_BITS bits of it. */
#include <string.h>

#include "polymul/ring.h"
#include "polymul/tmvp/header.h"
#include "polymul/tmvp/ref/leaf.h"

enum { MAX_WAYS = 5, MAX_CHILDREN = 11 };

struct split {
    size_t ways, block, children; /* it cuts a side into `ways` blocks of `block` words */
    int16_t forms[MAX_CHILDREN][MAX_WAYS];
    uint16_t taps[MAX_CHILDREN][2 * MAX_WAYS - 1];
};

/* Defines METHOD, SIDE (n, rounded up), LEAF, LOST_BITS and `chain`. */
#include TMVP_HEADER(ref)

_Static_assert(LOST_BITS + KR_LOG_Q <= 16, "the chain loses bits of the result");

#define VECTOR_BYTES KR_ROUND_UP(SIDE * sizeof(uint16_t), KR_ALIGNMENT)
#define MATRIX_BYTES (2 * VECTOR_BYTES)

static void add_multiple(uint16_t *restrict sum, uint32_t factor, const uint16_t *x, size_t count)
{
    if (factor == 0)
        return;
    for (size_t i = 0; i < count; i++)
        sum[i] += (uint16_t)(factor * x[i]);
}

/* c += matrix * vector, where matrix[side + k] is the diagonal t[k]. */
static KR_VARIABLE_FRAME void add_product(uint16_t *restrict c, const uint16_t *matrix,
                                          const uint16_t *vector, size_t level)
{
    if (level == KR_COUNT(chain)) {
        add_leaf(c, matrix, vector, LEAF);
        return;
    }

    const struct split *split = &chain[level];
    size_t block = split->block;
    uint16_t child_matrix[2 * block], child_vector[block], child_product[block];

    for (size_t child = 0; child < split->children; child++) {
        const int16_t *form = split->forms[child];

        memset(child_matrix, 0, sizeof child_matrix);
        for (size_t s = 0; s < 2 * split->ways - 1; s++)
            add_multiple(child_matrix, split->taps[child][s], matrix + s * block, 2 * block);
        memset(child_vector, 0, sizeof child_vector);
        for (size_t k = 0; k < split->ways; k++)
            add_multiple(child_vector, form[k], vector + (split->ways - 1 - k) * block, block);
        memset(child_product, 0, sizeof child_product);
        add_product(child_product, child_matrix, child_vector, level + 1);
        for (size_t k = 0; k < split->ways; k++)
            add_multiple(c + k * block, form[k], child_product, block);
    }
}

static void prepare_lhs(void *lhs, const int16_t *a)
{
    memset(lhs, 0, VECTOR_BYTES);
    memcpy(lhs, a, KR_N * sizeof *a);
}

static void prepare_rhs(void *rhs, const int16_t *b)
{
    uint16_t *t = (uint16_t *)rhs + SIDE;

    memset(rhs, 0, MATRIX_BYTES);
    for (ptrdiff_t k = 0; k < KR_N; k++) {
        t[k] = (uint16_t)b[k];
        t[k - KR_N] = (uint16_t)(KR_WRAP * b[k]);
    }
}

static void dot(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    memset(acc, 0, VECTOR_BYTES);
    for (size_t term = 0; term < terms; term++) {
        const void *matrix = (const uint8_t *)rhs + term * MATRIX_BYTES;
        const void *vector = (const uint8_t *)lhs + term * VECTOR_BYTES;
        add_product(acc, matrix, vector, 0);
    }
}

static void finish(int16_t *out, void *acc)
{
    const uint16_t *c = acc;

    for (size_t i = 0; i < KR_N; i++)
        out[i] = (int16_t)(c[i] >> LOST_BITS);
    for (size_t i = KR_N; i < KR_PADDED; i++)
        out[i] = 0;
}

static const struct kr_product product = {
    VECTOR_BYTES, MATRIX_BYTES, VECTOR_BYTES, prepare_lhs, prepare_rhs, dot, finish,
};

const struct kr_multiplier KR_RING_NAME(tmvp) = {
    .name = "tmvp",
    .method = METHOD,
    .ring = &kr_this_ring,
    .small = &product,
    .full = &product,
    /* A child takes four blocks, and each level at least halves them */
    .stack_bytes = 4 * VECTOR_BYTES,
};
