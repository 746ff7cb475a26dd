/* Jumping division steps.
 *
 * n steps depend only on the first n coefficients of f and g, and amount to a matrix:
 *
 *     x^n * (f', g') = (x*u * f + x*v * g,  q * f + r * g),
 *
 * whose entries u, v, q and r have n coefficients each. So a jump does half of its steps, applies
 * their matrix to f and g, does the other half, and multiplies the two matrices. The products are
 * cyclic, at a length of n or a little more: what wraps round lands on coefficients that are known
 * to cancel. generate/ writes an NTT for each length. Every coefficient stays below q in size. */
#include <string.h>

#include "polymul/inverse/field.h"

/* One depth of the recursion. */
struct level {
    const struct kr_product *product;
    size_t padded; /* the coefficients of an operand or a result */
};

/* Defines STEPS, BASE_STEPS, Q_INVERSE, JUMPS_STACK, and `levels`, the longest first. */
#define QUOTE(path) #path
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is part of a path.
#if KR_X86
#define JUMPS(ring) QUOTE(ring-jumps-16.h)
#else
#define JUMPS(ring) QUOTE(ring-jumps-8.h)
#endif
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
#include JUMPS(KR_RING)

struct state {
    int32_t delta;
    int16_t f0;
};

enum { U, V, Q, R, ENTRIES };

/* f becomes g if `exchange` is all ones, and g becomes (f0*g - g0*f) / 2^16. A row of the matrix
 * may have any factor but zero. It rounds `count` up to whole vectors. */
KR_INLINE void cancel(int16_t *f, int16_t *g, size_t count, int16_t f0, int16_t g0,
                      int16_t exchange)
{
    for (size_t i = 0; i < count; i += KR_LANES) {
        const kr_lanes x = kr_get(f + i), y = kr_get(g + i);
        const kr_wide next = kr_add_two(kr_no_sum(), y, f0, x, (int16_t)-g0);
        kr_put(f + i, x ^ (kr_every(exchange) & (x ^ y)));
        kr_put(g + i, kr_montgomery(next, KR_Q, Q_INVERSE));
    }
}

enum { BASE_ROOM = 2 * BASE_STEPS + KR_LANES };

/* BASE_STEPS single steps. A pointer's move divides or multiplies by x. */
static KR_NOINLINE void step_by_step(struct state *state, int16_t *matrix, const int16_t *f_in,
                                     const int16_t *g_in)
{
    int16_t room[2 + ENTRIES][BASE_ROOM] = {{0}};
    int16_t *f = room[ENTRIES], *g = room[ENTRIES + 1], *q = room[Q], *r = room[R];
    int16_t *u = room[U] + BASE_STEPS, *v = room[V] + BASE_STEPS;

    memcpy(f, f_in, BASE_STEPS * sizeof *f);
    memcpy(g, g_in, BASE_STEPS * sizeof *g);
    u[0] = r[0] = 1;
    for (size_t step = 0; step < BASE_STEPS; step++, g++, u--, v--) {
        const int16_t f0 = f[0], g0 = g[0], exchange = exchanges(&state->delta, g0);
        cancel(f, g, BASE_STEPS - step, f0, g0, exchange);
        cancel(u, q, step + 1, f0, g0, exchange);
        cancel(v, r, step + 1, f0, g0, exchange);
    }
    state->f0 = f[0];
    const int16_t *const entries[ENTRIES] = {u + 1, v + 1, q, r};
    for (size_t i = 0; i < ENTRIES; i++)
        memcpy(matrix + i * BASE_STEPS, entries[i], BASE_STEPS * sizeof *matrix);
}

/* x^shift times `count` coefficients, as an operand. */
KR_INLINE const int16_t *padded(int16_t *operand, const struct level *level, const int16_t *in,
                                size_t count, size_t shift)
{
    operand[0] = 0;
    memcpy(operand + shift, in, count * sizeof *in);
    memset(operand + shift + count, 0, (level->padded - shift - count) * sizeof *in);
    return operand;
}

/* What the products of one jump need. `first` holds the first half's matrix, prepared, so that
 * either its rows or its columns can be the right operand of a dot product. */
struct work {
    const struct level *level;
    uint8_t *first, *pair, *acc;
    int16_t *operand;
};

/* Declares `work`. Its room is not needed during the recursion, so the functions that have it are
 * never inlined. */
#define DECLARE_WORK(level, first)                                                                 \
    KR_SCRATCH(pair, (level)->product->lhs_bytes, 2);                                              \
    KR_SCRATCH(acc, (level)->product->acc_bytes, 1);                                               \
    KR_SCRATCH(operand, (level)->padded * sizeof(int16_t), 1);                                     \
    const struct work work = {level, first, pair, acc, (int16_t *)operand}

/* Prepares two polynomials as the left operand. */
static void take_pair(const struct work *work, const int16_t *a, const int16_t *b, size_t count)
{
    const struct kr_product *product = work->level->product;
    product->prepare_lhs(work->pair, padded(work->operand, work->level, a, count, 0));
    product->prepare_lhs(work->pair + product->lhs_bytes,
                         padded(work->operand, work->level, b, count, 0));
}

/* That pair times the entries of `first` from `entry` on. */
static const int16_t *pair_times(const struct work *work, size_t entry)
{
    const struct kr_product *product = work->level->product;
    product->dot(work->acc, work->pair, work->first + entry * product->rhs_bytes, 2);
    product->finish(work->operand, work->acc);
    return work->operand;
}

/* Exchanges the entries V and Q of `first`, so that its columns follow one another. */
static void transpose(const struct work *work)
{
    const size_t bytes = work->level->product->rhs_bytes;
    int16_t *v = (int16_t *)(work->first + V * bytes), *q = (int16_t *)(work->first + Q * bytes);
    for (size_t i = 0; i < bytes / sizeof *v; i += KR_LANES) {
        const kr_lanes held = kr_get(v + i);
        kr_put(v + i, kr_get(q + i));
        kr_put(q + i, held);
    }
}

/* Prepares the first half's matrix, and applies it. `next` gets half of the new f, and then of g.
 */
static KR_VARIABLE_FRAME KR_NOINLINE void jump_halfway(uint8_t *first, int16_t *next,
                                                       const int16_t *matrix, const int16_t *f,
                                                       const int16_t *g, size_t half,
                                                       const struct level *level)
{
    DECLARE_WORK(level, first);
    for (size_t i = 0; i < ENTRIES; i++)
        level->product->prepare_rhs(first + i * level->product->rhs_bytes,
                                    padded(work.operand, level, matrix + i * half, half, i < Q));
    take_pair(&work, f, g, 2 * half);
    memcpy(next, pair_times(&work, U) + half, half * sizeof *next);
    memcpy(next + half, pair_times(&work, Q) + half, half * sizeof *next);
}

/* Multiplies the second half's matrix by the first's. */
static KR_VARIABLE_FRAME KR_NOINLINE void join_jumps(int16_t *matrix, uint8_t *first, size_t half,
                                                     const struct level *level)
{
    const size_t steps = 2 * half;
    DECLARE_WORK(level, first);
    transpose(&work);
    if (steps == STEPS) {
        take_pair(&work, matrix + U * half, matrix + V * half, half);
        memcpy(matrix, pair_times(&work, 2), steps * sizeof *matrix);
        return;
    }
    /* The second row goes first, as the first row's results overwrite both. */
    for (size_t row = 2; row-- > 0;) {
        take_pair(&work, matrix + 2 * row * half, matrix + (2 * row + 1) * half, half);
        for (size_t column = 0; column < 2; column++)
            memcpy(matrix + (2 * row + column) * steps, pair_times(&work, 2 * column),
                   steps * sizeof *matrix);
    }
}

/* The matrix of `steps` steps. The whole jump needs only its entry V, and writes only that, at the
 * start. `matrix` has room for four entries of half of the steps at least. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as `levels` is long
static KR_VARIABLE_FRAME KR_NOINLINE void jump(struct state *state, int16_t *matrix,
                                               const int16_t *f, const int16_t *g, size_t steps,
                                               const struct level *level)
{
    if (steps == BASE_STEPS) {
        step_by_step(state, matrix, f, g);
        return;
    }
    const size_t half = steps / 2;
    KR_SCRATCH(first, level->product->rhs_bytes, ENTRIES);
    KR_SCRATCH(room, steps * sizeof(int16_t), 1);
    int16_t *next = (int16_t *)room;

    jump(state, matrix, f, g, half, level + 1);
    jump_halfway(first, next, matrix, f, g, half, level);
    jump(state, matrix, next, next + half, half, level + 1);
    join_jumps(matrix, first, half, level);
}

struct whole {
    int16_t f[STEPS], g[STEPS], matrix[ENTRIES * STEPS / 2];
};

/* Once g is zero, further steps only multiply v by x. */
void KR_RING_NAME(invert)(int16_t *out, const int16_t *a)
{
    struct whole s = {0};
    struct state state = {.delta = 1};

    start_steps(s.f, s.g, a);
    jump(&state, s.matrix, s.f, s.g, STEPS, levels);
    const int16_t scale = reciprocal(state.f0);
    for (size_t i = 0; i < KR_PADDED; i++)
        out[i] = i < KR_N ? reduce(scale * s.matrix[STEPS - KR_N - i]) : 0;
}

const size_t KR_RING_NAME(invert_stack) = sizeof(struct whole) + JUMPS_STACK +
                                          sizeof(int16_t[2 + ENTRIES][BASE_ROOM]);
