/* Kyber's products on a multiplier that knows only the normal domain. Each entry of the matrix
 * pays an inverse transform, which is why such multipliers lose to the NTT here. */
#include "polymul/kyber_domain/bounds.h"

static void prepare_entries(const struct kr_product *product, uint8_t *lhs, const int16_t *entries,
                            unsigned count)
{
    KR_ALIGNED int16_t entry[KR_N];
    for (unsigned j = 0; j < count; j++) {
        kyber_inverse_standard(entry, entries + j * KR_N);
        product->prepare_lhs(lhs + j * product->lhs_bytes, entry);
    }
}

/* out = InvNTT(matrix) * vector, with |out[i]| < q. `out` may be `vector`. */
static KR_VARIABLE_FRAME void multiply(const struct kr_product *product, int16_t *out,
                                       const void *matrix, bool prepared, const int16_t *vector,
                                       unsigned rows, unsigned k)
{
    KR_SCRATCH(lhs, prepared ? 1 : product->lhs_bytes, k);
    KR_SCRATCH(rhs, product->rhs_bytes, k);
    KR_SCRATCH(acc, product->acc_bytes, 1);

    for (unsigned j = 0; j < k; j++)
        product->prepare_rhs(rhs + j * product->rhs_bytes, vector + j * KR_N);
    for (unsigned i = 0; i < rows; i++) {
        const uint8_t *row = lhs;
        if (prepared)
            row = (const uint8_t *)matrix + i * k * product->lhs_bytes;
        else
            prepare_entries(product, lhs, (const int16_t *)matrix + i * k * KR_N, k);
        product->dot(acc, row, rhs, k);
        product->finish(out + i * KR_N, acc);
    }
}

/* The noise joins the product in the normal domain, where their sum is below 2^12. */
static void key_product(const struct kr_multiplier *self, int16_t *s, int16_t *e,
                        const int16_t *matrix, unsigned k, unsigned first, unsigned end)
{
    KR_ALIGNED int16_t product[KR_MAX_TERMS * KR_N];

    e += first * KR_N;
    multiply(self->small, product, matrix + first * k * KR_N, false, s, end - first, k);
    for (unsigned i = 0; i < (end - first) * KR_N; i += KR_N) {
        kyber_add(e + i, product + i);
        kyber_forward(e + i, e + i);
    }
    for (unsigned i = 0; end == k && i < k * KR_N; i += KR_N)
        kyber_forward_noise(s + i, s + i);
}

static void noise_product(const struct kr_multiplier *self, int16_t *y, const void *matrix,
                          unsigned k, bool prepared)
{
    multiply(self->small, y, matrix, prepared, y, k + 1, k);
}

static void full_product(const struct kr_multiplier *self, int16_t *u, const void *row, unsigned k,
                         bool prepared)
{
    multiply(self->full, u, row, prepared, u, 1, k);
}

static void prepare(const struct kr_multiplier *self, void *out, const int16_t *entries,
                    unsigned count, bool full)
{
    prepare_entries(full ? self->full : self->small, out, entries, count);
}

const struct kr_ntt_domain kyber_adapter = {key_product, noise_product, full_product, prepare};
