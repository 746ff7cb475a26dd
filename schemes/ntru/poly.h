/* NTRU's polynomials, and the kernels that each back end implements. All run in constant time.
 *
 * Products are cyclic, and Phi = 1 + x + ... + x^(n-1). A polynomial that is reduced modulo Phi has
 * a last coefficient of zero. In every type the coefficients from n on are zero, in operands and in
 * results. A result overlaps no operand unless the kernel works in place. */
#ifndef KR_NTRU_POLY_H
#define KR_NTRU_POLY_H

#include "schemes/ntru/params.h"
#include "schemes/ternary/sort.h"

/* Any values, which count modulo q. */
struct ntru_poly {
    KR_ALIGNED int16_t c[KR_PADDED];
};

/* Values -1, 0 and 1, reduced modulo Phi. */
struct ntru_ternary {
    KR_ALIGNED int8_t c[KR_PADDED];
};

/* Any values, which count modulo 2^8 or a smaller power of two. */
struct ntru_bytes {
    KR_ALIGNED uint8_t c[KR_PADDED];
};

#define ntru_sample_iid KR_SET_NAME(sample_iid)
#define ntru_correlate KR_SET_NAME(correlate)
#define ntru_sample_fixed_type KR_SET_NAME(sample_fixed_type)
#define ntru_not_fixed_type KR_SET_NAME(not_fixed_type)
#define ntru_pack_trits KR_SET_NAME(pack_trits)
#define ntru_unpack_trits KR_SET_NAME(unpack_trits)
#define ntru_pack KR_SET_NAME(pack)
#define ntru_unpack_reduced KR_SET_NAME(unpack_reduced)
#define ntru_unpack_sum_zero KR_SET_NAME(unpack_sum_zero)
#define ntru_widen KR_SET_NAME(widen)
#define ntru_narrow KR_SET_NAME(narrow)
#define ntru_reduce_mod_phi KR_SET_NAME(reduce_mod_phi)
#define ntru_times_g_factor KR_SET_NAME(times_g_factor)
#define ntru_add_lift KR_SET_NAME(add_lift)
#define ntru_reduce_mod_3 KR_SET_NAME(reduce_mod_3)
#define ntru_multiply_mod_3 KR_SET_NAME(multiply_mod_3)
#define ntru_invert_mod_3 KR_SET_NAME(invert_mod_3)
#define ntru_invert_mod_2 KR_SET_NAME(invert_mod_2)
#define ntru_start_inverse KR_SET_NAME(start_inverse)
#define ntru_finish_inverse KR_SET_NAME(finish_inverse)
#define ntru_multiply_mod_3_stack KR_SET_NAME(multiply_mod_3_stack)
#define ntru_invert_mod_3_stack KR_SET_NAME(invert_mod_3_stack)
#define ntru_inverse_stack KR_SET_NAME(inverse_stack)

/* Sampling */

void ntru_sample_iid(struct ntru_ternary *out, const uint8_t bytes[NTRU_IID_BYTES]);
/* HRSS only. Turns Iid into IidPlus: negates the even coefficients if sum a[i]*a[i+1] < 0. */
void ntru_correlate(struct ntru_ternary *a);
/* HPS only. */
void ntru_sample_fixed_type(struct ntru_ternary *out, const uint8_t bytes[NTRU_FIXED_TYPE_BYTES]);
/* HPS only. A mask that is set unless 1 and -1 each occur NTRU_HALF_WEIGHT times. */
uint32_t ntru_not_fixed_type(const struct ntru_ternary *a);

/* Trits */

void ntru_pack_trits(uint8_t bytes[NTRU_TRIT_BYTES], const struct ntru_ternary *a);
/* Digit j of a byte is floor(byte / 3^j) mod 3, also for bytes above 242. */
void ntru_unpack_trits(struct ntru_ternary *out, const uint8_t bytes[NTRU_TRIT_BYTES]);

/* Strings of all coefficients but the last, modulo q. Unpacking ignores the unused bits. */

/* Writes a SumZero string, or a Reduced one if `a` is reduced modulo Phi. */
void ntru_pack(uint8_t bytes[NTRU_POLY_BYTES], const struct ntru_poly *a);
/* The last coefficient becomes zero. */
void ntru_unpack_reduced(struct ntru_poly *out, const uint8_t bytes[NTRU_POLY_BYTES]);
/* The last coefficient becomes minus the sum of the others. */
void ntru_unpack_sum_zero(struct ntru_poly *out, const uint8_t bytes[NTRU_POLY_BYTES]);

/* Linear maps modulo q */

/* The same signed values, as a small operand of a multiplier needs them. */
void ntru_widen(struct ntru_poly *out, const struct ntru_ternary *a);
/* Reduces modulo Phi. Returns a mask that is set unless each coefficient is then -1, 0 or 1 modulo
 * q. Out: those values if the mask is clear, and otherwise some ternary polynomial. */
uint32_t ntru_narrow(struct ntru_ternary *out, const struct ntru_poly *a);
void ntru_reduce_mod_phi(struct ntru_poly *a);
/* Multiplies by G/g, which is 3 in HPS and 3(x - 1) in HRSS. */
void ntru_times_g_factor(struct ntru_poly *a);
/* a += sign * Lift(m), for a public sign of 1 or -1. */
void ntru_add_lift(struct ntru_poly *a, const struct ntru_ternary *m, int sign);

/* Arithmetic modulo (3, Phi) */

/* Centres each coefficient modulo q, then reduces. */
void ntru_reduce_mod_3(struct ntru_ternary *out, const struct ntru_poly *a);
/* The operands' last coefficients need not be zero. `out` may be an operand. */
void ntru_multiply_mod_3(struct ntru_ternary *out, const struct ntru_ternary *a,
                         const struct ntru_ternary *b);
/* Zero gives zero. */
void ntru_invert_mod_3(struct ntru_ternary *out, const struct ntru_ternary *a);

/* Inversion modulo (2^k, Phi). Only the product between start and finish is needed modulo q, so
 * only that one goes to the multiplier. */

/* Out: values 0 and 1, reduced modulo Phi. Zero gives zero. */
void ntru_invert_mod_2(struct ntru_bytes *out, const struct ntru_bytes *a);
/* v = 1/a to about half of the bits of q: as many as this back end's ntru_finish_inverse needs. */
void ntru_start_inverse(struct ntru_poly *v, const struct ntru_poly *a);
/* In: v from ntru_start_inverse, and av = a*v. Out: v = 1/a modulo (q, Phi), not reduced. */
void ntru_finish_inverse(struct ntru_poly *v, const struct ntru_poly *av);

/* The stack of the kernels that take much. See common/stack.h. */

#define NTRU_SAMPLE_STACK (NTRU_HRSS ? 0 : KR_SORT_STACK)
size_t ntru_multiply_mod_3_stack(void);
size_t ntru_invert_mod_3_stack(void);
/* For ntru_start_inverse and ntru_finish_inverse. */
size_t ntru_inverse_stack(void);

#endif
