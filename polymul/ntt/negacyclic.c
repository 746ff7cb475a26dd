/* The `ntt` multiplier for Saber's ring, which is the transform's own. */
#include "polymul/ntt/bounds.h"

_Static_assert(KR_WRAP == -1 && KR_PADDED == KR_N && KR_N == NTT_LENGTH && !KR_NEEDS_FULL,
               "the ring is not the transform's");

static void prepare_lhs(void *lhs, const int16_t *a)
{
    ntt_forward(lhs, a, &ntt_single_negacyclic);
}

static void prepare_rhs(void *rhs, const int16_t *b)
{
    ntt_forward_rhs(rhs, b, &ntt_single_negacyclic);
}

static void dot(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    ntt_dot(acc, lhs, rhs, terms, &ntt_single_negacyclic);
}

static void finish(int16_t *out, void *acc)
{
    ntt_inverse(out, acc, &ntt_single_negacyclic);
}

static const struct kr_product small = {
    .lhs_bytes = sizeof(int32_t[NTT_LENGTH]),
    .rhs_bytes = sizeof(int32_t[NTT_RHS_WORDS]),
    .acc_bytes = sizeof(int32_t[NTT_LENGTH]),
    .prepare_lhs = prepare_lhs,
    .prepare_rhs = prepare_rhs,
    .dot = dot,
    .finish = finish,
};

const struct kr_multiplier KR_RING_NAME(ntt) = {
    .name = "ntt",
    .method = NTT_METHOD,
    .ring = &kr_this_ring,
    .small = &small,
    /* A transform in residues has a working copy. */
    .stack_bytes = NTT_RESIDUES ? sizeof(int32_t[NTT_LENGTH]) + 128 : KR_NEON * 128,
};
