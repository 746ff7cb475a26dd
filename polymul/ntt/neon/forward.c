/* The forward transform of transform.h in NEON, for NTRU's rings. */
#include "polymul/ntt/neon/ordered.h"

/* Centres eight coefficients of a quarter's run, and gives them its sign. */
KR_INLINE kr_s16v load_centred(const int16_t *in, size_t run, size_t quarter, int wrap)
{
    const kr_s16v top = (kr_s16v)(kr_load_u16(in + ntt_source(run, quarter)) << (16 - KR_LOG_Q));
    if (NTT_GOOD && wrap == -1)
        return vqdmulhq_n_s16(top, vshl_n_s16(ntt_signs(run), KR_LOG_Q - 1)[quarter]);
    return top >> (16 - KR_LOG_Q);
}

KR_INLINE int16x4_t half_of(kr_s16v x, size_t half)
{
    return half ? vget_high_s16(x) : vget_low_s16(x);
}

/* Stores even[0] +- odd[0] and even[1] +- odd[1], one in each lane of four vectors. */
KR_INLINE void store_lanes(int32_t *out, const kr_s32v even[2], const kr_s32v odd[2])
{
    const int32x4x4_t lanes = {
        {even[0] + odd[0], even[0] - odd[0], even[1] + odd[1], even[1] - odd[1]}};
    vst4q_s32(out, lanes);
}

/* Eight centred coefficients of each quarter, and the digits of a[0] in base z. */
struct quarters {
    kr_s16v a[4], high, low_by_16;
};

/* Evaluates a[0] + a[1] y + a[2] y^2 + a[3] y^3 at 1, -1, z^2 and -z^2. Out: below 2.6 P. */
KR_INLINE void evaluate_cyclic(int32_t *out, const kr_s16v a[4], int16x4_t digits)
{
    KR_UNROLL
    for (size_t h = 0; h < 2; h++) {
        const kr_s32v even[] = {vaddl_s16(half_of(a[0], h), half_of(a[2], h)),
                                vsubl_s16(half_of(a[0], h), half_of(a[2], h))};
        const kr_s32v odd[] = {vaddl_s16(half_of(a[1], h), half_of(a[3], h)),
                               vmull_lane_s16(half_of(a[1] - a[3], h), digits, 1)};
        store_lanes(out + 16 * h, even, odd);
    }
}

/* Evaluates at z, -z, z^3 and -z^3, and divides by z. That leaves a[0] / z as the only term with a
 * large constant, and a[0] = high z + low makes it high - low z^3, with |low| < 0.7 z.
 * Out: below 2.1 P, and 1.4 P if q <= 2^13. */
KR_INLINE void evaluate_negacyclic(int32_t *out, const struct quarters *x, int16x4_t digits)
{
    const kr_s16v *a = x->a, high = x->high, low_by_16 = x->low_by_16;
    KR_UNROLL
    for (size_t h = 0; h < 2; h++) {
        const int16x4_t a1 = half_of(a[1], h), a2 = half_of(a[2], h), a3 = half_of(a[3], h);
        const kr_s32v first =
            vmlsl_lane_s16(vmovl_s16(half_of(high, h)), half_of(low_by_16, h), digits, 2);
        const kr_s32v third = vmull_lane_s16(a2, digits, 0);
        const kr_s32v even[] = {first + third, first - third};
        const kr_s32v odd[] = {vaddw_s16(vmull_lane_s16(a3, digits, 1), a1),
                               vaddw_s16(vmull_lane_s16(a1, digits, 1), a3)};
        store_lanes(out + 16 * h, even, odd);
    }
}

/* Loads coefficients `index` to `index + 7` of each quarter. */
KR_INLINE struct quarters load_quarters(const int16_t *in, size_t index, int16x4_t digits, int wrap)
{
    struct quarters x;
    KR_UNROLL
    for (size_t quarter = 0; quarter < 4; quarter++)
        x.a[quarter] = load_centred(in + index % NTT_ROWS, index / NTT_ROWS, quarter, wrap);
    x.high = vqrdmulhq_lane_s16(x.a[0], digits, 3);
    x.low_by_16 = vshlq_n_s16(vmlsq_lane_s16(x.a[0], x.high, digits, 0), 4);
    return x;
}

KR_INLINE void evaluate(int32_t *out, const struct quarters *x, int16x4_t digits, int wrap)
{
    if (wrap == 1)
        evaluate_cyclic(out, x->a, digits);
    else
        evaluate_negacyclic(out, x, digits);
}

/* The first two layers, whose small roots and 16-bit inputs need no modular reduction. Loading one
 * step ahead hides its latency. */
KR_INLINE void split_into_lanes(int32_t *restrict out, const int16_t *restrict in, int16x4_t digits,
                                int wrap)
{
    struct quarters x = load_quarters(in, 0, digits, wrap);
#pragma GCC unroll 1
    for (size_t i = KR_LANES16; i < NTT_VECTORS; i += KR_LANES16, out += KR_LANES32 * KR_LANES16) {
        const struct quarters next = load_quarters(in, i, digits, wrap);
        evaluate(out, &x, digits, wrap);
        x = next;
    }
    evaluate(out, &x, digits, wrap);
}

static void split_outer(int32_t *restrict first, int32_t *restrict second, struct ntt_twiddle w,
                        kr_s32v p)
{
    struct ntt_pending pending[NTT_RADIX];
    KR_UNROLL
    for (size_t step = 0; step <= NTT_RADIX; step++) {
        if (step < NTT_RADIX)
            pending[step] = ntt_start_multiply(ntt_load(second, step), &w);
        if (step > 0) {
            kr_s32v low = ntt_load(first, step - 1),
                    high = ntt_finish_multiply(pending[step - 1], p);
            ntt_add_and_subtract(&low, &high);
            ntt_store(first, step - 1, low);
            ntt_store(second, step - 1, high);
        }
    }
}

/* The butterflies of four layers, layer by layer. */
#define BUTTERFLIES (4 * NTT_RADIX / 2)

struct butterfly {
    size_t layer, low, high, node;
};

KR_INLINE struct butterfly butterfly_at(size_t index)
{
    const size_t layer = index / (NTT_RADIX / 2), j = index % (NTT_RADIX / 2);
    const size_t half = NTT_RADIX / 2 >> layer, node = kr_constant_quotient(j, half);
    const size_t low = j + node * half;
    return (struct butterfly){layer, low, low + half, (1 << layer) - 1 + node};
}

/* Four layers, in registers. Each step starts one butterfly's multiplication, finishes that of the
 * one before, and adds and subtracts for the one before that. */
static void split_part(int32_t *x, const struct ntt_part *part, kr_s32v p)
{
#pragma GCC unroll 1
    for (size_t column = 0; column < NTT_BASE; column++) {
        part = kr_hide(part);
        kr_s32v v[NTT_RADIX];
        struct ntt_pending pending[BUTTERFLIES];
        KR_UNROLL
        for (size_t step = 0; step < BUTTERFLIES + 2; step++) {
            if (step < BUTTERFLIES) {
                const struct butterfly b = butterfly_at(step);
                if (b.layer == 0) {
                    v[b.high] = kr_load_s32(x + ntt_cell(b.high, column));
                    v[b.low] = kr_load_s32(x + ntt_cell(b.low, column));
                }
                pending[step] = ntt_start_multiply(v[b.high], &part->split[b.node]);
            }
            if (step >= 1 && step - 1 < BUTTERFLIES)
                v[butterfly_at(step - 1).high] = ntt_finish_multiply(pending[step - 1], p);
            if (step >= 2) {
                const struct butterfly b = butterfly_at(step - 2);
                ntt_add_and_subtract(&v[b.low], &v[b.high]);
                if (b.layer == 3) {
                    kr_store_s32(x + ntt_cell(b.high, column), v[b.high]);
                    kr_store_s32(x + ntt_cell(b.low, column), v[b.low]);
                }
            }
        }
    }
}

/* After the first two layers, each of at most five adds less than 0.56 P. */
void ntt_forward(int32_t out[NTT_LENGTH], const int16_t in[NTT_LENGTH],
                 const struct ntt_tables *tables)
{
    const kr_s32v p = kr_splat_s32(tables->p);
    if (tables->wrap == 1)
        split_into_lanes(out, in, tables->digits, 1);
    else
        split_into_lanes(out, in, tables->digits, -1);
    for (size_t i = 0; NTT_PARTS == 2 && i < NTT_BASE; i++)
        split_outer(out + ntt_group(0, i), out + ntt_group(1, i), tables->outer_split, p);
    for (size_t i = 0; i < NTT_PARTS; i++)
        split_part(out + NTT_PART_START(i), &tables->parts[i], p);
}
