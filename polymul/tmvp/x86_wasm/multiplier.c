/* Toeplitz matrix-vector products on x86 and Wasm, which sum pairs of products. x86_wasm/steps.h
 * has the method, and the generated header chooses between that and x86/bundles.h.
 *
 * Operands may hold any values. A small operand gains nothing, as splits enlarge it. */
#include "common/vector/vector.h"
#include "polymul/tmvp/header.h"

#if KR_X86 == 512
#include TMVP_HEADER(avx512)
#else
#include TMVP_HEADER(x86_wasm)
#endif

typedef int16_t coefficient;
#define load_lanes kr_load_u16

#include TMVP_STEPS

static void prepare_lhs(void *lhs, const int16_t *a)
{
    split_vector(lhs, a);
}

static void prepare_rhs(void *rhs, const int16_t *b)
{
    split_matrix(rhs, b, b);
}

static void dot(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    multiply(acc, rhs, lhs, terms);
}

static void finish(int16_t *out, void *acc)
{
    join(out, acc);
}

static const struct kr_product product = {
    .lhs_bytes = sizeof(struct vector),
    .rhs_bytes = sizeof(struct matrix),
    .acc_bytes = sizeof(struct vector),
    .prepare_lhs = prepare_lhs,
    .prepare_rhs = prepare_rhs,
    .dot = dot,
    .finish = finish,
};

const struct kr_multiplier KR_RING_NAME(tmvp) = {
    .name = "tmvp",
    .method = METHOD,
    .ring = &kr_this_ring,
    .small = &product,
    .full = &product,
    .stack_bytes = PAIRS_STACK,
    .dots_in_place = true,
};
