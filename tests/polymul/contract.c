#include "tests/polymul/contract.h"

#include "tests/polymul/guarded.h"

enum { POLY_ALIGNMENT = 16 };

struct trial {
    const struct kr_product *product;
    const struct test_case *c;
    const char *breach;
};

static void require(struct trial *trial, bool condition, const char *breach)
{
    if (!condition && !trial->breach)
        trial->breach = breach;
}

static void release(struct trial *trial, struct guarded buffer)
{
    require(trial, guarded_free(buffer), "writes outside a buffer");
}

static struct guarded copy_of(const void *data, size_t bytes, size_t alignment)
{
    struct guarded copy = guarded_new(bytes, alignment);
    memcpy(copy.data, data, bytes);
    return copy;
}

/* Prepares each term in a buffer of its own, then moves it into a row. The input is gone before
 * the row is used, so a prepared operand must hold all that it needs. */
static struct guarded prepare_row(struct trial *trial, void (*prepare)(void *, const int16_t *),
                                  size_t bytes, const int16_t polys[][MAX_PADDED])
{
    size_t poly_bytes = trial->c->ring->padded * sizeof(int16_t);
    struct guarded row = guarded_new(trial->c->terms * bytes, KR_ALIGNMENT);

    for (size_t t = 0; t < trial->c->terms; t++) {
        struct guarded in = copy_of(polys[t], poly_bytes, POLY_ALIGNMENT);
        struct guarded prepared = guarded_new(bytes, KR_ALIGNMENT);

        prepare(prepared.data, in.data);
        require(trial, memcmp(in.data, polys[t], poly_bytes) == 0, "changes an input");
        memcpy((uint8_t *)row.data + t * bytes, prepared.data, bytes);
        memset(in.data, GUARD_VALUE, poly_bytes);
        release(trial, in);
        release(trial, prepared);
    }
    return row;
}

static void check_result(struct trial *trial, const int16_t *got, size_t first, unsigned terms)
{
    const struct kr_ring *ring = trial->c->ring;
    int q = (int)ring->q;
    bool bounded = (q & (q - 1)) != 0;

    for (size_t i = 0; i < ring->n; i++) {
        int64_t want = 0;
        for (size_t t = first; t < first + terms; t++)
            want += trial->c->product[t][i];
        require(trial, (want - got[i]) % q == 0, "gives a wrong coefficient");
        require(trial, !bounded || abs(got[i]) < q, "exceeds the result's bound");
    }
    for (size_t i = ring->n; i < ring->padded; i++)
        require(trial, got[i] == 0, "leaves padding that is not zero");
}

static void check_dot(struct trial *trial, const uint8_t *lhs, const uint8_t *rhs, size_t first,
                      unsigned terms)
{
    const struct kr_product *p = trial->product;
    struct guarded acc = guarded_new(p->acc_bytes, KR_ALIGNMENT);
    struct guarded out = guarded_new(trial->c->ring->padded * sizeof(int16_t), POLY_ALIGNMENT);

    p->dot(acc.data, lhs + first * p->lhs_bytes, rhs + first * p->rhs_bytes, terms);
    p->finish(out.data, acc.data);
    check_result(trial, out.data, first, terms);
    release(trial, acc);
    release(trial, out);
}

static void check_dot_in_place(struct trial *trial, const uint8_t *lhs, const uint8_t *rhs)
{
    const struct kr_product *p = trial->product;
    struct guarded both = guarded_new(kr_larger(p->lhs_bytes, p->acc_bytes), KR_ALIGNMENT);
    struct guarded out = guarded_new(trial->c->ring->padded * sizeof(int16_t), POLY_ALIGNMENT);

    memcpy(both.data, lhs, p->lhs_bytes);
    p->dot(both.data, both.data, rhs, 1);
    p->finish(out.data, both.data);
    check_result(trial, out.data, 0, 1);
    release(trial, both);
    release(trial, out);
}

const char *find_breach(const struct kr_product *product, const struct test_case *c, bool in_place)
{
    if ((product->lhs_bytes | product->rhs_bytes | product->acc_bytes) % KR_ALIGNMENT)
        return "has a size that is no multiple of the alignment";

    struct trial trial = {product, c, NULL};
    struct guarded lhs = prepare_row(&trial, product->prepare_lhs, product->lhs_bytes, c->a);
    struct guarded rhs = prepare_row(&trial, product->prepare_rhs, product->rhs_bytes, c->b);
    struct guarded lhs_before = copy_of(lhs.data, lhs.bytes, KR_ALIGNMENT);
    struct guarded rhs_before = copy_of(rhs.data, rhs.bytes, KR_ALIGNMENT);

    check_dot(&trial, lhs.data, rhs.data, 0, c->terms);
    if (in_place)
        check_dot_in_place(&trial, lhs.data, rhs.data);
    for (unsigned first = 0; c->reuse && first < c->terms; first++)
        for (unsigned terms = 1; first + terms <= c->terms; terms++)
            check_dot(&trial, lhs.data, rhs.data, first, terms);
    require(&trial,
            memcmp(lhs.data, lhs_before.data, lhs.bytes) == 0 &&
                memcmp(rhs.data, rhs_before.data, rhs.bytes) == 0,
            "changes a prepared operand");

    release(&trial, lhs);
    release(&trial, rhs);
    release(&trial, lhs_before);
    release(&trial, rhs_before);
    return trial.breach;
}
