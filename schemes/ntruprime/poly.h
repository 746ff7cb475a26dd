/* The kernels of one set of Streamlined NTRU Prime, which each back end defines. All run in
 * constant time. Meson defines the ring, PRIME_WEIGHT, and the bytes of the two long encodings. */
#ifndef KR_NTRUPRIME_POLY_H
#define KR_NTRUPRIME_POLY_H

#include "schemes/ternary/sort.h"

#define PRIME_HALF_Q (KR_Q / 2)
#define PRIME_SAMPLE_BYTES (4 * (size_t)KR_N)
#define PRIME_SMALL_BYTES KR_CEIL_DIV(KR_N, 4)

/* In both kinds of polynomial, the coefficients from n on are zero. */

/* Values -1, 0 and 1. */
struct prime_small {
    KR_ALIGNED int8_t c[KR_PADDED];
};

/* Values below q in size. */
struct prime_poly {
    KR_ALIGNED int16_t c[KR_PADDED];
};

#define prime_sample_small KR_SET_NAME(sample_small)
#define prime_sample_short KR_SET_NAME(sample_short)
#define prime_pack_small KR_SET_NAME(pack_small)
#define prime_unpack_small KR_SET_NAME(unpack_small)
#define prime_pack_full KR_SET_NAME(pack_full)
#define prime_unpack_full KR_SET_NAME(unpack_full)
#define prime_pack_rounded KR_SET_NAME(pack_rounded)
#define prime_unpack_rounded KR_SET_NAME(unpack_rounded)
#define prime_reduce_mod_3 KR_SET_NAME(reduce_mod_3)
#define prime_multiply_mod_3 KR_SET_NAME(multiply_mod_3)
#define prime_invert_mod_3 KR_SET_NAME(invert_mod_3)
#define prime_multiply_mod_3_stack KR_SET_NAME(multiply_mod_3_stack)

void prime_sample_small(struct prime_small *out, const uint8_t bytes[PRIME_SAMPLE_BYTES]);
/* Out: PRIME_WEIGHT coefficients are not zero. It takes KR_SORT_STACK. */
void prime_sample_short(struct prime_small *out, const uint8_t bytes[PRIME_SAMPLE_BYTES]);

void prime_pack_small(uint8_t out[PRIME_SMALL_BYTES], const struct prime_small *a);
/* The digit 3, which no encoding has, gives 0. */
void prime_unpack_small(struct prime_small *out, const uint8_t bytes[PRIME_SMALL_BYTES]);

/* Encode and Decode. Any bytes decode, to centred values. */
void prime_pack_full(uint8_t out[PRIME_FULL_BYTES], const struct prime_poly *a);
void prime_unpack_full(struct prime_poly *out, const uint8_t bytes[PRIME_FULL_BYTES]);
/* It encodes Round(a). */
void prime_pack_rounded(uint8_t out[PRIME_ROUNDED_BYTES], const struct prime_poly *a);
void prime_unpack_rounded(struct prime_poly *out, const uint8_t bytes[PRIME_ROUNDED_BYTES]);

/* out = 3a, centred modulo q and then modulo 3. */
void prime_reduce_mod_3(struct prime_small *out, const struct prime_poly *a);
/* `out` may be an operand. */
void prime_multiply_mod_3(struct prime_small *out, const struct prime_small *a,
                          const struct prime_small *b);
/* Returns a mask that is set if there is no inverse. Then `out` is some small polynomial. */
uint32_t prime_invert_mod_3(struct prime_small *out, const struct prime_small *a);

/* The stack of the kernels that take much. See common/stack.h. */
#define PRIME_PACK_STACK (2 * sizeof(struct prime_poly))
#define PRIME_INVERT_MOD_3_STACK (8 * sizeof(struct prime_small))
size_t prime_multiply_mod_3_stack(void);

#endif
