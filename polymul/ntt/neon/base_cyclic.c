/* The base products of transform.h in NEON, for cyclic blocks of odd degree and a single term.
 * Coefficient k of a product sums a[i] b[j] over i + j = k, modulo the degree. */
#include "polymul/ntt/neon/ordered.h"

_Static_assert(NTT_GOOD &&KR_MAX_TERMS == 1 && NTT_RHS_WORDS == NTT_LENGTH,
               "the ring needs other products");

#define PAIRS (NTT_BASE / 2)

void ntt_forward_rhs(int32_t out[NTT_RHS_WORDS], const int16_t in[NTT_LENGTH],
                     const struct ntt_tables *tables)
{
    ntt_forward(out, in, tables);
}

/* Adds a b to each half of `sum`, or to nothing if `first`. */
KR_INLINE void accumulate_low(struct ntt_wide *sum, bool first, kr_s32v a, kr_s32v b)
{
    if (first)
        NTT_ORDERED("smull %0.2d, %1.2s, %2.2s" : "=w"(sum->low) : "w"(a), "w"(b));
    else
        NTT_ORDERED("smlal %0.2d, %1.2s, %2.2s" : "+w"(sum->low) : "w"(a), "w"(b));
}

KR_INLINE void accumulate_high(struct ntt_wide *sum, bool first, kr_s32v a, kr_s32v b)
{
    if (first)
        NTT_ORDERED("smull2 %0.2d, %1.4s, %2.4s" : "=w"(sum->high) : "w"(a), "w"(b));
    else
        NTT_ORDERED("smlal2 %0.2d, %1.4s, %2.4s" : "+w"(sum->high) : "w"(a), "w"(b));
}

/* ntt_reduce in stages. `modulus` holds p and -1/p. */
struct reduction {
    struct ntt_wide sum;
    kr_s32v value;
};

enum { LOW_WORDS, MULTIPLE, ADD, HIGH_WORDS, STAGES };

KR_INLINE void reduce_stage(struct reduction *r, size_t stage, kr_s32v modulus)
{
    if (stage == LOW_WORDS)
        NTT_ORDERED("uzp1 %0.4s, %1.4s, %2.4s" : "=w"(r->value) : "w"(r->sum.low),
                    "w"(r->sum.high));
    if (stage == MULTIPLE)
        NTT_ORDERED("mul %0.4s, %0.4s, %1.s[1]" : "+w"(r->value) : "w"(modulus));
    if (stage == ADD) {
        NTT_ORDERED("smlal %0.2d, %1.2s, %2.s[0]" : "+w"(r->sum.low) : "w"(r->value), "w"(modulus));
        NTT_ORDERED("smlal2 %0.2d, %1.4s, %2.s[0]" : "+w"(r->sum.high) : "w"(r->value),
                    "w"(modulus));
    }
    if (stage == HIGH_WORDS)
        NTT_ORDERED("uzp2 %0.4s, %1.4s, %2.4s" : "=w"(r->value) : "w"(r->sum.low),
                    "w"(r->sum.high));
}

KR_INLINE void accumulate(struct ntt_wide *sum, bool first, kr_s32v a, kr_s32v b)
{
    accumulate_low(sum, first, a, b);
    accumulate_high(sum, first, a, b);
}

KR_INLINE kr_s32v load_column(const int32_t *row, size_t i)
{
    return kr_load_s32(row + ntt_in_run(0, i));
}

#if NTT_CHEAP_PRODUCTS

#define HALF (PAIRS + 1)
#define WRAPPED(i) (((i) + 2 * NTT_BASE) % NTT_BASE)

KR_INLINE void subtract_product(struct ntt_wide *sum, kr_s32v a, kr_s32v b)
{
    NTT_ORDERED("smlsl %0.2d, %1.2s, %2.2s" : "+w"(sum->low) : "w"(a), "w"(b));
    NTT_ORDERED("smlsl2 %0.2d, %1.4s, %2.4s" : "+w"(sum->high) : "w"(a), "w"(b));
}

/* Completes coefficients k and k + HALF, for `count` values of k from `first` on. */
KR_INLINE void complete(struct reduction c[NTT_BASE], size_t first, size_t count, const int32_t *a,
                        const kr_s32v e[NTT_BASE], kr_s32v modulus)
{
    KR_UNROLL
    for (size_t j = 0; j < HALF; j++) {
        KR_UNROLL
        for (size_t k = first; k < first + count; k++) {
            if (k < PAIRS && j == 0)
                c[k + HALF].sum = c[k].sum;
            if (k < PAIRS)
                accumulate(&c[k + HALF].sum, false, load_column(a, j), e[WRAPPED(k - j)]);
            if (j < PAIRS)
                subtract_product(&c[k].sum, load_column(a, j + HALF), e[WRAPPED(k - j - HALF)]);
        }
    }
    KR_UNROLL
    for (size_t stage = 0; stage < STAGES; stage++) {
        KR_UNROLL
        for (size_t k = first; k < first + count; k++) {
            reduce_stage(&c[k], stage, modulus);
            if (k < PAIRS)
                reduce_stage(&c[k + HALF], stage, modulus);
        }
    }
}

/* Karatsuba's split of the Toeplitz matrix, which takes the fewest instructions. Coefficients k and
 * k + HALF share the sum of (a[j] + a[j + HALF]) b[k - j]. The rest of each needs only the
 * differences e[i] = b[i + HALF] - b[i]. Sums wrap, and end as the plain ones. */
KR_INLINE void multiply_row(int32_t *out, const uint16_t *places, const int32_t *lhs,
                            const int32_t *rhs, kr_s32v modulus)
{
    kr_s32v b[NTT_BASE], e[NTT_BASE];
    struct reduction c[NTT_BASE];
    KR_UNROLL
    for (size_t i = 0; i < NTT_BASE; i++)
        b[i] = load_column(rhs, i);
    KR_UNROLL
    for (size_t j = 0; j < HALF; j++) {
        const kr_s32v a = j < PAIRS ? ordered_add(load_column(lhs, j), load_column(lhs, j + HALF))
                                    : load_column(lhs, j);
        KR_UNROLL
        for (size_t k = 0; k < HALF; k++)
            accumulate(&c[k].sum, j == 0, a, b[WRAPPED(k - j)]);
    }
    /* In this order each difference frees a register. */
    KR_UNROLL
    for (size_t i = 0; i < NTT_BASE; i++)
        e[WRAPPED(i * HALF)] = ordered_sub(b[WRAPPED((i + 1) * HALF)], b[WRAPPED(i * HALF)]);
    KR_UNROLL
    for (size_t k = 0; k < HALF; k += 2)
        complete(c, k, k + 1 < HALF ? 2 : 1, kr_hide(lhs), e, modulus);
    KR_UNROLL
    for (size_t i = 0; i < NTT_BASE; i++)
        kr_store_s32(out + places[i], c[i].value);
}

#else

/* x[i] - x[j] for the pair of the given number. The pairs of each coefficient are consecutive, and
 * those of number `middle` have i + j = 2 middle. */
KR_INLINE kr_s32v pair_difference(const kr_s32v x[NTT_BASE], size_t number)
{
    const size_t middle = number / PAIRS, distance = 1 + number % PAIRS;
    if (middle >= NTT_BASE)
        return x[0];
    return ordered_sub(x[(middle + distance) % NTT_BASE],
                       x[(middle + NTT_BASE - distance) % NTT_BASE]);
}

/* A coefficient's terms pair off but for one, with i = j, and
 *
 *   a[i] b[j] + a[j] b[i] = a[i] b[i] + a[j] b[j] - (a[i] - a[j]) (b[i] - b[j]).
 *
 * Each index occurs once, so every coefficient has the same sum of all a[i] b[i]. That leaves one
 * multiplication for each pair, and nearly halves their number.
 *
 * Each sum is reduced while the next is accumulated. The shared sum is reduced on its own, which
 * adds p/2 to the bound: 13 products leave room for that. */
KR_INLINE void multiply_row(int32_t *out, const uint16_t *places, const int32_t *lhs,
                            const int32_t *rhs, kr_s32v modulus)
{
    _Static_assert(STAGES <= PAIRS && NTT_BASE <= 13, "the degree is out of range");
    kr_s32v a[NTT_BASE], b[NTT_BASE], shared;
    struct ntt_wide sum;
    KR_UNROLL
    for (size_t i = 0; i < NTT_BASE; i++) {
        a[i] = load_column(lhs, i);
        b[i] = load_column(rhs, i);
        accumulate(&sum, i == 0, a[i], b[i]);
    }
    kr_s32v left = pair_difference(a, 0), right = pair_difference(b, 0);
    KR_UNROLL
    for (size_t middle = 0; middle <= NTT_BASE; middle++) {
        struct reduction previous = {.sum = sum};
        KR_UNROLL
        for (size_t pair = 0; pair < PAIRS; pair++) {
            if (middle < NTT_BASE) {
                const size_t next = middle * PAIRS + pair + 1;
                const kr_s32v next_left = pair_difference(a, next);
                accumulate(&sum, pair == 0, left, right);
                right = pair_difference(b, next);
                left = next_left;
            }
            reduce_stage(&previous, pair, modulus);
        }
        if (middle == 0)
            shared = previous.value;
        else
            kr_store_s32(out + places[2 * (middle - 1) % NTT_BASE],
                         ordered_sub(shared, previous.value));
    }
}

#endif

void ntt_dot(int32_t out[NTT_LENGTH], const int32_t *lhs, const int32_t *rhs, unsigned terms,
             const struct ntt_tables *tables)
{
    (void)terms;
    const kr_s32v modulus = {tables->p, -tables->p_inverse};
#pragma GCC unroll 1
    for (size_t row = 0; row < NTT_ROWS; row++) {
        /* Both operands are turned by the row's skew, and the result must be turned only once. */
        const uint16_t *places = kr_hide(ntt_run_words + NTT_BASE - ntt_skew(row));
        const size_t start = ntt_in_run(row, 0);
        multiply_row(kr_hide(out + start), places, kr_hide(lhs + start), kr_hide(rhs + start),
                     modulus);
    }
}
