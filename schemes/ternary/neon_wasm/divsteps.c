/* Bernstein and Yang's division steps modulo 3, bitsliced.
 *
 * A step turns (f, g) into (f or g, (g - c*f) / x), with the c that clears the constant term. The
 * cofactors (v, w) take the same step, so they ride in the upper 64-bit lane of the same vectors.
 * Division by x is a rotation: g loses nothing by it, and v spans fewer places than the cycle has.
 *
 * Coefficient i is in row i mod ROWS, at bit i / ROWS from the top. So division by x renames the
 * rows, and moves bits in only one of them. */
#include "schemes/ternary/vector/divsteps.h"
#include "common/ct.h"
#include "common/vector/neon_wasm/moves.h"
#include "schemes/ternary/header.h"

#define ROWS KR_DIVSTEP_ROWS
#define STEPS (2 * KR_DIVSTEP_DEGREE - 1)
/* Where w = 1 starts, so that the rotations leave v at coefficient 0. */
#define W_START ((STEPS - 1) % (64 * ROWS))

_Static_assert(ROWS <= KR_LANES8, "slicing takes a byte lane for each row");

/* The sign of a zero is arbitrary. */
struct trits {
    kr_u64v nonzero, negative;
};

/* One word a row for each of the two bits of a coefficient. */
struct planes {
    uint64_t nonzero[ROWS], negative[ROWS];
};

/* Defines `modulus`, the first f. */
#include KR_RING_HEADER(modulus)

/* Gathers one byte of every row's words at a time, from the top byte down. */
static void slice(struct planes *out, const struct kr_reversed *a)
{
    for (size_t byte = 0; byte < 8; byte++) {
        kr_u8v nonzero = kr_splat_u8(0), negative = nonzero;
        KR_UNROLL
        for (size_t bit = 0; bit < 8; bit++) {
            const kr_s8v x = kr_load_s8(&a->c[ROWS * (8 * byte + bit)]);
            nonzero = nonzero + nonzero - kr_test_u8((kr_u8v)x, (kr_u8v)x);
            negative = negative + negative - (kr_u8v)(x < 0);
        }
        KR_UNROLL
        for (size_t row = 0; row < ROWS; row++) {
            ((uint8_t *)&out->nonzero[row])[7 - byte] = nonzero[row];
            ((uint8_t *)&out->negative[row])[7 - byte] = negative[row];
        }
    }
}

/* Each store overwrites the unused lanes of the one before. */
static void unslice(struct kr_reversed *out, const struct planes *a)
{
    for (size_t byte = 0; byte < 8; byte++) {
        kr_u8v nonzero = kr_splat_u8(0), negative = nonzero;
        KR_UNROLL
        for (size_t row = 0; row < ROWS; row++) {
            nonzero[row] = ((const uint8_t *)&a->nonzero[row])[7 - byte];
            negative[row] = ((const uint8_t *)&a->negative[row])[7 - byte];
        }
        KR_UNROLL
        for (size_t bit = 0; bit < 8; bit++) {
            const kr_u8v mask = kr_splat_u8(0x80 >> bit);
            kr_store_u8(&out->c[ROWS * (8 * byte + bit)],
                        kr_test_u8(nonzero, mask) & (kr_test_u8(negative, mask) | 1));
        }
    }
}

struct state {
    /* The degree of g less that of f, in every lane. A swap negates it, and each step then
     * subtracts 1. */
    kr_u64v excess;
    struct {
        struct trits fv, gw;
    } rows[ROWS];
};

#if KR_NEON

/* Defines take_batch. */
#include KR_RING_HEADER(divsteps)

_Static_assert(ROWS == GENERATED_ROWS, "the steps are for another state");

/* After STEPS steps g is zero, so further ones leave f and v alone. */
KR_INLINE void take_steps(struct state *s)
{
    _Pragma("GCC unroll 1") for (size_t step = 0; step < STEPS; step += BATCH_STEPS) take_batch(s);
}

#else

/* Spreads coefficient 0 over all bits. */
KR_INLINE kr_u64v first_bit(kr_u64v row)
{
    return (kr_u64v)((kr_s32v)wasm_i32x4_shuffle((v128_t)row, (v128_t)row, 1, 1, 1, 1) >> 31);
}

KR_INLINE kr_u64v rotate(kr_u64v row)
{
    return row << 1 | row >> 63;
}

/* The ratio of the constant terms, in every bit. */
KR_INLINE struct trits quotient(struct trits f, struct trits g)
{
    return (struct trits){first_bit(g.nonzero), first_bit(f.negative ^ g.negative)};
}

/* Returns g - c*f, and replaces f by g where `swap` is set. Where the term is nonzero, the result
 * is the term if g is zero, -g if their signs agree, and otherwise zero. */
KR_INLINE struct trits eliminate(struct trits *f, struct trits g, struct trits c, kr_u64v swap)
{
    const kr_u64v term = f->nonzero & c.nonzero;
    const kr_u64v flip = term & ~(f->negative ^ g.negative ^ g.nonzero ^ c.negative);
    const struct trits result = {(g.nonzero ^ term) | flip, g.negative ^ flip};
    f->nonzero = kr_select(swap, g.nonzero, f->nonzero);
    f->negative = kr_select(swap, g.negative, f->negative);
    return result;
}

KR_INLINE void take_steps(struct state *s)
{
    kr_s32v excess = (kr_s32v)s->excess;
    struct trits next = quotient(s->rows[0].fv, s->rows[0].gw);
    for (size_t step = 0; step < STEPS; step++) {
        const struct trits c = next;
        const kr_u64v swap = c.nonzero & (kr_u64v)(excess >> 31);
        excess = (excess ^ (kr_s32v)swap) + (kr_s32v)~swap;

        const struct trits first = eliminate(&s->rows[0].fv, s->rows[0].gw, c, swap);
        KR_UNROLL
        for (size_t row = 1; row < ROWS; row++) {
            s->rows[row - 1].gw = eliminate(&s->rows[row].fv, s->rows[row].gw, c, swap);
            /* The next step waits for this, so it goes before the other rows. */
            if (row == 1)
                next = quotient(s->rows[0].fv, s->rows[0].gw);
        }
        s->rows[ROWS - 1].gw = (struct trits){rotate(first.nonzero), rotate(first.negative)};
    }
}

#endif

uint32_t kr_divsteps(struct kr_reversed *g)
{
    struct planes g_planes;
    slice(&g_planes, g);

    struct state s;
    s.excess = kr_splat_u64(UINT64_MAX);
    KR_UNROLL
    for (size_t row = 0; row < ROWS; row++) {
        const uint64_t w = (uint64_t)(row == W_START % ROWS) << (63 - W_START / ROWS);
        s.rows[row].fv = (struct trits){{modulus.nonzero[row], 0}, {modulus.negative[row], 0}};
        s.rows[row].gw = (struct trits){{g_planes.nonzero[row], w}, {g_planes.negative[row], 0}};
    }
    take_steps(&s);

    /* f has become the common divisor. If that is 1 or -1, the inverse is v / f. */
    uint64_t others = 0;
    const uint64_t negate = -(s.rows[0].fv.negative[0] >> 63);
    KR_UNROLL
    for (size_t row = 0; row < ROWS; row++) {
        g_planes.nonzero[row] = s.rows[row].fv.nonzero[1];
        g_planes.negative[row] = s.rows[row].fv.negative[1] ^ negate;
        others |= s.rows[row].fv.nonzero[0] << (row == 0);
    }
    unslice(g, &g_planes);
    return kr_mask_nonzero((uint32_t)(others | others >> 32));
}
