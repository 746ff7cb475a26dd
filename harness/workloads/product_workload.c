/* A multiplier's products as workloads, from plain polynomials to a plain result.
 *
 * Each is a matrix of `rows` by `terms` full operands times a vector of `terms` operands. A slot
 * holds the vector and then the matrix. The scratch space starts with the `rows` results.
 *
 * Kyber's matrices are given in the NTT domain, as in the scheme. Its inner product is that of
 * decryption, and its matrix-vector product that of encryption, which has the public key as one
 * more row. Both work in place, so their time includes a copy of the vector. */
#include <string.h>

#include "harness/workloads/backend.h"
#include "harness/workloads/workload_kinds.h"

#define KYBER_N 256
#define KYBER_ZETA 17

struct shape {
    const struct kr_ring *ring;
    const struct kr_product *product;
    unsigned rows, terms;
};

KR_INLINE struct shape shape_of(const struct kr_workload *workload)
{
    const struct kr_task *task = &workload->task;
    const struct kr_multiplier *multiplier = task->kem->multiplier;
    const unsigned rank = task->operation >= KR_INNER_PRODUCT ? task->kem->scheme->rank : 1;
    return (struct shape){
        .ring = multiplier->ring,
        .product = task->operation == KR_PRODUCT_FULL ? multiplier->full : multiplier->small,
        .rows = task->operation == KR_MATRIX_VECTOR ? rank + (workload->domain != NULL) : 1,
        .terms = rank,
    };
}

KR_INLINE int16_t *polynomial(uint8_t *start, const struct shape *shape, size_t index)
{
    return (int16_t *)start + index * shape->ring->padded;
}

KR_INLINE int16_t *entry(uint8_t *slot, const struct shape *shape, unsigned row, unsigned term)
{
    return polynomial(slot, shape, (1 + row) * shape->terms + term);
}

static int run_products(const struct kr_workload *workload)
{
    const struct shape shape = shape_of(workload);
    const struct kr_product *product = shape.product;
    uint8_t *lhs = (uint8_t *)polynomial(workload->scratch, &shape, shape.rows);
    uint8_t *rhs = lhs + shape.terms * product->lhs_bytes;
    uint8_t *acc = rhs + shape.terms * product->rhs_bytes;

    for (unsigned j = 0; j < shape.terms; j++)
        product->prepare_rhs(rhs + j * product->rhs_bytes, polynomial(workload->slot, &shape, j));
    for (unsigned i = 0; i < shape.rows; i++) {
        for (unsigned j = 0; j < shape.terms; j++)
            product->prepare_lhs(lhs + j * product->lhs_bytes, entry(workload->slot, &shape, i, j));
        product->dot(acc, lhs, rhs, shape.terms);
        product->finish(polynomial(workload->scratch, &shape, i), acc);
    }
    return 0;
}

static int run_domain(const struct kr_workload *workload)
{
    const struct shape shape = shape_of(workload);
    const struct kr_multiplier *multiplier = workload->task.kem->multiplier;
    const int16_t *matrix = entry(workload->slot, &shape, 0, 0);
    int16_t *vector = polynomial(workload->scratch, &shape, 0);
    memcpy(vector, workload->slot, shape.terms * KYBER_N * sizeof *vector);
    if (workload->task.operation == KR_MATRIX_VECTOR)
        workload->domain->noise_product(multiplier, vector, matrix, shape.terms, false);
    else
        workload->domain->full_product(multiplier, vector, matrix, shape.terms, false);
    return 0;
}

void kr_product_workload_plan(struct kr_workload *workload)
{
    if (workload->task.operation >= KR_INNER_PRODUCT)
        workload->domain = kr_ntt_domain_of(workload->task.kem);
    const struct shape shape = shape_of(workload);
    const struct kr_product *product = shape.product;
    const size_t polynomial_bytes = shape.ring->padded * sizeof(int16_t);
    workload->slot_bytes = (1 + shape.rows) * shape.terms * polynomial_bytes;
    if (workload->domain) {
        workload->run = run_domain;
        workload->scratch_bytes = (shape.terms + 1) * polynomial_bytes;
    } else {
        workload->run = run_products;
        workload->scratch_bytes = shape.rows * polynomial_bytes + product->acc_bytes +
                                  shape.terms * (product->lhs_bytes + product->rhs_bytes);
    }
}

/* Coefficients within [low, high], and zero padding. */
static void draw(int16_t *out, const struct kr_ring *ring, int low, int high, uint64_t seed)
{
    kr_seeded_bytes(out, ring->n * sizeof *out, seed);
    for (unsigned i = 0; i < ring->padded; i++)
        out[i] = (int16_t)(i < ring->n ? low + (uint16_t)out[i] % (high - low + 1) : 0);
}

/* The largest |coefficient| of the vector if that is small, and otherwise 0. */
static int small_bound(const struct kr_workload *workload, const struct shape *shape)
{
    const enum kr_operation operation = workload->task.operation;
    const unsigned most = shape->ring->max_small, per_term = shape->ring->max_weight / shape->terms;
    if (workload->domain ? operation != KR_MATRIX_VECTOR : operation == KR_PRODUCT_FULL)
        return 0;
    return (int)(per_term < most ? per_term : most);
}

int kr_product_workload_fill(const struct kr_workload *workload)
{
    const struct shape shape = shape_of(workload);
    const int small = small_bound(workload, &shape);
    const unsigned count = (1 + shape.rows) * shape.terms;
    for (unsigned i = 0; i < count; i++) {
        int16_t *out = polynomial(workload->slot, &shape, i);
        const uint64_t seed = workload->index * count + i;
        if (i < shape.terms && small)
            draw(out, shape.ring, -small, small, seed);
        else
            draw(out, shape.ring, 0, (int)shape.ring->q - 1, seed);
    }
    return 0;
}

/* Half of q is the worst for a multiplier that centres its operands, and the contract's own limit
 * for one that does not. Equal signs make the largest sums, and alternating ones the largest
 * differences. */
bool kr_product_workload_extreme(const struct kr_workload *workload, unsigned index)
{
    enum { EQUAL, OPPOSITE, ALTERNATING, RANDOM, SIGNS };
    const struct shape shape = shape_of(workload);
    const int q = (int)shape.ring->q, small = small_bound(workload, &shape);
    const int limit = q % 2 ? q - 1 : INT16_MAX, half = q / 2 < limit ? q / 2 : limit;
    const unsigned signs = index % SIGNS;
    if (workload->domain || index >= 2 * SIGNS)
        return false;
    for (unsigned i = 0; i < (1 + shape.rows) * shape.terms; i++) {
        int16_t *out = polynomial(workload->slot, &shape, i);
        const int size = i < shape.terms && small ? small : index < SIGNS ? half : limit;
        draw(out, shape.ring, 0, 1, i);
        for (unsigned k = 0; k < shape.ring->n; k++) {
            const bool negative[SIGNS] = {false, i < shape.terms, k % 2, out[k]};
            out[k] = (int16_t)(negative[signs] ? -size : size);
        }
    }
    return true;
}

static unsigned power(unsigned base, unsigned exponent, unsigned q)
{
    unsigned result = 1;
    for (; exponent; exponent /= 2, base = base * base % q)
        if (exponent % 2)
            result = result * base % q;
    return result;
}

/* The polynomial whose FIPS 203 transform is `in`, by interpolation. Pair i of `in` is its residue
 * modulo x² - ζ^(2 rev(i) + 1), where rev reverses seven bits. */
static const int16_t *interpolate(int16_t *out, const int16_t *in, unsigned q)
{
    const unsigned pairs = KYBER_N / 2;
    memset(out, 0, KYBER_N * sizeof *out);
    for (unsigned i = 0; i < pairs; i++) {
        unsigned reversed = 0;
        for (unsigned bit = 1; bit < pairs; bit *= 2)
            reversed = 2 * reversed + !!(i & bit);
        const unsigned inverse_root = power(KYBER_ZETA, KYBER_N - (2 * reversed + 1), q);
        unsigned weight = power(pairs, q - 2, q);
        for (unsigned j = 0; j < KYBER_N; j += 2, weight = weight * inverse_root % q)
            for (unsigned odd = 0; odd < 2; odd++)
                out[j + odd] = (int16_t)((out[j + odd] + weight * in[2 * i + odd]) % q);
    }
    return out;
}

/* Whether `got` is the remainder of a plain product, in the form that polymul.h promises. */
static bool is_remainder(const struct kr_ring *ring, const int16_t *got, int64_t *sum, bool bounded)
{
    const int64_t q = ring->q;
    for (unsigned k = 2 * ring->n - 2; k >= ring->n; k--)
        for (size_t t = 0; t < KR_COUNT(ring->tail); t++)
            sum[k - ring->n + ring->tail[t].exponent] += ring->tail[t].sign * (sum[k] % q);
    for (unsigned k = 0; k < ring->padded; k++) {
        const bool wrong = k < ring->n ? (sum[k] - got[k]) % q != 0 : got[k] != 0;
        if (wrong || (bounded && q % 2 && (got[k] >= q || got[k] <= -q)))
            return false;
    }
    return true;
}

bool kr_product_workload_is_right(const struct kr_workload *workload)
{
    const struct shape shape = shape_of(workload);
    const struct kr_ring *ring = shape.ring;
    int64_t sum[2 * ring->n];
    int16_t plain[KYBER_N];
    for (unsigned i = 0; i < shape.rows; i++) {
        memset(sum, 0, sizeof sum);
        for (unsigned j = 0; j < shape.terms; j++) {
            const int16_t *a = entry(workload->slot, &shape, i, j);
            const int16_t *b = polynomial(workload->slot, &shape, j);
            if (workload->domain)
                a = interpolate(plain, a, ring->q);
            for (size_t k = 0; k < ring->n; k++)
                for (size_t l = 0; l < ring->n; l++)
                    sum[k + l] += (int64_t)a[k] * b[l];
        }
        if (!is_remainder(ring, polynomial(workload->scratch, &shape, i), sum, !workload->domain))
            return false;
    }
    return true;
}
