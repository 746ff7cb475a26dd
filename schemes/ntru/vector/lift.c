/* Lift(m): m itself in HPS, and (x - 1) * S3(m / (x - 1)) in HRSS. */
#include "schemes/ntru/vector/arithmetic.h"

#if NTRU_HRSS

/* Subtracting t*Phi makes the coefficients sum to 0 modulo 3. Then x - 1 divides the result, and
 * the quotient is minus its running sum. That sum ends at 0, so it is reduced modulo Phi.
 *
 * A vector's own sums are within 2 * KR_LANES8, and the carry grows by at most 1 a vector. */
_Static_assert(KR_PADDED / KR_LANES8 + 2 * KR_LANES8 <= INT8_MAX, "running sums overflow");

void ntru_add_lift(struct ntru_poly *restrict a, const struct ntru_ternary *restrict m, int sign)
{
    kr_s8v sums = kr_splat_s8(0);
    FOR_EACH_VECTOR (i, KR_LANES8)
        sums += kr_load_s8(&m->c[i]);
    const int8_t total = kr_sum_lanes_narrow(centre_mod_3(sums));
    const kr_s8v t = centre_mod_3(KR_MULTIPLY_BYTES(kr_splat_s8(total), KR_N % 3));

    kr_s8v carry = kr_splat_s8(0), previous = carry;
    FOR_EACH_VECTOR (i, KR_LANES8) {
        const kr_s8v own = kr_running_sums(t - kr_load_s8(&m->c[i]));
        const kr_s8v quotient = centre_mod_3(own + carry);
        carry += centre_mod_3(kr_splat_last(own));
        kr_add_scaled(&a->c[i], kr_shift_in_s8(previous, quotient) - quotient,
                      kr_splat_s8((int8_t)sign));
        previous = quotient;
    }
    ZERO_FROM(a->c, KR_N);
}

#else

void ntru_add_lift(struct ntru_poly *restrict a, const struct ntru_ternary *restrict m, int sign)
{
    FOR_EACH_VECTOR (i, KR_LANES8)
        kr_add_scaled(&a->c[i], kr_load_s8(&m->c[i]), kr_splat_s8((int8_t)sign));
}

#endif
