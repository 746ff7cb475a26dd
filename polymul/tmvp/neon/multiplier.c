/* Toeplitz matrix-vector products on NEON: the loops round the kernels of generate/kernels.py.
 *
 * With t[k] = b[k] and t[k - n] = wrap * b[k], the product is c[i] = sum of t[i - j] * a[j]: a
 * Toeplitz matrix times a vector. The outer splits cut its side, rounded up, into WAYS blocks of
 * BLOCK words, and leave CHILDREN products of one block's side. Rounding up adds rows that are
 * dropped and columns that meet zeros, so the diagonals beyond ±n may hold anything.
 *
 * All arithmetic wraps modulo 2^16, so operands may hold any values. The generator checks that the
 * splits lose no more top bits than the modulus leaves spare. A small operand gains nothing, as
 * splits enlarge it. */
#include <string.h>

#include "common/vector/vector.h"
#include "polymul/ring.h"
#include "polymul/tmvp/header.h"

#include TMVP_HEADER(neon)

enum { LANES = KR_LANES16, LAST_BLOCK = (WAYS - 1) * BLOCK, EXCESS = WAYS * BLOCK - KR_N };

/* In a ring of single products a prepared vector starts a block late. So each child's product can
 * overwrite the child before it. */
enum { IN_PLACE = KR_MAX_TERMS == 1, LEAD = IN_PLACE * BLOCK };

/* Only the last block can reach past a polynomial's end. */
KR_INLINE const int16_t *last_block(const int16_t *a, size_t column)
{
    static const int16_t zeros[LANES];
    return LAST_BLOCK + column < KR_PADDED ? a + LAST_BLOCK + column : zeros;
}

static void prepare_lhs(void *lhs, const int16_t *a)
{
    for (size_t column = 0; column < BLOCK; column += LANES)
        split_vector((int16_t *)lhs + LEAD + column, a + column, last_block(a, column));
}

/* The negative diagonals are b again, read from EXCESS words before its start. */
static void prepare_rhs(void *rhs, const int16_t *b)
{
    int16_t head[EXCESS + LANES];

    memset(&head[0], 0, EXCESS * sizeof *b); /* plain `head` can draw a false warning from GCC */
    memcpy(head + EXCESS, b, LANES * sizeof *b);
    for (ptrdiff_t column = 0; column < BLOCK; column += LANES) {
        const int16_t *first = column < EXCESS ? head + column : b + (column - EXCESS);
        const int16_t *wrapped = b + (BLOCK - EXCESS) + column;
        split_matrix((int16_t *)rhs + column, first, wrapped, b + column, last_block(b, column));
    }
}

static void dot(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    for (size_t child = 0; child < CHILDREN; child++)
        multiply((int16_t *)acc + child * BLOCK, (const int16_t *)lhs + LEAD + child * BLOCK,
                 (const int16_t *)rhs + child * 2 * BLOCK, terms);
}

static void finish(int16_t *out, void *acc)
{
    int16_t dropped[LANES];

    for (size_t column = 0; column < BLOCK; column += LANES) {
        int16_t *last = LAST_BLOCK + column < KR_PADDED ? out + LAST_BLOCK + column : dropped;
        join(out + column, last, (const int16_t *)acc + column);
    }
    memset(out + KR_N, 0, (KR_PADDED - KR_N) * sizeof *out);
}

static const struct kr_product product = {
    KR_ROUND_UP(sizeof(int16_t[LEAD + CHILDREN * BLOCK]), KR_ALIGNMENT),
    RHS_BYTES,
    LHS_BYTES,
    prepare_lhs,
    prepare_rhs,
    dot,
    finish,
};

const struct kr_multiplier KR_RING_NAME(tmvp) = {
    .name = "tmvp",
    .method = METHOD,
    .ring = &kr_this_ring,
    .small = &product,
    .full = &product,
    .dots_in_place = IN_PLACE,
    .stack_bytes = STACK_BYTES + sizeof(int16_t[EXCESS + LANES]),
};
