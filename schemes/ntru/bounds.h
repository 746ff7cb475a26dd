/* Asserts the bounds of poly.h, most of which its types state. See common/bounds.h. */
#ifndef KR_NTRU_BOUNDS_H
#define KR_NTRU_BOUNDS_H

#include "common/bounds.h"
#include "schemes/ntru/poly.h"

#if KR_ASSERTS

static inline bool is_poly(const struct ntru_poly *a)
{
    return kr_range_s16(a->c + KR_N, KR_PADDED - KR_N, 0, 0);
}

static inline bool is_reduced(const struct ntru_poly *a)
{
    return is_poly(a) && (a->c[NTRU_DEGREE] & (KR_Q - 1)) == 0;
}

/* Whether the first `count` coefficients are -1, 0 or 1, and the others zero. */
static inline bool has_trits(const struct ntru_ternary *a, size_t count)
{
    return kr_range_s8(a->c, count, -1, 1) && kr_range_s8(a->c + count, KR_PADDED - count, 0, 0);
}

static inline bool is_ternary(const struct ntru_ternary *a)
{
    return has_trits(a, NTRU_DEGREE);
}

/* Defines the wrapper of a kernel that returns nothing. */
#define NTRU_CHECKED(name, parameters, arguments, before, after)                                   \
    static inline void checked_##name parameters                                                   \
    {                                                                                              \
        assert(before);                                                                            \
        ntru_##name arguments;                                                                     \
        assert(after);                                                                             \
    }

// clang-format off
NTRU_CHECKED(sample_iid, (struct ntru_ternary *out, const uint8_t *in), (out, in),
             true, is_ternary(out))
NTRU_CHECKED(correlate, (struct ntru_ternary *a), (a), is_ternary(a), is_ternary(a))
NTRU_CHECKED(sample_fixed_type, (struct ntru_ternary *out, const uint8_t *in), (out, in),
             true, is_ternary(out))
NTRU_CHECKED(pack_trits, (uint8_t *out, const struct ntru_ternary *a), (out, a),
             is_ternary(a), true)
NTRU_CHECKED(unpack_trits, (struct ntru_ternary *out, const uint8_t *in), (out, in),
             true, is_ternary(out))
NTRU_CHECKED(pack, (uint8_t *out, const struct ntru_poly *a), (out, a), is_poly(a), true)
NTRU_CHECKED(unpack_reduced, (struct ntru_poly *out, const uint8_t *in), (out, in),
             true, is_reduced(out))
NTRU_CHECKED(unpack_sum_zero, (struct ntru_poly *out, const uint8_t *in), (out, in),
             true, is_poly(out))
NTRU_CHECKED(widen, (struct ntru_poly *out, const struct ntru_ternary *a), (out, a),
             is_ternary(a), is_reduced(out) && kr_within(out->c, KR_N, 1))
NTRU_CHECKED(reduce_mod_phi, (struct ntru_poly *a), (a), is_poly(a), is_reduced(a))
NTRU_CHECKED(times_g_factor, (struct ntru_poly *a), (a), is_poly(a), is_poly(a))
NTRU_CHECKED(add_lift, (struct ntru_poly *a, const struct ntru_ternary *m, int sign), (a, m, sign),
             is_poly(a) && is_ternary(m) && (sign == 1 || sign == -1), is_poly(a))
NTRU_CHECKED(reduce_mod_3, (struct ntru_ternary *out, const struct ntru_poly *a), (out, a),
             is_poly(a), is_ternary(out))
NTRU_CHECKED(multiply_mod_3,
             (struct ntru_ternary *out, const struct ntru_ternary *a, const struct ntru_ternary *b),
             (out, a, b), has_trits(a, KR_N) && has_trits(b, KR_N), is_ternary(out))
NTRU_CHECKED(invert_mod_3, (struct ntru_ternary *out, const struct ntru_ternary *a), (out, a),
             is_ternary(a), is_ternary(out))
NTRU_CHECKED(invert_mod_2, (struct ntru_bytes *out, const struct ntru_bytes *a), (out, a),
             kr_range_s8(a->c + KR_N, KR_PADDED - KR_N, 0, 0),
             kr_range_s8(out->c, NTRU_DEGREE, 0, 1) &&
                 kr_range_s8(out->c + NTRU_DEGREE, KR_PADDED - NTRU_DEGREE, 0, 0))
NTRU_CHECKED(start_inverse, (struct ntru_poly *v, const struct ntru_poly *a), (v, a),
             is_poly(a), is_poly(v))
NTRU_CHECKED(finish_inverse, (struct ntru_poly *v, const struct ntru_poly *av), (v, av),
             is_poly(v) && is_poly(av), is_poly(v))
// clang-format on

static inline uint32_t checked_not_fixed_type(const struct ntru_ternary *a)
{
    assert(is_ternary(a));
    const uint32_t mask = ntru_not_fixed_type(a);
    assert(kr_is_mask(mask));
    return mask;
}

static inline uint32_t checked_narrow(struct ntru_ternary *out, const struct ntru_poly *a)
{
    assert(is_poly(a));
    const uint32_t mask = ntru_narrow(out, a);
    assert(kr_is_mask(mask) && is_ternary(out));
    return mask;
}

#undef ntru_sample_iid
#define ntru_sample_iid checked_sample_iid
#undef ntru_correlate
#define ntru_correlate checked_correlate
#undef ntru_sample_fixed_type
#define ntru_sample_fixed_type checked_sample_fixed_type
#undef ntru_not_fixed_type
#define ntru_not_fixed_type checked_not_fixed_type
#undef ntru_pack_trits
#define ntru_pack_trits checked_pack_trits
#undef ntru_unpack_trits
#define ntru_unpack_trits checked_unpack_trits
#undef ntru_pack
#define ntru_pack checked_pack
#undef ntru_unpack_reduced
#define ntru_unpack_reduced checked_unpack_reduced
#undef ntru_unpack_sum_zero
#define ntru_unpack_sum_zero checked_unpack_sum_zero
#undef ntru_widen
#define ntru_widen checked_widen
#undef ntru_narrow
#define ntru_narrow checked_narrow
#undef ntru_reduce_mod_phi
#define ntru_reduce_mod_phi checked_reduce_mod_phi
#undef ntru_times_g_factor
#define ntru_times_g_factor checked_times_g_factor
#undef ntru_add_lift
#define ntru_add_lift checked_add_lift
#undef ntru_reduce_mod_3
#define ntru_reduce_mod_3 checked_reduce_mod_3
#undef ntru_multiply_mod_3
#define ntru_multiply_mod_3 checked_multiply_mod_3
#undef ntru_invert_mod_3
#define ntru_invert_mod_3 checked_invert_mod_3
#undef ntru_invert_mod_2
#define ntru_invert_mod_2 checked_invert_mod_2
#undef ntru_start_inverse
#define ntru_start_inverse checked_start_inverse
#undef ntru_finish_inverse
#define ntru_finish_inverse checked_finish_inverse

#endif
#endif
