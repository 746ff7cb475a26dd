/* The forward transform of transform.h in NEON, for NTRU's rings. */
#include "polymul/ntt/neon/ordered.h"

KR_INLINE int16x4_t half_of(kr_s16v x, size_t half)
{
    return half ? vget_high_s16(x) : vget_low_s16(x);
}

/* Four coefficients of a polynomial in y, for eight places at once, and the digits of the first in
 * base z. */
struct cubic {
    kr_s16v a[4], high, low_by_16;
};

/* Its values at the first, second, third and fourth point, for four of those places. */
struct values {
    kr_s32v at[4];
};

KR_INLINE struct values values_of(const kr_s32v even[2], const kr_s32v odd[2])
{
    return (struct values){
        {even[0] + odd[0], even[0] - odd[0], even[1] + odd[1], even[1] - odd[1]}};
}

/* Stores four vectors, with a lane for each argument. */
KR_INLINE void store_lanes(int32_t *out, kr_s32v a, kr_s32v b, kr_s32v c, kr_s32v d)
{
    const int32x4x4_t lanes = {{a, b, c, d}};
    vst4q_s32(out, lanes);
}

/* At 1, -1, z^2 and -z^2. In: within 2^13. Out: below 2.6 P. */
KR_INLINE struct values evaluate_cyclic(const kr_s16v a[4], size_t h, int16x4_t digits)
{
    const kr_s32v even[] = {vaddl_s16(half_of(a[0], h), half_of(a[2], h)),
                            vsubl_s16(half_of(a[0], h), half_of(a[2], h))};
    const kr_s32v odd[] = {vaddl_s16(half_of(a[1], h), half_of(a[3], h)),
                           vmull_lane_s16(half_of(a[1] - a[3], h), digits, 1)};
    return values_of(even, odd);
}

/* At z, -z, z^3 and -z^3, divided by z. That leaves a[0] / z as the only term with a large
 * constant, and a[0] = high z + low makes it high - low z^3, with |low| < 0.7 z. In: within 2^13.
 * Out: below 2.1 P. */
KR_INLINE struct values evaluate_negacyclic(const struct cubic *x, size_t h, kr_s16v factors)
{
    const int16x4_t a1 = half_of(x->a[1], h), a3 = half_of(x->a[3], h);
    const kr_s32v first = vmlsl_laneq_s16(vmull_laneq_s16(half_of(x->high, h), factors, 0),
                                          half_of(x->low_by_16, h), factors, 4);
    const kr_s32v third = vmull_laneq_s16(half_of(x->a[2], h), factors, 6);
    const kr_s32v even[] = {first + third, first - third};
    const kr_s32v odd[] = {vmlal_laneq_s16(vmull_laneq_s16(a3, factors, 7), a1, factors, 1),
                           vmlal_laneq_s16(vmull_laneq_s16(a1, factors, 5), a3, factors, 3)};
    return values_of(even, odd);
}

/* The factors of that: the coefficients' signs, and then those times z^3 / 16, z^2, z and z^2. */
KR_INLINE kr_s16v signed_digits(int16x4_t digits, int16x4_t signs)
{
    const int16x4_t powers = {digits[2], digits[1], digits[0], digits[1]};
    return vcombine_s16(signs, vmul_s16(signs, powers));
}

KR_INLINE struct cubic with_digits(struct cubic x, int16x4_t digits)
{
    x.high = vqrdmulhq_lane_s16(x.a[0], digits, 3);
    x.low_by_16 = vshlq_n_s16(vmlsq_lane_s16(x.a[0], x.high, digits, 0), 4);
    return x;
}

/* Coefficients `index` to `index + 7` of each quarter's run. */
KR_INLINE struct cubic load_quarters(const int16_t *in, size_t run, size_t index, int16x4_t digits)
{
    struct cubic x = {0};
    KR_UNROLL
    for (size_t quarter = 0; quarter < 4; quarter++)
        x.a[quarter] = kr_load_s16(in + ntt_source(run, quarter) + index);
    return with_digits(x, digits);
}

/* The last step has nothing to load ahead, and loads its own again. */
KR_INLINE size_t following(size_t step)
{
    return step + (step + 1 < NTT_BASE);
}

/* The first two layers, whose small roots and 16-bit inputs need no modular reduction. Loading one
 * step ahead hides its latency. */
KR_INLINE void split_into_lanes(int32_t *restrict out, const int16_t *restrict in, int16x4_t digits,
                                int wrap)
{
    struct cubic x = load_quarters(in, 0, 0, digits);
#pragma GCC unroll 1
    for (size_t run = 0; run < NTT_BASE; run++) {
        const kr_s16v factors = signed_digits(digits, ntt_signs(run));
        KR_UNROLL
        for (size_t i = KR_LANES16; i <= NTT_ROWS; i += KR_LANES16) {
            const struct cubic next =
                load_quarters(in, i < NTT_ROWS ? run : following(run), i % NTT_ROWS, digits);
            KR_UNROLL
            for (size_t h = 0; h < 2; h++, out += 4 * KR_LANES32) {
                const struct values v = wrap == 1 ? evaluate_cyclic(x.a, h, digits)
                                                  : evaluate_negacyclic(&x, h, factors);
                store_lanes(out, v.at[0], v.at[1], v.at[2], v.at[3]);
            }
            x = next;
        }
    }
}

/* Eight coefficients of a polynomial in y, modulo y^4 - 1 and y^4 + 1. */
struct eighths {
    struct cubic sums, differences;
};

KR_INLINE struct eighths load_eighths(const int16_t *in, size_t group, int16x4_t digits)
{
    struct cubic x[2];
    KR_UNROLL
    for (size_t upper = 0; upper < 2; upper++) {
        const size_t start = ntt_eighth(group, upper);
        x[upper] = NTT_GOOD ? load_quarters(in, upper ? start / NTT_ROWS : group, upper * 8, digits)
                            : load_quarters(in, 0, start, digits);
    }
    struct eighths y = {0};
    KR_UNROLL
    for (size_t k = 0; k < 4; k++) {
        y.sums.a[k] = x[k % 2].a[k / 2] + x[k % 2].a[k / 2 + 2];
        y.differences.a[k] = x[k % 2].a[k / 2] - x[k % 2].a[k / 2 + 2];
    }
    y.differences = with_digits(y.differences, digits);
    return y;
}

/* If wrap is 1, the roots of the third layer are powers of z too. The last two lanes are divided by
 * z. */
static void split_into_eighths(int32_t *restrict out, const int16_t *restrict in, int16x4_t digits)
{
    _Static_assert(NTT_PARTS > 1 || KR_LOG_Q <= 13, "the sums are too large");
    const kr_s16v factors = signed_digits(digits, vdup_n_s16(1));
    struct eighths x = load_eighths(in, 0, digits);
#pragma GCC unroll 1
    for (size_t group = 0; group < NTT_BASE; group++) {
        const struct eighths next = load_eighths(in, following(group), digits);
        int32_t *lower = out + KR_LANES32 * ntt_eighth(group, 0);
        int32_t *upper = out + KR_LANES32 * ntt_eighth(group, 1);
        KR_UNROLL
        for (size_t h = 0; h < 2; h++) {
            const struct values s = evaluate_cyclic(x.sums.a, h, digits);
            const struct values d = evaluate_negacyclic(&x.differences, h, factors);
            store_lanes(lower + 16 * h, s.at[0], s.at[2], d.at[0], d.at[2]);
            store_lanes(upper + 16 * h, s.at[1], s.at[3], d.at[1], d.at[3]);
        }
        x = next;
    }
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

/* The last `layers` of four, in registers. Each step starts one butterfly, continues the one
 * before, and ends the one before that. Where differences have the other sign, both operands of a
 * base product carry it, and it cancels. */
KR_INLINE void split_part(int32_t *x, const struct ntt_part *part, kr_s32v p, size_t layers)
{
    const size_t first = (4 - layers) * (NTT_RADIX / 2);
    struct ntt_column column = ntt_first_column(x);
#pragma GCC unroll 1
    for (size_t i = 0; i < NTT_BASE; i++, ntt_next_column(&column)) {
        part = kr_hide(part);
        kr_s32v v[NTT_RADIX];
        struct ntt_butterfly pending[BUTTERFLIES];
        KR_UNROLL
        for (size_t step = first; step < BUTTERFLIES + 2; step++) {
            if (step < BUTTERFLIES) {
                const struct butterfly b = butterfly_at(step);
                if (b.layer == 4 - layers) {
                    v[b.high] = kr_load_s32(ntt_cell(&column, b.high));
                    v[b.low] = kr_load_s32(ntt_cell(&column, b.low));
                }
                pending[step] = ntt_start_butterfly(v[b.low], v[b.high], &part->split[b.node]);
            }
            if (step >= first + 1 && step - 1 < BUTTERFLIES)
                v[butterfly_at(step - 1).low] = ntt_finish_multiply(pending[step - 1].sum, p);
            if (step >= first + 2) {
                const struct butterfly b = butterfly_at(step - 2);
                v[b.high] = ntt_difference(&pending[step - 2], v[b.low]);
                if (b.layer == 3) {
                    kr_store_s32(ntt_cell(&column, b.high), v[b.high]);
                    kr_store_s32(ntt_cell(&column, b.low), v[b.low]);
                }
            }
        }
    }
}

/* After the layers that need no reduction, each of at most five adds less than 0.56 P. */
void ntt_forward(int32_t out[NTT_LENGTH], const int16_t in[NTT_LENGTH],
                 const struct ntt_tables *tables)
{
    const kr_s32v p = kr_splat_s32(tables->p);
    if (NTT_PARTS == 1 && tables->wrap == 1) {
        split_into_eighths(out, in, tables->digits);
        split_part(out, tables->parts, p, 3);
        return;
    }
    if (NTT_PARTS > 1 && tables->wrap == 1)
        split_into_lanes(out, in, tables->digits, 1);
    else
        split_into_lanes(out, in, tables->digits, -1);
    for (size_t i = 0; NTT_PARTS == 2 && i < NTT_BASE; i++)
        split_outer(out + ntt_group(0, i), out + ntt_group(1, i), tables->outer_split, p);
    for (size_t i = 0; i < NTT_PARTS; i++)
        split_part(out + NTT_PART_START(i), &tables->parts[i], p, 4);
}
