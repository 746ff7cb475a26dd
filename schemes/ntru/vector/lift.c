/* Lift(m): m itself in HPS, and (x - 1) * S3(m / (x - 1)) in HRSS. */
#include "schemes/ntru/poly.h"
#include "schemes/ternary/vector/arithmetic.h"

#if NTRU_HRSS

/* Subtracting t*Phi makes the coefficients sum to 0 modulo 3. Then x - 1 divides the result, and
 * the quotient is minus its running sum. That sum ends at 0, so it is reduced modulo Phi.
 *
 * A group's own sums are within 2 * GROUP, and the carry grows by at most 1 a group. */
#define GROUP (48 / KR_LANES8 * KR_LANES8)
_Static_assert(KR_CEIL_DIV(KR_PADDED, GROUP) + 2 * GROUP <= INT8_MAX, "running sums overflow");

struct division {
    kr_s8v t, sign;
    kr_s8v carry, previous; /* the sum of the groups before, and their last quotients */
};

KR_INLINE void add_group(struct division *d, int16_t *restrict a, const int8_t *restrict m,
                         size_t count)
{
    kr_s8v own[GROUP / KR_LANES8], earlier = kr_splat_s8(0);
    KR_UNROLL
    for (size_t i = 0; KR_LANES8 * i < count; i++) {
        own[i] = kr_running_sums(d->t - kr_load_s8(&m[KR_LANES8 * i])) + earlier;
        earlier = kr_splat_last(own[i]);
    }
    KR_UNROLL
    for (size_t i = 0; KR_LANES8 * i < count; i++) {
        const kr_s8v quotient = centre_mod_3(own[i] + d->carry);
        kr_add_scaled(&a[KR_LANES8 * i], kr_shift_in_s8(d->previous, quotient) - quotient, d->sign);
        d->previous = quotient;
    }
    d->carry += centre_mod_3(earlier);
}

void ntru_add_lift(struct ntru_poly *restrict a, const struct ntru_ternary *restrict m, int sign)
{
    kr_s8v sums = kr_splat_s8(0);
    FOR_EACH_VECTOR (i, KR_LANES8)
        sums += kr_load_s8(&m->c[i]);
    const int8_t total = kr_sum_lanes_narrow(centre_mod_3(sums));
    const kr_s8v t = centre_mod_3(KR_MULTIPLY_BYTES(kr_splat_s8(total), KR_N % 3));

    struct division division = {.t = t, .sign = kr_splat_s8((int8_t)sign)};
    const size_t rest = KR_PADDED % GROUP, whole = KR_PADDED - rest;
    for (size_t i = 0; i < whole; i += GROUP)
        add_group(&division, &a->c[i], &m->c[i], GROUP);
    add_group(&division, &a->c[whole], &m->c[whole], rest);
    ZERO_FROM(a->c, KR_N);
}

#else

void ntru_add_lift(struct ntru_poly *restrict a, const struct ntru_ternary *restrict m, int sign)
{
    FOR_EACH_VECTOR (i, KR_LANES8)
        kr_add_scaled(&a->c[i], kr_load_s8(&m->c[i]), kr_splat_s8((int8_t)sign));
}

#endif
