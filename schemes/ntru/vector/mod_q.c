/* Linear maps modulo q. Lanes wrap modulo 2^16, which q divides. */
#include "common/ct.h"
#include "schemes/ntru/poly.h"
#include "schemes/ternary/vector/arithmetic.h"

void ntru_widen(struct ntru_poly *restrict out, const struct ntru_ternary *restrict a)
{
    FOR_EACH_VECTOR (i, KR_LANES8) {
        const kr_s8v x = kr_load_s8(&a->c[i]);
        kr_store_s16(&out->c[i], kr_widen(x, false));
        kr_store_s16(&out->c[i + KR_LANES16], kr_widen(x, true));
    }
}

/* With 1 added, the valid values are 0, 1 and 2. Returns the largest in each lane. */
KR_INLINE kr_u16v narrow_vector(int8_t *out, const int16_t *a, kr_u16v offset)
{
    const kr_u16v first = (kr_load_u16(a) + offset) & (KR_Q - 1);
    const kr_u16v second = (kr_load_u16(a + KR_LANES16) + offset) & (KR_Q - 1);
    kr_store_u8(out, kr_min_u8(kr_low_bytes(first, second), kr_splat_u8(2)) - 1);
    return kr_max_u16(first, second);
}

uint32_t ntru_narrow(struct ntru_ternary *restrict out, const struct ntru_poly *restrict a)
{
    const kr_u16v offset = 1 - kr_splat_u16((uint16_t)a->c[KR_N - 1]);
    const size_t last = NTRU_DEGREE - KR_LANES8;
    kr_u16v largest = narrow_vector(&out->c[last], &a->c[last], offset);
#pragma GCC unroll 4
    for (size_t i = 0; i < last; i += KR_LANES8)
        largest = kr_max_u16(largest, narrow_vector(&out->c[i], &a->c[i], offset));
    ZERO_FROM(out->c, NTRU_DEGREE);
    return kr_mask_nonzero(kr_max_lane((kr_u16v)(largest > 2)));
}

void ntru_reduce_mod_phi(struct ntru_poly *a)
{
    const kr_u16v last = kr_splat_u16((uint16_t)a->c[KR_N - 1]);
    FOR_EACH_VECTOR (i, KR_LANES16)
        kr_store_u16(&a->c[i], kr_load_u16(&a->c[i]) - last);
    ZERO_FROM(a->c, KR_N);
}

void ntru_times_g_factor(struct ntru_poly *a)
{
#if NTRU_HRSS
    kr_u16v previous = kr_splat_u16((uint16_t)a->c[KR_N - 1]);
    FOR_EACH_VECTOR (i, KR_LANES16) {
        const kr_u16v x = kr_load_u16(&a->c[i]);
        kr_store_u16(&a->c[i], 3 * (kr_shift_in_u16(previous, x) - x));
        previous = x;
    }
    a->c[KR_N] = 0;
#else
    FOR_EACH_VECTOR (i, KR_LANES16)
        kr_store_u16(&a->c[i], 3 * kr_load_u16(&a->c[i]));
#endif
}
