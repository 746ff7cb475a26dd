/* lanes.h on AVX2, AVX-512 and Wasm, which sum pairs of products. A kr_wide is the even and the odd
 * lanes. */
#ifndef KR_GENERAL_X86_WASM_LANES_H
#define KR_GENERAL_X86_WASM_LANES_H

#include <string.h>

#include "common/vector/vector.h"

#define KR_LANES KR_LANES16
typedef kr_s16v kr_lanes;
typedef const int16_t *kr_factors;
typedef struct {
    kr_u32v even, odd;
} kr_wide;

#define kr_get kr_load_s16
#define kr_put kr_store_s16
#define kr_every kr_splat_s16
#define kr_factors_at(p) (p)
#define kr_plus(a, b) ((kr_lanes)((kr_u16v)(a) + (kr_u16v)(b)))
#define kr_minus(a, b) ((kr_lanes)((kr_u16v)(a) - (kr_u16v)(b)))
#define kr_halve(x, bits) ((x) >> (bits))
#define kr_centre(x, bits) kr_halve((kr_lanes)((kr_u16v)(x) << (bits)), bits)

/* A compiler that knows a factor may replace one multiplication by several shifts and additions. */
KR_INLINE kr_lanes kr_unknown(int16_t factor)
{
    kr_lanes lanes = kr_every(factor);
#if KR_X86 && !defined(KR_SIMDE)
    __asm__("" : "+v"(lanes));
#endif
    return lanes;
}

#define kr_less_multiple(x, t, m) kr_mls_s16(x, t, kr_unknown(m))
#define kr_quotient(x, v, bits)                                                                    \
    kr_mulhi_round_s16(kr_mulhi_round_s16(x, kr_every(v)), kr_every(1 << (15 - (bits))))

#define KR_TIMES(x, k, i) kr_mul_s16(x, kr_every((k)[i]))
#define KR_ADD_TIMES(c, x, k, i) kr_mla_s16(c, x, kr_every((k)[i]))
#define KR_HIGH(x, k, i) kr_mulhi_round_s16(x, kr_every((k)[i]))

KR_INLINE kr_wide kr_add_two(kr_wide w, kr_lanes x, int16_t k, kr_lanes y, int16_t l)
{
    const kr_lanes factors = kr_weave((kr_u32v)kr_every(k), (kr_u32v)kr_every(l));
    return (kr_wide){kr_add_pairs(w.even, kr_weave((kr_u32v)x, (kr_u32v)y << 16), factors),
                     kr_add_pairs(w.odd, kr_weave((kr_u32v)x >> 16, (kr_u32v)y), factors)};
}

#define kr_no_sum() ((kr_wide){{0}, {0}})
#define KR_ADD_ONE(w, x, k, i) kr_add_two(w, x, (k)[i], kr_every(0), 0)
#define KR_ADD_TWO(w, x, k, i, y, l, j) kr_add_two(w, x, (k)[i], y, (l)[j])

/* The diagonals rise in memory where the column falls, so each pair is swapped. */
KR_INLINE kr_lanes kr_as_column(kr_lanes x)
{
    return (kr_lanes)((kr_u32v)x << 16 | (kr_u32v)x >> 16);
}

KR_INLINE kr_wide kr_add_windows(kr_wide w, const int16_t *t, const int16_t *a)
{
    KR_UNROLL
    for (int j = 0; j < 4; j += 2) {
        uint32_t pair;
        memcpy(&pair, a + j, sizeof pair);
        w.even = kr_add_pairs(w.even, kr_get(t - j - 1), (kr_lanes)kr_splat_u32(pair));
        w.odd = kr_add_pairs(w.odd, kr_get(t - j), (kr_lanes)kr_splat_u32(pair));
    }
    return w;
}

KR_INLINE kr_wide kr_shrink(kr_wide w, int16_t r)
{
    const kr_lanes high = (kr_lanes)kr_splat_u32((uint32_t)r << 16);
    return (kr_wide){kr_add_pairs(w.even & 0xffff, (kr_lanes)w.even, high),
                     kr_add_pairs(w.odd & 0xffff, (kr_lanes)w.odd, high)};
}

KR_INLINE kr_lanes kr_low(kr_wide w)
{
    return kr_weave(w.even, w.odd << 16);
}

KR_INLINE kr_lanes kr_montgomery(kr_wide w, int16_t m, int16_t v)
{
    const kr_lanes t = kr_mul_s16(kr_low(w), kr_unknown(v));
    return kr_minus(kr_weave(w.even >> 16, w.odd), kr_mulhi_s16(t, kr_every(m)));
}

#endif
