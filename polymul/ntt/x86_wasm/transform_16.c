/* transform.h in AVX2, AVX-512 and Wasm, for Saber's ring, in the form of x86_wasm/transform_16.h.
 *
 * Four layers work across rows and two within pairs of rows. That leaves blocks of four adjacent
 * coefficients, whose products are sums of 32-bit multiply-adds with a Toeplitz matrix. */
#include "common/vector/hide.h"
#include "polymul/ntt/transform.h"
#include "polymul/ntt/x86_wasm/exchange.h"

_Static_assert(NTT_LENGTH == NTT_ROWS * NTT_COLUMNS && NTT_BASE == 4, "the ring is not Saber's");

#define ROW (2 * NTT_COLUMNS) /* residues */
#define HALF (NTT_ROWS / 2)
#define MATRIX_ROWS 4 /* of a right operand, for each row of a left one */

/* The rows that one pass holds, and the layers across them. x86 takes all. AVX2 then spills some,
 * but a layer has enough independent work to hide the latency of its products. */
#define HELD_LAYERS (KR_X86 ? 4 : 3)
#define HELD ((size_t)1 << HELD_LAYERS)

/* The part of each row that one vector covers. */
struct pass {
    size_t lane;
    kr_s16v p, reciprocal;
};

KR_INLINE struct pass pass_at(size_t lane, const struct ntt_tables *tables)
{
    return (struct pass){lane, kr_load_s16(tables->p + lane),
                         kr_load_s16(tables->reciprocal + lane)};
}

KR_INLINE kr_s16v load(const void *rows, size_t row, struct pass pass)
{
    return kr_load_s16((const int16_t *)rows + row * ROW + pass.lane);
}

KR_INLINE void store(void *rows, size_t row, struct pass pass, kr_s16v x)
{
    kr_store_s16((int16_t *)rows + row * ROW + pass.lane, x);
}

/* Out: NTT_MULTIPLIED(|x|). */
KR_INLINE kr_s16v multiply(kr_s16v x, const struct ntt_factor *factor, struct pass pass)
{
#if KR_WASM
    const kr_s16v quotient = kr_mulhi_round_s16(x, load(factor->twisted, 0, pass));
    return kr_mls_s16(kr_mul_s16(x, load(factor->value, 0, pass)), quotient, pass.p);
#else
    const kr_s16v multiple = kr_mul_s16(x, load(factor->twisted, 0, pass));
    return kr_mulhi_s16(x, load(factor->value, 0, pass)) - kr_mulhi_s16(multiple, pass.p);
#endif
}

/* Out: NTT_SHRUNK_BOUND. */
KR_INLINE kr_s16v shrink(kr_s16v x, struct pass pass)
{
    return kr_mls_s16(x, kr_mulhi_round_s16(x, pass.reciprocal), pass.p);
}

KR_INLINE void split(kr_s16v *low, kr_s16v *high, const struct ntt_factor *w, struct pass pass)
{
    const kr_s16v product = multiply(*high, w, pass);
    *high = *low - product;
    *low += product;
}

KR_INLINE void join(kr_s16v *low, kr_s16v *high, const struct ntt_factor *w, bool shrinks,
                    struct pass pass)
{
    const kr_s16v sum = *low + *high;
    *high = multiply(*low - *high, w, pass);
    *low = shrinks ? shrink(sum, pass) : sum;
}

KR_INLINE void exchange(kr_s16v pair[2], int columns)
{
    kr_s32v a = (kr_s32v)pair[0], b = (kr_s32v)pair[1];
    ntt_exchange(&a, &b, columns / 2);
    pair[0] = (kr_s16v)a;
    pair[1] = (kr_s16v)b;
}

/* A row of coefficients, once for each prime that a vector covers. */
KR_INLINE kr_s16v load_centred(const int16_t *in, size_t row)
{
#if KR_X86 == 512
    const __m256i x = _mm256_loadu_si256((const __m256i *)(in + row * NTT_COLUMNS));
    const kr_u16v copies = (kr_u16v)_mm512_broadcast_i64x4(x);
#else
    const kr_u16v copies = kr_load_u16(in + row * NTT_COLUMNS);
#endif
    return (kr_s16v)(copies << (16 - KR_LOG_Q)) >> (16 - KR_LOG_Q);
}

/* One vector of each of the rows from `first` on, and the factors for them. */
struct held {
    int16_t *rows;
    size_t first;
    const struct ntt_layers *w;
    struct pass pass;
};

/* Intel splits an instruction whose operand has an index register. So on AVX2 each pointer includes
 * the lane, and the compiler is kept from taking it out again. */
KR_INLINE void *at_lane(const void *rows, size_t lane)
{
    return KR_X86 == 256 ? kr_hide((const int16_t *)rows + lane) : (void *)rows;
}

KR_INLINE struct held hold(void *rows, size_t first, size_t lane, const struct ntt_layers *w,
                           const struct ntt_tables *tables)
{
    struct held held = {at_lane((int16_t *)rows + first * ROW, lane), first, at_lane(w, lane),
                        pass_at(lane, tables)};
    if (KR_X86)
        held.pass.lane = 0;
    return held;
}

/* The factor between held row i and the one 2^level after it. */
KR_INLINE const struct ntt_factor *across(const struct held *held, unsigned level, size_t i)
{
    return held->w->across + ((NTT_ROWS + held->first) >> (level + 1)) + (i >> (level + 1));
}

/* The layers across the held rows, and on x86 the two within them. It stores the rows. */
KR_INLINE void split_held(kr_s16v v[HELD], const struct held *held)
{
    const struct pass pass = held->pass;
    KR_UNROLL
    for (unsigned layer = 0; layer < HELD_LAYERS; layer++) {
        const unsigned level = HELD_LAYERS - 1 - layer;
        const size_t step = (size_t)1 << level;
        KR_UNROLL
        for (size_t i = 0; i < HELD; i++)
            if (!(i & step))
                split(&v[i], &v[i + step], across(held, level, i), pass);
    }
#if KR_WASM
    KR_UNROLL
    for (size_t i = 0; i < HELD; i++)
        store(held->rows, i, pass, v[i]);
#else
    KR_UNROLL
    for (size_t i = 0; i < HELD; i += 2) {
        exchange(v + i, 8);
        split(&v[i], &v[i + 1], &held->w->within[i / 2][0], pass);
    }
    KR_UNROLL
    for (size_t i = 0; i < HELD; i += 2) {
        exchange(v + i, 4);
        v[i] = shrink(v[i], pass);
        split(&v[i], &v[i + 1], &held->w->within[i / 2][1], pass);
        store(held->rows, i, pass, v[i]);
        store(held->rows, i + 1, pass, v[i + 1]);
    }
#endif
}

#if KR_WASM
/* The two layers within pairs of rows, or their inverses. A prime's row is two vectors, so the
 * exchange of eight columns is only a choice of addresses. */
KR_INLINE void within_rows(void *rows, const struct ntt_tables *tables, bool forward)
{
    const struct ntt_layers *w = forward ? &tables->split : &tables->join;
    for (size_t lane = 0; lane < ROW; lane += NTT_COLUMNS) {
        const struct pass sides[] = {pass_at(lane, tables), pass_at(lane + KR_LANES16, tables)};
#pragma GCC unroll 1
        for (size_t row = 0; row < NTT_ROWS; row += 2) {
            const struct ntt_factor *nodes = w->within[row / 2];
            kr_s16v v[2][2];
            KR_UNROLL
            for (size_t i = 0; i < 4; i++)
                v[i / 2][i % 2] = forward ? load(rows, row + i / 2, sides[i % 2])
                                          : load(rows, row + i % 2, sides[i / 2]);
            KR_UNROLL
            for (size_t side = 0; side < 2; side++) {
                const struct pass pass = {sides[side].lane, sides[0].p, sides[0].reciprocal};
                kr_s16v *x = v[side];
                if (forward) {
                    split(&x[0], &x[1], &nodes[0], pass);
                    exchange(x, 4);
                    x[0] = shrink(x[0], pass);
                    split(&x[0], &x[1], &nodes[1], pass);
                } else {
                    join(&x[0], &x[1], &nodes[1], false, pass);
                    exchange(x, 4);
                    join(&x[0], &x[1], &nodes[0], true, pass);
                }
                KR_UNROLL
                for (size_t i = 0; i < 2; i++)
                    store(rows, row + (forward ? i : side), sides[forward ? side : i], x[i]);
            }
        }
    }
}
#endif

/* Wasm's first layer. */
KR_INLINE void split_halves(void *out, const int16_t *in, const struct ntt_tables *tables)
{
    for (size_t i = 0; i < HALF; i++) {
        for (size_t column = 0; column < NTT_COLUMNS; column += KR_LANES16) {
            const kr_s16v low = load_centred(in + column, i),
                          high = load_centred(in + column, HALF + i);
            for (size_t lane = column; lane < ROW; lane += NTT_COLUMNS) {
                const struct pass pass = pass_at(lane, tables);
                const kr_s16v product = multiply(high, &tables->split.across[1], pass);
                store(out, i, pass, low + product);
                store(out, HALF + i, pass, low - product);
            }
        }
    }
}

/* Out: NTT_FORWARD_BOUND. */
void ntt_forward(int32_t out[NTT_LENGTH], const int16_t in[NTT_LENGTH],
                 const struct ntt_tables *tables)
{
    if (KR_WASM)
        split_halves(out, in, tables);
    for (size_t lane = 0; lane < ROW; lane += KR_LANES16) {
        for (size_t first = 0; first < NTT_ROWS; first += HELD) {
            const struct held held = hold(out, first, lane, &tables->split, tables);
            kr_s16v v[HELD];
            KR_UNROLL
            for (size_t i = 0; i < HELD; i++)
                v[i] = KR_WASM ? load(held.rows, i, held.pass) : load_centred(in, i);
            split_held(v, &held);
        }
    }
#if KR_WASM
    within_rows(out, tables, true);
#endif
}

/* The given columns of each block, where a negative column gives zero. */
KR_INLINE kr_s16v pick(kr_s16v x, int a, int b, int c, int d)
{
    const int columns[] = {a, b, c, d};
    kr_u16v index = {0};
    KR_UNROLL
    for (int i = 0; i < KR_LANES16; i++)
        index[i] = columns[i & 3] < 0 ? 0x8080 : 0x0100 + 0x0202 * ((i & 4) + columns[i & 3]);
#if KR_WASM
    return (kr_s16v)kr_look_up((kr_u8v)x, (kr_u8v)index);
#else
    return (kr_s16v)KR_X(shuffle_epi8)((kr_xv)x, (kr_xv)index);
#endif
}

/* Row k of a block's matrix meets the block a0 a1 a2 a3. The first two products belong to
 * coefficient k, and the last two to coefficient k ^ 2. Out: NTT_RHS_BOUND. */
void ntt_forward_rhs(int32_t out[NTT_RHS_WORDS], const int16_t in[NTT_LENGTH],
                     const struct ntt_tables *tables)
{
    KR_ALIGNED int32_t blocks[NTT_LENGTH];
    ntt_forward(blocks, in, tables);
    for (size_t lane = 0; lane < ROW; lane += KR_LANES16) {
        const struct pass pass = pass_at(lane, tables);
        for (size_t row = 0; row < NTT_ROWS; row++) {
            const kr_s16v b = multiply(load(blocks, row, pass), &tables->scale, pass);
            const kr_s16v cb = multiply(load(blocks, row, pass), &tables->wrap[row], pass);
            const size_t first = MATRIX_ROWS * row;
            store(out, first + 0, pass, pick(b, 0, -1, 0, -1) | pick(cb, -1, 3, -1, 3));
            store(out, first + 1, pass, pick(b, 1, 0, 1, 0));
            store(out, first + 2, pass, pick(b, 2, 1, -1, -1) | pick(cb, -1, -1, 2, 1));
            store(out, first + 3, pass, pick(b, 3, 2, -1, -1) | pick(cb, -1, -1, 3, 2));
        }
    }
}

KR_INLINE kr_u32v swap_neighbours(kr_u32v x)
{
    return (kr_u32v)pick((kr_s16v)x, 2, 3, 0, 1);
}

KR_INLINE void dot(void *out, const int32_t *lhs, const int32_t *rhs, unsigned terms,
                   const struct ntt_tables *tables)
{
    for (size_t lane = 0; lane < ROW; lane += KR_LANES16) {
        const struct pass pass = pass_at(lane, tables);
        const kr_s16v p_inverse = load(tables->p_inverse, 0, pass);
#pragma GCC unroll 1
        for (size_t row = 0; row < NTT_ROWS; row++) {
            kr_u32v sums[MATRIX_ROWS] = {{0}};
            for (size_t term = 0; term < terms; term++) {
                const kr_s16v a = load(lhs + term * NTT_LENGTH, row, pass);
                KR_UNROLL
                for (size_t k = 0; k < MATRIX_ROWS; k++) {
                    const kr_s16v b = load(rhs + term * NTT_RHS_WORDS, MATRIX_ROWS * row + k, pass);
                    sums[k] += kr_multiply_pairs(a, b);
                }
            }
            const kr_u32v even = sums[0] + swap_neighbours(sums[2]);
            const kr_u32v odd = sums[1] + swap_neighbours(sums[3]);
            const kr_s16v multiple = kr_mul_s16(kr_weave(even, odd << 16), p_inverse);
            const kr_s16v sum = kr_weave(even >> 16, odd) - kr_mulhi_s16(multiple, pass.p);
            store(out, row, pass, KR_WASM ? shrink(sum, pass) : sum);
        }
    }
}

/* Saber's ranks get loops of their own. Out: NTT_DOT_BOUND. */
void ntt_dot(int32_t out[NTT_LENGTH], const int32_t *lhs, const int32_t *rhs, unsigned terms,
             const struct ntt_tables *tables)
{
    if (terms == 2)
        dot(out, lhs, rhs, 2, tables);
    else if (terms == 3)
        dot(out, lhs, rhs, 3, tables);
    else if (terms == 4)
        dot(out, lhs, rhs, 4, tables);
    else
        dot(out, lhs, rhs, terms, tables);
}

/* Loads the rows, and undoes split_held. Every other layer shrinks its sums, which leaves all
 * values below 5800, or 7100 in Wasm, and so has room for the next two. x86 starts with such a
 * layer. Wasm starts from shrunk values. */
KR_INLINE void join_held(kr_s16v v[HELD], const struct held *held)
{
    const struct pass pass = held->pass;
#if KR_WASM
    KR_UNROLL
    for (size_t i = 0; i < HELD; i++)
        v[i] = load(held->rows, i, pass);
#else
    KR_UNROLL
    for (size_t i = 0; i < HELD; i += 2) {
        v[i] = load(held->rows, i, pass);
        v[i + 1] = load(held->rows, i + 1, pass);
        join(&v[i], &v[i + 1], &held->w->within[i / 2][1], true, pass);
        exchange(v + i, 4);
    }
    KR_UNROLL
    for (size_t i = 0; i < HELD; i += 2) {
        join(&v[i], &v[i + 1], &held->w->within[i / 2][0], false, pass);
        exchange(v + i, 8);
    }
#endif
    KR_UNROLL
    for (unsigned level = 0; level < HELD_LAYERS; level++) {
        const size_t step = (size_t)1 << level;
        KR_UNROLL
        for (size_t i = 0; i < HELD; i++)
            if (!(i & step))
                join(&v[i], &v[i + step], across(held, level, i), level % 2 == KR_WASM, pass);
    }
}

/* Garner's form of the Chinese remainder theorem. The high digit nearly fills the small prime, so
 * it is centred with a precise quotient. In: below 2^14. */
KR_INLINE kr_s16v combine(kr_s16v large, kr_s16v small, const struct ntt_tables *tables)
{
    const struct pass pass = {.p = kr_load_s16(tables->small)};
    const kr_s16v digit = multiply(small - large, &tables->large_inverse, pass);
    const kr_s16v fraction = kr_mulhi_s16(digit, kr_load_s16(tables->small_reciprocal));
    const kr_s16v quotient = kr_mulhi_round_s16(fraction, kr_splat_s16(1 << (15 + 16 - 26)));
    return kr_mla_s16(large, kr_mls_s16(digit, quotient, pass.p), kr_load_s16(tables->large));
}

#if KR_X86 == 512

void ntt_inverse(int16_t out[NTT_LENGTH], int32_t in[NTT_LENGTH], const struct ntt_tables *tables)
{
    const struct held held = hold(in, 0, 0, &tables->join, tables);
    kr_s16v v[HELD];
    join_held(v, &held);
    KR_UNROLL
    for (size_t i = 0; i < HELD; i += 2) {
        exchange(v + i, NTT_COLUMNS);
        kr_store_s16(out + i * NTT_COLUMNS, combine(v[i], v[i + 1], tables));
    }
}

#else

void ntt_inverse(int16_t out[NTT_LENGTH], int32_t in[NTT_LENGTH], const struct ntt_tables *tables)
{
#if KR_WASM
    within_rows(in, tables, false);
#endif
    for (size_t lane = 0; lane < ROW; lane += KR_LANES16) {
        for (size_t first = 0; first < NTT_ROWS; first += HELD) {
            const struct held held = hold(in, first, lane, &tables->join, tables);
            kr_s16v v[HELD];
            join_held(v, &held);
            KR_UNROLL
            for (size_t i = 0; i < HELD; i++)
                store(held.rows, i, held.pass, v[i]);
        }
    }

    /* Takes a vector of each prime from each half. Wasm's last layer is still to do. */
    for (size_t i = 0; i < NTT_LENGTH / 2; i += KR_LANES16) {
        const size_t column = KR_WASM ? i % NTT_COLUMNS : 0;
        const int16_t *row = (const int16_t *)in + 2 * (i - column);
        kr_s16v low[2], high[2];
        KR_UNROLL
        for (size_t j = 0; j < 2; j++) {
            const struct pass pass = pass_at(j * NTT_COLUMNS + column, tables);
            low[j] = load(row, 0, pass);
            high[j] = load(row, HALF, pass);
            if (KR_WASM)
                join(&low[j], &high[j], &tables->join.across[1], true, pass);
        }
        kr_store_s16(out + i, combine(low[0], low[1], tables));
        kr_store_s16(out + NTT_LENGTH / 2 + i, combine(high[0], high[1], tables));
    }
}

#endif
