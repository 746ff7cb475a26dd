/* The forward transform of transform.h on x86. */
#ifndef KR_NTT_X86_FORWARD_H
#define KR_NTT_X86_FORWARD_H

#include "polymul/ntt/x86/arithmetic.h"

KR_INLINE void split(struct residues *low, struct residues *high, struct factor w, int limit,
                     struct modulus m)
{
    *high = multiply(*high, w, m);
    add_and_subtract(low, high, limit, m);
}

/* If wrap is 1, so are the first two w. */
KR_INLINE void split_outer(int16_t *out, const int16_t *in, const struct ntt_prime *prime, int wrap)
{
    const struct modulus m = modulus_of(prime, NTT_PRIME_1);
    const struct ntt_constant *roots = prime->split.outer;
    const struct factor w[] = {factor_of(roots[0]), factor_of(roots[1]), factor_of(roots[2])};
    ROLLED
    for (size_t start = 0; start < QUARTER; start += LANES) {
        const size_t i = overlapping(start, LANES, QUARTER);
        struct residues v[4];
        KR_UNROLL
        for (size_t j = 0; j < 4; j++)
            v[j] = load(in + j * QUARTER + i, KR_Q / 2);
        if (wrap == 1) {
            add_and_subtract(&v[0], &v[2], INT16_MAX, m);
            add_and_subtract(&v[1], &v[3], INT16_MAX, m);
            add_and_subtract(&v[0], &v[1], NTT_OUTER_BOUND, m);
        } else {
            split(&v[0], &v[2], w[0], INT16_MAX, m);
            split(&v[1], &v[3], w[0], INT16_MAX, m);
            split(&v[0], &v[1], w[1], NTT_OUTER_BOUND, m);
        }
        split(&v[2], &v[3], w[2], NTT_OUTER_BOUND, m);
        KR_UNROLL
        for (size_t j = 0; j < 4; j++)
            kr_store_s16(out + j * QUARTER + i, v[j].x);
    }
}

/* A small operand's products need no reduction. */
static void split_outer_small(int16_t *out, const int16_t *in, const struct ntt_prime *prime)
{
    const kr_s16v first = kr_splat_s16(prime->plain[0]);
    const kr_s16v w[] = {kr_splat_s16(prime->plain[1]), kr_splat_s16(prime->plain[2])};
    const kr_s16v both[] = {kr_splat_s16(prime->plain_products[0]),
                            kr_splat_s16((int16_t)-prime->plain_products[1])};
    ROLLED
    for (size_t start = 0; start < QUARTER; start += LANES) {
        const size_t i = overlapping(start, LANES, QUARTER);
        kr_s16v a[4];
        KR_UNROLL
        for (size_t j = 0; j < 4; j++)
            a[j] = kr_load_s16(in + j * QUARTER + i);
        const kr_s16v even[] = {kr_mla_s16(a[0], a[2], first), kr_mls_s16(a[0], a[2], first)};
        KR_UNROLL
        for (size_t j = 0; j < 2; j++) {
            const kr_s16v odd = kr_mla_s16(kr_mul_s16(a[1], w[j]), a[3], both[j]);
            kr_store_s16(out + 2 * j * QUARTER + i, even[j] + odd);
            kr_store_s16(out + (2 * j + 1) * QUARTER + i, even[j] - odd);
        }
    }
}

/* A tile is eight coefficients of each factor. Each layer is followed by one step of the
 * transposition, so that shuffles run beside products. Lane i ends with the factor whose number has
 * the three bits of i reversed. */
KR_INLINE void split_tile(int16_t *out, const int16_t *in, const struct factor w[3],
                          struct modulus m)
{
    struct residues v[8];
    KR_UNROLL
    for (size_t j = 0; j < 8; j++)
        v[j] = (struct residues){load_quarters(in + j * NTT_DEGREE), NTT_OUTER_BOUND};
    KR_UNROLL
    for (size_t layer = 0; layer < 3; layer++) {
        const size_t half = 4 >> layer;
        KR_UNROLL
        for (size_t pair = 0; pair < 4; pair++) {
            struct residues *low = &v[lower_of(pair, half)];
            split(low, low + half, w[layer], half == 1 ? NTT_MIDDLE_BOUND : INT16_MAX, m);
            interleave(&low->x, &low[half].x, layer);
        }
    }
    KR_UNROLL
    for (size_t j = 0; j < 8; j++)
        kr_store_s16(out + j * LANES, v[j].x);
}

static void split_middle(int16_t *out, const int16_t *in, const struct ntt_prime *prime)
{
    const struct modulus m = modulus_of(prime, NTT_PRIME_1);
    const struct ntt_constants *roots = prime->split.middle;
    ROLLED
    for (size_t lane = 0; lane < ALL_LANES; lane += LANES) {
        const struct factor w[] = {factor_at(&roots[0], lane), factor_at(&roots[1], lane),
                                   factor_at(&roots[2], lane)};
        ROLLED
        for (size_t start = 0; start < NTT_DEGREE; start += 8) {
            const size_t i = overlapping(start, 8, NTT_DEGREE);
            split_tile(out + place_of(lane, i), in + lane * NTT_DEGREE + i, w, m);
        }
    }
}

/* Out: below the bound. Where reducing one operand of the last butterflies cannot reach that, their
 * results are reduced instead. */
KR_INLINE void split_inner(int16_t *x, const struct ntt_prime *prime, int bound)
{
    const struct modulus m = modulus_of(prime, NTT_PRIME_1);
    const struct ntt_constants *roots = prime->split.inner;
    const int limit = bound > NTT_PRIME_1 ? bound - 1 : INT16_MAX;
    ROLLED
    for (size_t lane = 0; lane < ALL_LANES; lane += LANES) {
        ROLLED
        for (size_t i = 0; i < NTT_BASE; i++) {
            struct residues v[NTT_ROWS];
            KR_UNROLL
            for (size_t row = 0; row < NTT_ROWS; row++)
                v[row] = load(x + place_of(lane, row * NTT_BASE + i), NTT_MIDDLE_BOUND);
#if NTT_ROWS == 4
            split(&v[0], &v[2], factor_at(roots, lane), INT16_MAX, m);
            split(&v[1], &v[3], factor_at(roots, lane), INT16_MAX, m);
#endif
            KR_UNROLL
            for (size_t row = 0; row < NTT_ROWS; row += 2)
                split(&v[row], &v[row + 1], last_root(roots, row, lane), limit, m);
            KR_UNROLL
            for (size_t row = 0; row < NTT_ROWS; row++)
                kr_store_s16(x + place_of(lane, row * NTT_BASE + i),
                             stated(within(v[row], bound - 1, m), bound - 1));
        }
    }
}

static void forward(int16_t *out, const int16_t *in, const struct ntt_tables *tables, bool right)
{
    KR_ALIGNED int16_t quarters[NTT_LENGTH];
    for (size_t k = 0; k < tables->count; k++, out += NTT_LENGTH) {
        const struct ntt_prime *prime = &tables->primes[k];
        if (right && tables->small)
            split_outer_small(quarters, in, prime);
        else if (tables->wrap == 1)
            split_outer(quarters, in, prime, 1);
        else
            split_outer(quarters, in, prime, -1);
        split_middle(out, quarters, prime);
        if (right)
            split_inner(out, prime, NTT_RHS_BOUND);
        else
            split_inner(out, prime, NTT_FORWARD_BOUND);
    }
}

#endif
