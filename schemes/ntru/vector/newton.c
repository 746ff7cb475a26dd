/* Lifts v = 1/a from modulo 2 to modulo q.
 *
 * If 1 - a*v = 2^k * e modulo Phi, then 1/a = v * (1 + 2^k * e + 2^2k * e^2 + ...). Newton's step
 * keeps two terms. But modulo 2, e^2 is just e(x^2), so the same two products give 2k + 1 bits
 * here. So half of q's bits, rounded down, suffice before the last step. The precision goes 1, 3,
 * then 6 or 7; or 1, 2, 5, whose first step needs its second product only modulo 2.
 *
 * On x86 a product with a binary polynomial is cheaper than any other. On AVX-512 it is so cheap
 * that the steps before the last find one bit each, by Hensel's method. */
#include "polymul/narrow/bounds.h"
#include "schemes/ntru/bounds.h"
#include "schemes/ntru/poly.h"
#include "schemes/ntru/vector/binary.h"
#include "schemes/ternary/vector/arithmetic.h"

#if KR_X86
#include "schemes/ntru/x86/subsets.h"
#else
#define SUBSETS_STACK 0
#endif

#define START_BITS (KR_LOG_Q / 2)
_Static_assert(START_BITS >= 5 && KR_LOG_Q - START_BITS <= 7, "no chain of steps for this q");

static void to_bytes(struct ntru_bytes *restrict out, const struct ntru_poly *restrict a)
{
    FOR_EACH_VECTOR (i, KR_LANES8)
        kr_store_u8(&out->c[i],
                    kr_low_bytes(kr_load_u16(&a->c[i]), kr_load_u16(&a->c[i + KR_LANES16])));
}

/* e = (1 - av) / 2^bits, reduced modulo Phi. The division is exact, so the shift drops the 1 that
 * the other coefficients lack. `e` may be `av`. */
KR_INLINE void find_error(struct ntru_bytes *e, const struct ntru_bytes *av, int bits)
{
    const kr_u8v last = kr_splat_u8(av->c[KR_N - 1]) + 1;
    FOR_EACH_VECTOR (i, KR_LANES8)
        kr_store_u8(&e->c[i], (last - kr_load_u8(&av->c[i])) >> bits);
    ZERO_FROM(e->c, KR_N);
}

/* out = e + 2^bits * e(x^2). Putting x^2 for x interleaves the two halves of e. */
static void add_square(struct ntru_bytes *restrict out, const struct ntru_bytes *restrict e,
                       int bits)
{
    const kr_u8v scale = kr_splat_u8((uint8_t)(1 << bits));
    FOR_EACH_VECTOR (i, 32) {
        KR_UNROLL
        for (size_t j = 0; KR_LANES8 * j < 32; j++) {
            const kr_u8v square = kr_interleave(&e->c[i >> 1], &e->c[(KR_N + 1 + i) >> 1], j);
            const size_t first = i + KR_LANES8 * j;
            kr_store_u8(&out->c[first],
                        kr_load_u8(&e->c[first]) + KR_MULTIPLY_BYTES(scale, square));
        }
    }
    ZERO_FROM(out->c, KR_N);
}

/* out = a * v modulo 2^bits, where v has `known` correct bits. With one, it is binary. */
KR_INLINE void times_inverse(struct ntru_bytes *out, const struct ntru_bytes *a,
                             const struct ntru_bytes *v, int known, int bits)
{
#if KR_X86
    if (known == 1) {
        multiply_by_binary(out, a, v);
        return;
    }
#endif
    (void)known;
    kr_multiply_bytes(out->c, a->c, v->c, bits);
}

/* What v lacks, over 2^from, to go from `from` correct bits to `to`, at most 2*from + 1. */
KR_INLINE void find_correction(struct ntru_bytes *out, const struct ntru_bytes *v,
                               const struct ntru_bytes *e, int from, int to)
{
    if (to > 2 * from) {
        add_square(out, e, from);
        e = out;
    }
    times_inverse(out, e, v, from, to - from);
}

KR_INLINE void correct(struct ntru_bytes *v, const struct ntru_bytes *correction, int bits)
{
    FOR_EACH_VECTOR (i, KR_LANES8)
        kr_store_u8(&v->c[i], kr_load_u8(&v->c[i]) + (kr_load_u8(&correction->c[i]) << bits));
}

#if KR_X86 == 512

/* From one correct bit to START_BITS. */
KR_INLINE void lift(struct ntru_bytes *v, const struct ntru_bytes *a)
{
    struct subset_sums sums;
    struct ntru_bytes av = {0}, bit = *v;
    struct ntru_bits first, next;

    sum_subsets(&sums, a);
    ntru_to_bits(&first, v);
#pragma GCC unroll 1
    for (int known = 1; known < START_BITS; known++) {
        multiply_by_subsets(&bit, &sums, &bit);
        correct(&av, &bit, known - 1);
        find_error(&bit, &av, known);
        ntru_to_bits(&next, &bit);
        ntru_multiply_bits(&next, &next, &first);
        ntru_from_bits(&bit, &next);
        correct(v, &bit, known);
    }
}

#else

/* From one correct bit to two. */
KR_INLINE void add_second_bit(struct ntru_bytes *v, const struct ntru_bytes *a)
{
    struct ntru_bytes t;
    struct ntru_bits v_bits, e_bits;

    times_inverse(&t, a, v, 1, 2);
    find_error(&t, &t, 1);
    ntru_to_bits(&v_bits, v);
    ntru_to_bits(&e_bits, &t);
    ntru_multiply_bits(&v_bits, &v_bits, &e_bits);
    ntru_from_bits(&t, &v_bits);
    correct(v, &t, 1);
}

KR_INLINE void refine(struct ntru_bytes *v, const struct ntru_bytes *a, int from, int to)
{
    struct ntru_bytes e, correction;

    times_inverse(&e, a, v, from, to);
    find_error(&e, &e, from);
    find_correction(&correction, v, &e, from, to);
    correct(v, &correction, from);
}

KR_INLINE void lift(struct ntru_bytes *v, const struct ntru_bytes *a)
{
    if (START_BITS == 5)
        add_second_bit(v, a);
    else
        refine(v, a, 1, 3);
    refine(v, a, START_BITS / 2, START_BITS);
}

#endif

/* Out: START_BITS correct bits. */
void KR_SET_NAME(start_inverse)(struct ntru_poly *v, const struct ntru_poly *a)
{
    struct ntru_bytes low, inverse;

    to_bytes(&low, a);
    ntru_invert_mod_2(&inverse, &low);
    lift(&inverse, &low);

    FOR_EACH_VECTOR (i, KR_LANES16)
        kr_store_u16(&v->c[i], kr_load_wide(&inverse.c[i]));
}

void KR_SET_NAME(finish_inverse)(struct ntru_poly *v, const struct ntru_poly *av)
{
    struct ntru_bytes low, e, correction;

    const kr_u16v last = kr_splat_u16((uint16_t)av->c[KR_N - 1]) + 1;
    FOR_EACH_VECTOR (i, KR_LANES16)
        kr_store_narrow(&e.c[i], (last - kr_load_u16(&av->c[i])) >> START_BITS);
    ZERO_FROM(e.c, KR_N);

    to_bytes(&low, v);
    find_correction(&correction, &low, &e, START_BITS, KR_LOG_Q);
    FOR_EACH_VECTOR (i, KR_LANES16)
        kr_store_u16(&v->c[i],
                     kr_load_u16(&v->c[i]) + KR_LOAD_SHIFTED(&correction.c[i], START_BITS));
}

size_t ntru_inverse_stack(void)
{
    return 5 * sizeof(struct ntru_bytes) + kr_larger(kr_multiply_bytes_stack, SUBSETS_STACK);
}
