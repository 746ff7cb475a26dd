/* The base products of transform.h in NEON, for cyclic blocks of odd degree and a single term.
 *
 * Coefficient k of a product sums a[i] b[j] over i + j = k, modulo the degree. Those terms pair off
 * but for one, with i = j, and
 *
 *   a[i] b[j] + a[j] b[i] = a[i] b[i] + a[j] b[j] - (a[i] - a[j]) (b[i] - b[j]).
 *
 * Each index occurs once, so every coefficient has the same sum of all a[i] b[i]. That leaves one
 * multiplication for each pair, and nearly halves their number. */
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

/* Each sum is reduced while the next is accumulated. The shared sum is reduced on its own, which
 * adds p/2 to the bound: 13 products leave room for that. */
void ntt_dot(int32_t out[NTT_LENGTH], const int32_t *lhs, const int32_t *rhs, unsigned terms,
             const struct ntt_tables *tables)
{
    _Static_assert(STAGES <= PAIRS && NTT_BASE <= 13, "the degree is out of range");
    (void)terms;
    const kr_s32v modulus = {tables->p, -tables->p_inverse};
#pragma GCC unroll 1
    for (size_t row = 0; row < NTT_ROWS; row++) {
        kr_s32v a[NTT_BASE], b[NTT_BASE], shared;
        struct ntt_wide sum;
        KR_UNROLL
        for (size_t i = 0; i < NTT_BASE; i++) {
            a[i] = kr_load_s32(lhs + ntt_in_run(row, i));
            b[i] = kr_load_s32(rhs + ntt_in_run(row, i));
            accumulate_low(&sum, i == 0, a[i], b[i]);
            accumulate_high(&sum, i == 0, a[i], b[i]);
        }
        kr_s32v left = pair_difference(a, 0), right = pair_difference(b, 0);

        /* Both operands are turned by the row's skew, and the result must be turned only once. */
        const uint16_t *places = kr_hide(ntt_run_words + NTT_BASE - ntt_skew(row));
        int32_t *results = out + ntt_in_run(row, 0);
        KR_UNROLL
        for (size_t middle = 0; middle <= NTT_BASE; middle++) {
            struct reduction previous = {.sum = sum};
            KR_UNROLL
            for (size_t pair = 0; pair < PAIRS; pair++) {
                if (middle < NTT_BASE) {
                    const size_t next = middle * PAIRS + pair + 1;
                    const kr_s32v next_left = pair_difference(a, next);
                    accumulate_low(&sum, pair == 0, left, right);
                    accumulate_high(&sum, pair == 0, left, right);
                    right = pair_difference(b, next);
                    left = next_left;
                }
                reduce_stage(&previous, pair, modulus);
            }
            if (middle == 0)
                shared = previous.value;
            else
                kr_store_s32(results + places[2 * (middle - 1) % NTT_BASE],
                             ordered_sub(shared, previous.value));
        }
    }
}
