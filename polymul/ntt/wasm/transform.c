/* transform.h in Wasm, for NTRU's rings: the arithmetic and the bounds of
 * ref/transform.c, in 32-bit lanes.
 *
 * The outer layers split the polynomial into one factor for each lane, and a transposition moves
 * each factor into its lane. The inner layers and the base products then work lane by lane. */
#include <string.h>

#include "polymul/ntt/wasm/montgomery.h"
#include "polymul/ntt/x86_wasm/exchange.h"

_Static_assert(KR_MAX_TERMS == 1, "ntt_dot takes one term");

#define LANES KR_LANES32
#define OUTER_LAYERS 2
#define INNER_LAYERS ((NTT_BLOCKS == 64 ? 6 : 7) - OUTER_LAYERS)
#define DEGREE (NTT_LENGTH / LANES) /* of a lane's factor */

typedef int16_t narrow __attribute__((vector_size(KR_VECTOR_BYTES / 2)));

KR_INLINE void split(kr_s32v *low, kr_s32v *high, struct wide w, struct modulus m)
{
    const kr_s32v twisted = multiply(*high, w, m);
    *high = *low - twisted;
    *low += twisted;
}

/* Sums double in each layer, so every third one reduces them, at up to 8 * 5 P. */
KR_INLINE void join(kr_s32v *low, kr_s32v *high, struct wide w, unsigned layer, struct wide one,
                    struct modulus m)
{
    const kr_s32v sum = *low + *high;
    *high = multiply(*low - *high, w, m);
    *low = layer % 3 == 2 ? multiply(sum, one, m) : sum;
}

KR_INLINE void transpose(kr_s32v v[LANES])
{
    KR_UNROLL
    for (int layer = 0; layer < OUTER_LAYERS; layer++) {
        const int step = 1 << layer;
        KR_UNROLL
        for (int i = 0; i < LANES; i++)
            if (!(i & step))
                ntt_exchange(&v[i], &v[i + step], step);
    }
}

/* The outer layers take tiles of LANES coefficients from each factor. The last tile may overlap the
 * one before it. */
#define TILES KR_CEIL_DIV(DEGREE, LANES)

KR_INLINE size_t tile_start(size_t tile)
{
    return tile + 1 < TILES ? tile * LANES : DEGREE - LANES;
}

KR_INLINE kr_s32v load_widened(const int16_t *in)
{
    narrow x;
    memcpy(&x, in, sizeof x);
    return __builtin_convertvector(x, kr_s32v);
}

KR_INLINE void store_narrowed(int16_t *out, kr_s32v x)
{
    const narrow low = __builtin_convertvector(x, narrow);
    memcpy(out, &low, sizeof low);
}

KR_INLINE void split_tile(int32_t *out, const int16_t *in, const struct ntt_tables *tables)
{
    const struct modulus m = modulus_of(tables);
    kr_s32v v[LANES];
    KR_UNROLL
    for (size_t i = 0; i < LANES; i++)
        v[i] = load_widened(in + i * DEGREE);
    KR_UNROLL
    for (unsigned layer = 0; layer < OUTER_LAYERS; layer++) {
        const size_t half = LANES / 2 >> layer;
        KR_UNROLL
        for (size_t i = 0; i < LANES; i++)
            if (!(i & half))
                split(&v[i], &v[i + half],
                      splat(tables->split[(LANES + i) >> (OUTER_LAYERS - layer)]), m);
    }
    transpose(v);
    KR_UNROLL
    for (size_t i = 0; i < LANES; i++)
        kr_store_s32(out + i * LANES, v[i]);
}

void ntt_forward(int32_t out[restrict NTT_LENGTH], const int16_t in[restrict NTT_LENGTH],
                 const struct ntt_tables *restrict tables)
{
    for (size_t tile = 0; tile < TILES; tile++)
        split_tile(out + tile_start(tile) * LANES, in + tile_start(tile), tables);

    const struct modulus m = modulus_of(tables);
    for (size_t nodes = LANES, half = NTT_LENGTH / 2; nodes < NTT_BLOCKS; nodes *= 2, half /= 2) {
        const int32_t *twiddles = tables->split + nodes;
        for (int32_t *x = out; x < out + NTT_LENGTH; x += 2 * half, twiddles += LANES) {
            const struct wide w = spread(kr_load_s32(twiddles));
            for (size_t i = 0; i < half; i += LANES) {
                kr_s32v low = kr_load_s32(x + i), high = kr_load_s32(x + half + i);
                split(&low, &high, w, m);
                kr_store_s32(x + i, low);
                kr_store_s32(x + half + i, high);
            }
        }
    }
}

void ntt_forward_rhs(int32_t out[NTT_RHS_WORDS], const int16_t in[NTT_LENGTH],
                     const struct ntt_tables *tables)
{
    ntt_forward(out, in, tables);
}

/* A Toeplitz matrix times a vector, in one half of the lanes. Taking the halves in turn lets the
 * vector stay in registers. */
KR_INLINE void multiply_matrix(kr_u64v out[NTT_BASE], const kr_u64v diagonals[2 * NTT_BASE],
                               const int32_t *vector, bool second)
{
    kr_u64v a[NTT_BASE];
    KR_UNROLL
    for (size_t j = 0; j < NTT_BASE; j++)
        a[j] = half_of(kr_load_u64(vector + j * LANES), second);
#pragma GCC unroll 1
    for (size_t i = 0; i < NTT_BASE; i++) {
        /* Hidden, or GCC carries the shared diagonals from row to row, and spills them. */
        const kr_u64v *row = diagonals + i;
        __asm__("" : "+r"(row));
        kr_u64v sum = {0};
        KR_UNROLL
        for (size_t j = 0; j < NTT_BASE; j++)
            sum += product_at(&a[j], &row[NTT_BASE - j]);
        kr_store_u64(out + i, sum);
    }
}

/* The diagonals that wrap are multiplied by the block's constant first, which makes them smaller
 * than the others. */
void ntt_dot(int32_t out[NTT_LENGTH], const int32_t *lhs, const int32_t *rhs, unsigned terms,
             const struct ntt_tables *tables)
{
    (void)terms;
    const struct modulus m = modulus_of(tables);
    for (size_t block = 0; block < NTT_BLOCKS; block += LANES) {
        const struct wide constant = spread(kr_load_s32(tables->constant + block));
        const size_t start = block * NTT_BASE;
        kr_u64v first[2 * NTT_BASE], second[2 * NTT_BASE], first_sums[NTT_BASE],
            second_sums[NTT_BASE];
#pragma GCC unroll 1
        for (size_t i = 0; i < NTT_BASE; i++) {
            const kr_s32v b = kr_load_s32(rhs + start + i * LANES);
            const struct wide plain = spread(b), wrapped = spread(multiply(b, constant, m));
            first[i] = wrapped.first;
            second[i] = wrapped.second;
            first[NTT_BASE + i] = plain.first;
            second[NTT_BASE + i] = plain.second;
        }
        multiply_matrix(first_sums, first, lhs + start, false);
        multiply_matrix(second_sums, second, lhs + start, true);
#pragma GCC unroll 1
        for (size_t i = 0; i < NTT_BASE; i++)
            kr_store_s32(out + start + i * LANES,
                         reduce((struct wide){first_sums[i], second_sums[i]}, m));
    }
}

static void join_within_lanes(int32_t *restrict in, const struct ntt_tables *restrict tables)
{
    const struct modulus m = modulus_of(tables);
    KR_UNROLL
    for (unsigned layer = 0; layer < INNER_LAYERS; layer++) {
        const size_t half = (size_t)NTT_BASE * LANES << layer;
        const int32_t *twiddles = tables->join + (NTT_BLOCKS / 2 >> layer);
#pragma GCC unroll 1
        for (int32_t *x = in; x < in + NTT_LENGTH; x += 2 * half, twiddles += LANES) {
            const struct wide w = spread(kr_load_s32(twiddles));
#pragma GCC unroll 1
            for (size_t i = 0; i < half; i += LANES) {
                kr_s32v low = kr_load_s32(x + i), high = kr_load_s32(x + half + i);
                join(&low, &high, w, layer, splat(tables->one), m);
                kr_store_s32(x + i, low);
                kr_store_s32(x + half + i, high);
            }
        }
    }
}

/* Out: below 0.53 p, so a value whose residue is within p/3 of zero is that residue. */
static KR_NOINLINE void join_tile(kr_s32v out[LANES], const int32_t *in,
                                  const struct ntt_tables *tables)
{
    const struct modulus m = modulus_of(tables);
    kr_s32v v[LANES];
    KR_UNROLL
    for (size_t i = 0; i < LANES; i++)
        v[i] = kr_load_s32(in + i * LANES);
    transpose(v);
    KR_UNROLL
    for (unsigned layer = 0; layer < OUTER_LAYERS; layer++) {
        const size_t half = (size_t)1 << layer;
        KR_UNROLL
        for (size_t i = 0; i < LANES; i++)
            if (!(i & half))
                join(&v[i], &v[i + half], splat(tables->join[(LANES + i) >> (layer + 1)]),
                     INNER_LAYERS + layer, splat(tables->one), m);
    }
    KR_UNROLL
    for (size_t i = 0; i < LANES; i++)
        out[i] = multiply(v[i], splat(tables->scale), m);
}

void ntt_inverse(int16_t out[NTT_LENGTH], int32_t in[NTT_LENGTH], const struct ntt_tables *tables)
{
    join_within_lanes(in, tables);
    for (size_t tile = 0; tile < TILES; tile++) {
        const size_t start = tile_start(tile);
        kr_s32v v[LANES];
        join_tile(v, in + start * LANES, tables);
        for (size_t i = 0; i < LANES; i++)
            store_narrowed(out + start + i * DEGREE, v[i]);
    }
}

/* Garner's form of the Chinese remainder theorem. The high digit is within a third of its prime. */
void ntt_inverse_pair(int16_t out[NTT_LENGTH], int32_t in[2 * NTT_LENGTH],
                      const struct ntt_tables *first, const struct ntt_tables *second)
{
    const struct modulus m = modulus_of(second);
    join_within_lanes(in, first);
    join_within_lanes(in + NTT_LENGTH, second);
    for (size_t tile = 0; tile < TILES; tile++) {
        const size_t start = tile_start(tile);
        kr_s32v low[LANES], other[LANES];
        join_tile(low, in + start * LANES, first);
        join_tile(other, in + NTT_LENGTH + start * LANES, second);
        for (size_t i = 0; i < LANES; i++) {
            const kr_s32v high = multiply(other[i] - low[i], splat(second->cofactor_inverse), m);
            store_narrowed(out + start + i * DEGREE,
                           kr_mla_s32(low[i], high, kr_splat_s32(first->p)));
        }
    }
}
