/* The inverse transform of transform.h on x86. */
#ifndef KR_NTT_X86_INVERSE_H
#define KR_NTT_X86_INVERSE_H

#include "polymul/ntt/x86/arithmetic.h"

/* The last digit of a result is its true value, and not only congruent to it, if the two cannot
 * differ by its prime. That is so if it comes from multiplying a value within these limits. The
 * lower digits move the true value by at most 16. */
#define ROOM(p, value) (((p) / 2 - 2 - 16 - (value)) * 65536LL / ((p) / 2))

enum {
    INNER_BOUND = NTT_BLOCKS == 64 ? NTT_MULTIPLIED(2 * NTT_DOT_BOUND) : 5700,
    MIDDLE_BOUND = NTT_BLOCKS == 64 ? 4060 : 6000,
    OUTER_BOUND = NTT_BLOCKS == 64 ? 4 * MIDDLE_BOUND : 12000,
    PAIR_ROOM = ROOM(NTT_PRIME_1, KR_N *(KR_Q / 2) * KR_MAX_WEIGHT / NTT_PRIME_0),
    TRIPLE_ROOM =
        ROOM(NTT_PRIME_2, 1LL * KR_N * (KR_Q / 2) * (KR_Q / 2) / NTT_PRIME_0 / NTT_PRIME_1),
};

_Static_assert(PAIR_ROOM >= NTT_SHRUNK(INT16_MAX, NTT_PRIME_1) &&
                   TRIPLE_ROOM >= NTT_SHRUNK(INT16_MAX, NTT_PRIME_2),
               "the primes cannot hold the products");

KR_INLINE void join(struct residues *low, struct residues *high, struct factor w, struct modulus m)
{
    add_and_subtract(low, high, INT16_MAX, m);
    *high = multiply(*high, w, m);
}

KR_INLINE void join_inner(int16_t *x, const struct ntt_prime *prime, struct modulus m)
{
    const struct ntt_constants *roots = prime->join.inner;
    const struct factor scale = factor_of(prime->scale);
    ROLLED
    for (size_t lane = 0; lane < ALL_LANES; lane += LANES) {
        ROLLED
        for (size_t i = 0; i < NTT_BASE; i++) {
            struct residues v[NTT_ROWS];
            KR_UNROLL
            for (size_t row = 0; row < NTT_ROWS; row++)
                v[row] = load(x + place_of(lane, row * NTT_BASE + i), NTT_DOT_BOUND);
            KR_UNROLL
            for (size_t row = 0; row < NTT_ROWS; row += 2) {
                join(&v[row], &v[row + 1], last_root(roots, row, lane), m);
                v[row] = multiply(v[row], scale, m);
            }
#if NTT_ROWS == 4
            join(&v[0], &v[2], factor_at(roots, lane), m);
            join(&v[1], &v[3], factor_at(roots, lane), m);
#endif
            KR_UNROLL
            for (size_t row = 0; row < NTT_ROWS; row++)
                kr_store_s16(x + place_of(lane, row * NTT_BASE + i),
                             stated(within(v[row], INNER_BOUND, m), INNER_BOUND));
        }
    }
}

/* Each step of the transposition takes the top bit from the lanes' numbers, which is the next
 * layer's. So vector j ends with the factor whose number has the three bits of j reversed. */
KR_INLINE void join_tile(int16_t *out, const int16_t *in, const struct factor w[3],
                         struct modulus m)
{
    static const uint8_t factors[] = {0, 4, 2, 6, 1, 5, 3, 7};
    struct residues v[8];
    KR_UNROLL
    for (size_t j = 0; j < 8; j++)
        v[j] = load(in + j * LANES, INNER_BOUND);
    KR_UNROLL
    for (size_t layer = 0; layer < 3; layer++) {
        const size_t half = 4 >> layer;
        KR_UNROLL
        for (size_t pair = 0; pair < 4; pair++) {
            struct residues *low = &v[lower_of(pair, half)];
            interleave(&low->x, &low[half].x, 0);
            join(low, low + half, w[2 - layer], m);
        }
    }
    KR_UNROLL
    for (size_t j = 0; j < 8; j++)
        store_quarters(out + (size_t)factors[j] * NTT_DEGREE,
                       stated(within(v[j], MIDDLE_BOUND, m), MIDDLE_BOUND));
}

KR_INLINE void join_middle(int16_t *out, const int16_t *in, const struct ntt_prime *prime,
                           struct modulus m)
{
    const struct ntt_constants *roots = prime->join.middle;
    ROLLED
    for (size_t lane = 0; lane < ALL_LANES; lane += LANES) {
        const struct factor w[] = {factor_at(&roots[0], lane), factor_at(&roots[1], lane),
                                   factor_at(&roots[2], lane)};
        ROLLED
        for (size_t start = 0; start < NTT_DEGREE; start += 8) {
            const size_t i = overlapping(start, 8, NTT_DEGREE);
            join_tile(out + lane * NTT_DEGREE + i, in + place_of(lane, i), w, m);
        }
    }
}

/* If wrap is 1, so are the first two 1/w. */
KR_INLINE void join_outer(int16_t *out, const int16_t *in, const struct ntt_prime *prime, int wrap,
                          struct modulus m)
{
    const struct ntt_constant *roots = prime->join.outer;
    const struct factor w[] = {factor_of(roots[0]), factor_of(roots[1]), factor_of(roots[2])};
    ROLLED
    for (size_t start = 0; start < QUARTER; start += LANES) {
        const size_t i = overlapping(start, LANES, QUARTER);
        struct residues v[4];
        KR_UNROLL
        for (size_t j = 0; j < 4; j++)
            v[j] = load(in + j * QUARTER + i, MIDDLE_BOUND);
        join(&v[2], &v[3], w[2], m);
        if (wrap == 1) {
            add_and_subtract(&v[0], &v[1], INT16_MAX, m);
            add_and_subtract(&v[0], &v[2], INT16_MAX, m);
            add_and_subtract(&v[1], &v[3], INT16_MAX, m);
        } else {
            join(&v[0], &v[1], w[1], m);
            join(&v[0], &v[2], w[0], m);
            join(&v[1], &v[3], w[0], m);
        }
        KR_UNROLL
        for (size_t j = 0; j < 4; j++)
            kr_store_s16(out + j * QUARTER + i, stated(within(v[j], OUTER_BOUND, m), OUTER_BOUND));
    }
}

/* Modulo one prime. It destroys `in`, and passes through `scratch`. */
static KR_NOINLINE void join_layers(int16_t *out, int16_t *in, int16_t *scratch,
                                    const struct ntt_prime *prime, int wrap)
{
    const struct modulus m = modulus_of(prime, NTT_PRIME_1);
    join_inner(in, prime, m);
    join_middle(scratch, in, prime, m);
    if (wrap == 1)
        join_outer(out, scratch, prime, 1, m);
    else
        join_outer(out, scratch, prime, -1, m);
}

/* (a - digit) times an inverse. */
KR_INLINE struct residues next_digit(struct residues a, struct residues digit,
                                     struct factor inverse, int limit, struct modulus m)
{
    const struct residues difference = {a.x - digit.x, a.bound + digit.bound};
    stated(difference, INT16_MAX);
    return multiply(within(difference, limit, m), inverse, m);
}

/* Leaves the primes behind by Garner's method: the integer is d0 + p0 (d1 + p1 d2), where any digit
 * but the last may be any residue. */
KR_INLINE void lift(int16_t *out, const int16_t *in, const struct ntt_prime *primes, size_t count)
{
    static const struct ntt_constant constants[] = NTT_INVERSES;
    const struct ntt_constant *inverses = kr_hide(constants);
    const struct factor w[] = {factor_of(inverses[0]), factor_of(inverses[1]),
                               factor_of(inverses[2])};
    const struct modulus m[] = {modulus_of(&primes[0], NTT_PRIME_0),
                                modulus_of(&primes[1], NTT_PRIME_1),
                                modulus_of(&primes[2], NTT_PRIME_2)};
    ROLLED
    for (size_t i = 0; i < NTT_LENGTH; i += LANES) {
        const struct residues d0 = load(in + i, OUTER_BOUND);
        const struct residues d1 = next_digit(load(in + NTT_LENGTH + i, OUTER_BOUND), d0, w[0],
                                              count == 2 ? PAIR_ROOM : INT16_MAX, m[1]);
        kr_s16v upper = d1.x;
        if (count == 3) {
            const struct residues third = load(in + 2 * NTT_LENGTH + i, OUTER_BOUND);
            const struct residues rest = next_digit(third, d0, w[1], INT16_MAX, m[2]);
            upper = kr_mla_s16(upper, next_digit(rest, d1, w[2], TRIPLE_ROOM, m[2]).x, m[1].p);
        }
        kr_store_s16(out + i, kr_mla_s16(d0.x, upper, m[0].p));
    }
}

KR_INLINE void inverse(int16_t *out, int16_t *in, const struct ntt_tables *tables, size_t count)
{
    KR_ALIGNED int16_t residues[3 * NTT_LENGTH];
    for (size_t k = 0; k < count; k++)
        join_layers(residues + k * NTT_LENGTH, in + k * NTT_LENGTH, out, &tables->primes[k],
                    tables->wrap);
    lift(out, residues, tables->primes, count);
}

#endif
