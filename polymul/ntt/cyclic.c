/* The `ntt` multiplier for NTRU's rings, x^n - 1 with n prime.
 *
 * With m = NTT_LENGTH >= n, the plain product fits modulo x^2m - 1 = (x^m - 1)(x^m + 1). It is
 * computed exactly modulo both halves, joined, and folded modulo x^n - 1. A small operand needs
 * one prime, and a full one a pair.
 *
 * A prepared left operand is only centred and padded, and `dot` transforms it straight into the
 * accumulator: three transformed copies of the largest ring would not fit the stack. */
#include <string.h>

#include "polymul/ntt/bounds.h"

_Static_assert(KR_WRAP == 1 && KR_MAX_TERMS == 1 && KR_PADDED <= NTT_LENGTH,
               "the ring is not cyclic, or needs dot products");

enum { CYCLIC, NEGACYCLIC, HALVES };

/* Per half, the table of each prime. */
static const struct ntt_tables *const small_tables[] = {&ntt_single_cyclic, &ntt_single_negacyclic};
static const struct ntt_tables *const full_tables[] = {
    &ntt_first_cyclic, &ntt_second_cyclic, &ntt_first_negacyclic, &ntt_second_negacyclic};

/* Also centres, once for all of the transforms. */
static void pad(void *restrict padded, const int16_t *restrict a)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < KR_PADDED; i++)
        ((int16_t *)padded)[i] = ntt_centre(a[i]);
    memset((int16_t *)padded + KR_PADDED, 0, sizeof(int16_t) * (NTT_LENGTH - KR_PADDED));
}

static void transform_rhs(int32_t *rhs, const int16_t *b, const struct ntt_tables *const *tables,
                          size_t count, bool centred)
{
    KR_ALIGNED int16_t padded[NTT_LENGTH];
    if (NTT_LENGTH > KR_PADDED || !centred) {
        pad(padded, b);
        b = padded;
    }
    for (size_t i = 0; i < count; i++)
        ntt_forward_rhs(rhs + i * NTT_RHS_WORDS, b, tables[i]);
}

static void multiply(int32_t *acc, const int16_t *lhs, const int32_t *rhs,
                     const struct ntt_tables *const *tables, size_t count)
{
    for (size_t i = 0; i < count; i++, acc += NTT_LENGTH, rhs += NTT_RHS_WORDS) {
        ntt_forward(acc, lhs, tables[i]);
        ntt_dot(acc, acc, rhs, 1, tables[i]);
    }
}

/* A half of the product, after room for its coefficients of negative degree. */
#define EXCESS (NTT_LENGTH - KR_N)
#define MARGIN KR_ROUND_UP(EXCESS, 32)
typedef int16_t half[MARGIN + NTT_LENGTH];

/* Twice the plain product's coefficient i is the sum of the halves' for i < m, and twice its
 * coefficient i + m their difference. That holds for negative i too, once the halves are continued
 * by their own rules, and i + n is (i - EXCESS) + m. Halving leaves 15 right bits, and q needs at
 * most 14. */
static void fold(int16_t *restrict out, half halves[restrict HALVES])
{
    int16_t *cyclic = halves[CYCLIC], *negacyclic = halves[NEGACYCLIC];
    for (size_t i = 0; i < MARGIN; i++) {
        cyclic[i] = cyclic[NTT_LENGTH + i];
        negacyclic[i] = (int16_t)-negacyclic[NTT_LENGTH + i];
    }
#pragma GCC unroll 4
    for (size_t i = MARGIN; i < MARGIN + KR_PADDED; i++) {
        const int twice = cyclic[i] + negacyclic[i] + cyclic[i - EXCESS] - negacyclic[i - EXCESS];
        out[i - MARGIN] = (int16_t)((uint16_t)twice >> 1);
    }
    memset(out + KR_N, 0, sizeof(int16_t) * (KR_PADDED - KR_N));
}

static void prepare_small(void *rhs, const int16_t *b)
{
    transform_rhs(rhs, b, small_tables, KR_COUNT(small_tables), true);
}

static void prepare_full(void *rhs, const int16_t *b)
{
    transform_rhs(rhs, b, full_tables, KR_COUNT(full_tables), false);
}

static void dot_small(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    (void)terms;
    multiply(acc, lhs, rhs, small_tables, KR_COUNT(small_tables));
}

static void dot_full(void *acc, const void *lhs, const void *rhs, unsigned terms)
{
    (void)terms;
    multiply(acc, lhs, rhs, full_tables, KR_COUNT(full_tables));
}

static void finish_small(int16_t *out, void *acc)
{
    KR_ALIGNED half halves[HALVES];
    for (size_t i = 0; i < HALVES; i++)
        ntt_inverse(halves[i] + MARGIN, (int32_t *)acc + i * NTT_LENGTH, small_tables[i]);
    fold(out, halves);
}

static void finish_full(int16_t *out, void *acc)
{
    KR_ALIGNED half halves[HALVES];
    for (size_t i = 0; i < HALVES; i++)
        ntt_inverse_pair(halves[i] + MARGIN, (int32_t *)acc + 2 * i * NTT_LENGTH,
                         full_tables[2 * i], full_tables[2 * i + 1]);
    fold(out, halves);
}

#define PRODUCT(kind)                                                                              \
    {                                                                                              \
        .lhs_bytes = sizeof(int16_t[NTT_LENGTH]),                                                  \
        .rhs_bytes = sizeof(int32_t[NTT_RHS_WORDS]) * KR_COUNT(kind##_tables),                     \
        .acc_bytes = sizeof(int32_t[NTT_LENGTH]) * KR_COUNT(kind##_tables),                        \
        .prepare_lhs = pad,                                                                        \
        .prepare_rhs = prepare_##kind,                                                             \
        .dot = dot_##kind,                                                                         \
        .finish = finish_##kind,                                                                   \
    }

static const struct kr_product small = PRODUCT(small), full = PRODUCT(full);

const struct kr_multiplier KR_RING_NAME(ntt) = {
    .name = "ntt",
    .method = "2 × " NTT_METHOD,
    .ring = &kr_this_ring,
    .small = &small,
    .full = &full,
    /* The halves, and x86's residues or a transform's spills */
    .stack_bytes = sizeof(half[HALVES]) + (KR_X86 ? sizeof(int16_t[3 * NTT_LENGTH]) + 256 : 640),
};
