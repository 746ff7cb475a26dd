/* The products modulo q of kem.c on any multiplier, and the memory that they take. */
#ifndef KR_NTRU_PRODUCTS_H
#define KR_NTRU_PRODUCTS_H

#include "schemes/kem.h"
#include "schemes/ntru/bounds.h"

/* A prepared left operand and the accumulator share a buffer, and overlap if they may. */
static size_t acc_offset(const struct kr_multiplier *m, const struct kr_product *product)
{
    return m->dots_in_place ? 0 : product->lhs_bytes;
}

static size_t lhs_and_acc_bytes(const struct kr_multiplier *m, const struct kr_product *product)
{
    return kr_larger(product->lhs_bytes, acc_offset(m, product) + product->acc_bytes);
}

KR_INLINE void finish_product(const struct kr_multiplier *m, const struct kr_product *product,
                              struct ntru_poly *out, const struct ntru_poly *a, const void *rhs,
                              uint8_t *lhs)
{
    uint8_t *acc = lhs + acc_offset(m, product);
    product->prepare_lhs(lhs, a->c);
    product->dot(acc, lhs, rhs, 1);
    product->finish(out->c, acc);
}

/* out = a * b modulo q. `out` may be either operand. The multiplier's scratch
 * lives in this frame alone, so that it shares stack with the other kernels. */
static KR_VARIABLE_FRAME KR_NOINLINE void multiply(const struct kr_multiplier *m,
                                                   const struct kr_product *product,
                                                   struct ntru_poly *out, const struct ntru_poly *a,
                                                   const struct ntru_poly *b)
{
    KR_SCRATCH(lhs, lhs_and_acc_bytes(m, product), 1);
    KR_SCRATCH(rhs, product->rhs_bytes, 1);
    product->prepare_rhs(rhs, b->c);
    finish_product(m, product, out, a, rhs, lhs);
}

/* As above, for a b that is prepared already. */
static KR_VARIABLE_FRAME KR_NOINLINE void multiply_by(const struct kr_multiplier *m,
                                                      const struct kr_product *product,
                                                      struct ntru_poly *out,
                                                      const struct ntru_poly *a, const void *rhs)
{
    KR_SCRATCH(lhs, lhs_and_acc_bytes(m, product), 1);
    finish_product(m, product, out, a, rhs, lhs);
}

/* As `multiply`, for a ternary b. `out` is not `a`. */
static void multiply_ternary(const struct kr_multiplier *m, struct ntru_poly *out,
                             const struct ntru_poly *a, const struct ntru_ternary *b)
{
    ntru_widen(out, b);
    multiply(m, m->small, out, a, out);
}

/* The stack of `multiply`, with either product. */
static size_t multiply_stack(const struct kr_multiplier *m)
{
    return kr_larger(lhs_and_acc_bytes(m, m->small) + m->small->rhs_bytes,
                     lhs_and_acc_bytes(m, m->full) + m->full->rhs_bytes) +
           m->stack_bytes;
}

static size_t multiply_by_stack(const struct kr_multiplier *m)
{
    return kr_larger(lhs_and_acc_bytes(m, m->small), lhs_and_acc_bytes(m, m->full)) +
           m->stack_bytes;
}

/* The side of the small product that takes a polynomial which is prepared ahead. Where that is the
 * full product too, either will do, and the larger one saves more and leaves less to wipe. */
static bool prepares_the_right(const struct kr_multiplier *m)
{
    return m->small == m->full && m->small->rhs_bytes >= m->small->lhs_bytes;
}

static size_t prepared_bytes(const struct kr_multiplier *m)
{
    return prepares_the_right(m) ? m->small->rhs_bytes : m->small->lhs_bytes;
}

static void prepare(const struct kr_multiplier *m, void *prepared, const struct ntru_poly *a)
{
    (prepares_the_right(m) ? m->small->prepare_rhs : m->small->prepare_lhs)(prepared, a->c);
}

/* The other operand of `multiply_prepared`, and its accumulator. */
static size_t other_and_acc_bytes(const struct kr_multiplier *m)
{
    return prepares_the_right(m) ? lhs_and_acc_bytes(m, m->small)
                                 : m->small->rhs_bytes + m->small->acc_bytes;
}

/* Multiplies `b`, which is ternary and widened, by a prepared polynomial. */
static KR_VARIABLE_FRAME KR_NOINLINE void
multiply_prepared(const struct kr_multiplier *m, struct ntru_poly *b, const void *prepared)
{
    const struct kr_product *product = m->small;
    const bool right = prepares_the_right(m);
    KR_SCRATCH(other, other_and_acc_bytes(m), 1);
    uint8_t *acc = other + (right ? acc_offset(m, product) : product->rhs_bytes);

    (right ? product->prepare_lhs : product->prepare_rhs)(other, b->c);
    product->dot(acc, right ? other : prepared, right ? prepared : other, 1);
    product->finish(b->c, acc);
}

static size_t multiply_prepared_stack(const struct kr_multiplier *m)
{
    return other_and_acc_bytes(m) + m->stack_bytes;
}

#endif
