/* The inverse transform of transform.h in NEON. */
#include "polymul/ntt/neon/ordered.h"

/* The butterflies of a cyclic transform that multiply, layer by layer, as {low, high}. The root of
 * {0, 8} is 1, so it only reduces. */
/* clang-format off */
static const uint8_t butterflies[][2] = {
    {1, 3}, {5, 7}, {9, 11}, {13, 15},
    {1, 5}, {2, 6}, {3, 7}, {9, 13}, {10, 14}, {11, 15},
    {0, 8}, {1, 9}, {2, 10}, {3, 11}, {4, 12}, {5, 13}, {6, 14}, {7, 15},
};
/* clang-format on */
#define BUTTERFLIES KR_COUNT(butterflies)
#define STEPS (BUTTERFLIES + NTT_RADIX)

/* The vector that a step multiplies. The twists follow the butterflies, in their order. */
KR_INLINE size_t operand_at(size_t step)
{
    return step < BUTTERFLIES ? butterflies[step][1]
                              : (step - BUTTERFLIES) / 2 + (step - BUTTERFLIES) % 2 * NTT_RADIX / 2;
}

/* Loads, and does the butterflies whose root is 1, just before the first step that needs them. */
KR_INLINE void feed(kr_s32v v[NTT_RADIX], const struct ntt_column *column, size_t step)
{
    if (step < 4) {
        KR_UNROLL
        for (size_t i = 4 * step + 4; i-- > 4 * step;)
            v[i] = kr_load_s32(ntt_cell(column, i));
        ntt_add_and_subtract(&v[4 * step + 2], &v[4 * step + 3]);
        ntt_add_and_subtract(&v[4 * step], &v[4 * step + 1]);
    } else if (step < 8) {
        ntt_add_and_subtract(&v[4 * step - 16], &v[4 * step - 14]);
    } else if (step < 10) {
        ntt_add_and_subtract(&v[8 * (9 - step)], &v[8 * (9 - step) + 4]);
    }
}

KR_INLINE struct ntt_butterfly start_butterfly(const kr_s32v v[NTT_RADIX], size_t step,
                                               const struct ntt_twiddle *cyclic)
{
    const size_t low = butterflies[step][0], high = butterflies[step][1], half = high - low;
    const size_t root = kr_constant_quotient((high & (half - 1)) * (NTT_RADIX / 2), half);
    return ntt_start_butterfly(v[low], v[high], &cyclic[root]);
}

/* Whether the butterflies leave a vector with the other sign. Those of a pair always agree. */
KR_INLINE bool is_negated(size_t i)
{
    const int differences = ((i & 3) == 3) + ((i & 7) > 4) + (i >= 8);
    return differences & NTT_CHEAP_PRODUCTS;
}

/* ntt_finish_multiply, or the same of -x. */
KR_INLINE kr_s32v finish_twist(struct ntt_pending x, const struct ntt_twiddle *w, kr_s32v p,
                               bool negated)
{
    return negated ? ntt_finish_multiply(
                         (struct ntt_pending){ordered_mul(x.quotient, p), x.product}, w->value)
                   : ntt_finish_multiply(x, p);
}

/* Undoes four layers, in registers, as a cyclic transform and then a twist. That takes no more
 * multiplications than Gentleman-Sande butterflies, and also scales and reduces. Each step starts
 * one multiplication, finishes the one before, and uses the one before that.
 *
 * In: below 5 P. Butterflies whose root is 1 double that, to 40 P in three layers; the fourth
 * reduces one operand, so nothing passes 41 P. Out: below 0.9 p. */
static void join_part(int32_t *x, const struct ntt_tables *tables, const struct ntt_part *part)
{
    const kr_s32v p = kr_splat_s32(tables->p);
    struct ntt_column column = ntt_first_column(x);
#pragma GCC unroll 1
    for (size_t c = 0; c < NTT_BASE; c++, ntt_next_column(&column)) {
        const struct ntt_twiddle *cyclic = kr_hide(tables->cyclic);
        const struct ntt_twiddle *twist = kr_hide(part->twist);
        kr_s32v v[NTT_RADIX];
        struct ntt_butterfly pending[STEPS];
        KR_UNROLL
        for (size_t step = 0; step < STEPS + 2; step++) {
            feed(v, &column, step);
            if (step < BUTTERFLIES) {
                pending[step] = start_butterfly(v, step, cyclic);
            } else if (step < STEPS) {
                const size_t i = operand_at(step);
                pending[step].sum =
                    is_negated(i)
                        ? (struct ntt_pending){v[i], ordered_mulhi_round(v[i], twist[i].quotient)}
                        : ntt_start_multiply(v[i], &twist[i]);
            }
            if (step >= 1 && step - 1 < BUTTERFLIES) {
                v[butterflies[step - 1][0]] = ntt_finish_multiply(pending[step - 1].sum, p);
            } else if (step >= 1 && step - 1 < STEPS) {
                const size_t i = operand_at(step - 1);
                v[i] = finish_twist(pending[step - 1].sum, &twist[i], p, is_negated(i));
            }
            if (step >= 2) {
                const size_t i = operand_at(step - 2);
                if (step - 2 < BUTTERFLIES)
                    v[i] = ntt_difference(&pending[step - 2], v[butterflies[step - 2][0]]);
                else
                    kr_store_s32(ntt_cell(&column, i), v[i]);
            }
        }
    }
}

static void join_outer(int32_t *restrict first, int32_t *restrict second, struct ntt_twiddle w,
                       kr_s32v p)
{
    KR_UNROLL
    for (size_t i = 0; i < NTT_RADIX; i++) {
        const kr_s32v low = ntt_load(first, i), high = ntt_load(second, i);
        ntt_store(first, i, low + high);
        ntt_store(second, i, ntt_multiply(low - high, &w, p));
    }
}

/* Undoes all layers but the two across lanes. Out: below 1.8 p. */
static void join_within_lanes(int32_t *x, const struct ntt_tables *tables)
{
    for (size_t i = 0; i < NTT_PARTS; i++)
        join_part(x + NTT_PART_START(i), tables, &tables->parts[i]);
    for (size_t i = 0; NTT_PARTS == 2 && i < NTT_BASE; i++)
        join_outer(x + ntt_group(0, i), x + ntt_group(1, i), tables->outer_join,
                   kr_splat_s32(tables->p));
}

/* What the last step needs of one prime. */
struct lifting {
    struct ntt_twiddle fourth_root;
    kr_s32v p, fractions;
    int16x4_t factors;
};

/* Each quarter's last factor takes on the sign of its run. */
KR_INLINE struct lifting lifting_of(const struct ntt_tables *t, size_t run)
{
    struct lifting prime = {t->cyclic[NTT_RADIX / 4], kr_splat_s32(t->p), t->fractions, t->factors};
    if (NTT_GOOD && t->wrap == -1) {
        prime.fractions = kr_mul_s32(prime.fractions, vmovl_s16(ntt_signs(run)));
        prime.factors = vmul_s16(prime.factors, ntt_signs(run));
    }
    return prime;
}

/* Undoes the two layers across the lanes of four vectors, but for each quarter's last factor.
 * Out: below 7.2 p. */
KR_INLINE void join_lanes(kr_s32v quarters[4], const int32_t *x, const struct lifting *prime)
{
    const int32x4x4_t y = vld4q_s32(x);
    const kr_s32v turned = ntt_multiply(y.val[2] - y.val[3], &prime->fourth_root, prime->p);
    const kr_s32v sums[] = {y.val[0] + y.val[1], y.val[2] + y.val[3]};
    quarters[0] = sums[0] + sums[1];
    quarters[2] = sums[0] - sums[1];
    quarters[1] = y.val[0] - y.val[1] + turned;
    quarters[3] = y.val[0] - y.val[1] - turned;
}

KR_INLINE kr_s16v low_halves(kr_s32v first, kr_s32v second)
{
    return vuzp1q_s16((kr_s16v)first, (kr_s16v)second);
}

/* Undoes the last two layers for eight coefficients of each quarter, and leaves the primes behind.
 *
 * Let y be a coefficient's residue modulo p, already divided by the other prime if there is one,
 * and M the product of the primes. The integer is sum(y M/p) - M round(sum(y/p)), and modulo 2^16,
 * where every prime is 1, that is sum(y) + round(sum(-y/p)). The sum of fractions is within 1/3 of
 * an integer. Its error is below 0.07 for one prime and 0.04 for a pair, so the rounding is exact.
 */
KR_INLINE void lift_vectors(kr_s16v quarters[4], const int32_t *x, const struct lifting *primes,
                            size_t count)
{
    kr_s16v low[2][4];
    kr_s32v fraction[2][4];
    KR_UNROLL
    for (size_t k = 0; k < count; k++) {
        kr_s32v y[2][4];
        KR_UNROLL
        for (size_t h = 0; h < 2; h++)
            join_lanes(y[h], x + k * NTT_LENGTH + KR_LANES32 * (4 * h), &primes[k]);
        KR_UNROLL
        for (size_t q = 0; q < 4; q++) {
            low[k][q] = low_halves(y[0][q], y[1][q]);
            KR_UNROLL
            for (size_t h = 0; h < 2; h++) {
                const kr_s32v share = vqrdmulhq_n_s32(y[h][q], primes[k].fractions[q]);
                fraction[h][q] = k ? fraction[h][q] + share : share;
            }
        }
    }
    KR_UNROLL
    for (size_t q = 0; q < 4; q++) {
        kr_u16v sum = (kr_u16v)low_halves(fraction[0][q], fraction[1][q]);
        if (count == 2)
            sum = (kr_u16v)vrshrn_high_n_s32(vrshrn_n_s32(fraction[0][q], NTT_FRACTION_BITS),
                                             fraction[1][q], NTT_FRACTION_BITS);
        KR_UNROLL
        for (size_t k = 0; k < count; k++) {
            const uint16_t factor = NTT_GOOD || q > 0 ? (uint16_t)primes[k].factors[q] : 1;
            sum = vmlaq_n_u16(sum, (kr_u16v)low[k][q], factor);
        }
        quarters[q] = (kr_s16v)sum;
    }
}

KR_INLINE void lift(int16_t *restrict out, const int32_t *x, const struct ntt_tables *first,
                    const struct ntt_tables *second, size_t count)
{
#pragma GCC unroll 1
    for (size_t run = 0; run < NTT_BASE; run++) {
        const struct lifting primes[] = {lifting_of(first, run), lifting_of(second, run)};
#pragma GCC unroll 1
        for (size_t i = 0; i < NTT_ROWS; i += KR_LANES16, x += KR_LANES32 * KR_LANES16) {
            kr_s16v quarters[4];
            lift_vectors(quarters, x, primes, count);
            KR_UNROLL
            for (size_t q = 0; q < 4; q++)
                kr_store_s16(out + ntt_source(run, q) + i, quarters[q]);
        }
    }
}

void ntt_inverse(int16_t out[NTT_LENGTH], int32_t in[NTT_LENGTH], const struct ntt_tables *tables)
{
    join_within_lanes(in, tables);
    lift(out, in, tables, tables, 1);
}

void ntt_inverse_pair(int16_t out[NTT_LENGTH], int32_t in[2 * NTT_LENGTH],
                      const struct ntt_tables *first, const struct ntt_tables *second)
{
    join_within_lanes(in, first);
    join_within_lanes(in + NTT_LENGTH, second);
    lift(out, in, first, second, 2);
}
