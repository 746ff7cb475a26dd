/* The four steps of a Toeplitz product on x86 and Wasm: loops round the maps of
 * generate/x86_wasm.py.
 *
 * With t[k] = b[k] and t[k - n] = wrap * b[k], the product is c[i] = sum of t[i - j] * a[j]. The
 * outer splits cut its side, rounded up, into WAYS blocks of COLUMNS vectors, and leave CHILDREN
 * products of one block's side. The inner splits turn each of those into LEAVES leaves. Rounding up
 * adds rows that are dropped and columns that meet zeros, so the diagonals beyond ±n may hold
 * anything. All arithmetic wraps modulo 2^16, and 16 - LOST_BITS bits of the result are right.
 *
 * Include a generated header first, and define the type `coefficient` of the operands, with
 * a function load_lanes that reads a vector's worth of them as words. */
#ifndef KR_TMVP_X86_WASM_STEPS_H
#define KR_TMVP_X86_WASM_STEPS_H

#include "polymul/ring.h"
#include "polymul/tmvp/x86_wasm/leaf.h"

enum { LANES = KR_LANES16, BLOCK = COLUMNS * LANES };

struct vector {
    KR_ALIGNED lanes child[CHILDREN][COLUMNS];
};

struct matrix {
    KR_ALIGNED lanes child[CHILDREN][2 * COLUMNS];
};

KR_INLINE lanes load_padded(const coefficient *a, size_t i)
{
    return i < KR_N ? load_lanes(a + i) : (lanes){0};
}

KR_INLINE void split_vector(struct vector *out, const coefficient *a)
{
    for (size_t column = 0; column < COLUMNS; column++) {
        lanes blocks[WAYS];
        KR_UNROLL
        for (size_t k = 0; k < WAYS; k++)
            blocks[k] = swap_pairs(load_padded(a, k * BLOCK + column * LANES));
        outer_vector((lanes *)out + column, blocks);
    }
}

/* The negative diagonals come from `lower`, which for a product with b is b. */
KR_INLINE void split_matrix(struct matrix *out, const coefficient *b, const coefficient *lower)
{
    /* The one vector of negative diagonals that starts before `lower` does. */
    const lanes start[2] = {{0}, load_lanes(lower)};
    const lanes head = kr_load_u16((const uint16_t *)start + KR_N % LANES);

    for (size_t column = 0; column < COLUMNS; column++) {
        lanes blocks[2 * WAYS];
        KR_UNROLL
        for (size_t k = 0; k < WAYS; k++) {
            const size_t i = k * BLOCK + column * LANES, excess = WAYS * BLOCK - KR_N;
            const lanes wrapped = i + 1 > excess ? load_lanes(lower + (i - excess)) : head;
            blocks[k] = KR_WRAP < 0 ? -wrapped : wrapped;
            blocks[WAYS + k] = load_padded(b, i);
        }
        outer_matrix((lanes *)out + column, blocks);
    }
}

/* Kept together, so that the loop over them steps one pointer. */
struct leaf {
    lanes matrix[2], vector, product;
};

KR_INLINE void multiply_child(lanes *c, const lanes *matrix, const lanes *vector)
{
    KR_ALIGNED struct leaf leaves[LEAVES];
    lanes *first = (lanes *)leaves;

    inner_matrix(first, matrix);
    inner_vector(first + offsetof(struct leaf, vector) / sizeof(lanes), vector);
#pragma GCC unroll 1
    for (struct leaf *each = leaves; each < leaves + LEAVES; each++)
        each->product = leaf(each->matrix, &each->vector);
    inner_join(c, first + offsetof(struct leaf, product) / sizeof(lanes));
}

/* The stack of any step: those leaves or else a column's children, and spills. */
#define PAIRS_STACK (sizeof(lanes) * ((LEAVES > 1 ? 4 * LEAVES : CHILDREN) + 16))

/* A ring with dot products reuses its operands, so all of its splits are outer ones. */
_Static_assert(KR_MAX_TERMS == 1 || LEAVES == 1, "inner splits take only one term");

KR_INLINE void multiply(struct vector *c, const struct matrix *b, const struct vector *a,
                        size_t terms)
{
    for (size_t child = 0; child < CHILDREN; child++) {
        if (LEAVES > 1) {
            multiply_child(c->child[child], b->child[child], a->child[child]);
            continue;
        }
        lanes sum = {0};
        for (size_t term = 0; term < terms; term++)
            sum += leaf(b[term].child[child], a[term].child[child]);
        c->child[child][0] = sum;
    }
}

KR_INLINE void join(int16_t *out, const struct vector *c)
{
    for (size_t column = 0; column < COLUMNS; column++) {
        lanes blocks[WAYS];
        outer_join(blocks, (const lanes *)c + column);
        KR_UNROLL
        for (size_t k = 0; k < WAYS; k++) {
            const size_t i = k * BLOCK + column * LANES;
            if (i < KR_N)
                kr_store_u16(out + i, blocks[k] >> LOST_BITS);
        }
    }
    memset(out + KR_N, 0, (KR_PADDED - KR_N) * sizeof *out);
}

#endif
