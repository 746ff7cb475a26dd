/* The vector field arithmetic over its whole domain, and from its bounds a proof that the
 * transforms cannot overflow. No input that a test could find would come near their worst case. */
#include "polymul/kyber_domain/neon_wasm/butterfly.h"
#include "polymul/kyber_domain/neon_wasm/field.h"
#include "polymul/kyber_domain/neon_wasm/twiddles.h"
#include "tests/kyber/barrett.h"

static void test_canonical(void)
{
    for (int a = INT16_MIN; a <= INT16_MAX; a++)
        EXPECT(kyber_canonical(kr_splat_s16((int16_t)a))[0] == residue(a), "canonical(%d)", a);
}

static void test_quotient_of_sum(int shift)
{
    for (int x = INT16_MIN; x <= INT16_MAX; x++) {
        const kr_s16v a = kr_splat_s16((int16_t)(x / 2)), b = kr_splat_s16((int16_t)(x - x / 2));
        const int got = kyber_quotient_of_sum(a, b, (unsigned)shift)[0];
        EXPECT(2 * abs(x * (1 << shift) - got * Q) < Q, "%d * 2^%d / q is %d", x, shift, got);
    }
}

#if KR_NEON
/* The quotient is monotonic, so it is enough that it has moved on just outside the bound. */
static void test_reduce_wide(void)
{
    const int32_t last = (1 << 15) * KYBER_LAZY_BOUND / Q;
    for (int32_t k = -last; k <= last; k++) {
        const kr_s32v x = k * Q + (kr_s32v){0, KYBER_TIGHT_BOUND + 1, -KYBER_TIGHT_BOUND - 1, 1};
        const kr_s16v r = kyber_reduce_wide((struct kyber_wide){x, x});
        for (int lane = 0; lane < KR_LANES16; lane++)
            EXPECT(residue(r[lane]) == residue(x[lane % 4]) && abs(r[lane]) <= KYBER_TIGHT_BOUND,
                   "reduce_wide(%d) is %d", x[lane % 4], r[lane]);
    }
}
#endif

static void prove_inverse_butterfly(int *a, int *b, struct butterfly f)
{
    if (f.layer >= FIRST_ZIPPING)
        *a = *b = *a > *b ? *a : *b;
    const int sum = *a + *b;
    EXPECT(sum <= INT16_MAX, "inverse layer %d reaches %d", f.layer, sum);
    EXPECT(f.layer > 0 || (sum <= KYBER_LAZY_BOUND && product_bound(sum) < Q),
           "the inverse ends at %d", sum);
    *a = reduces_sum(f) ? reduced_bound(sum) : sum;
    *b = product_bound(sum);
}

static void prove_inverse(void)
{
    int bound[KYBER_VECTORS];
    for (size_t i = 0; i < KYBER_VECTORS; i++)
        bound[i] = KYBER_TIGHT_BOUND;
    for (int layer = LAYERS - 1; layer >= 0; layer--) {
        for (int i = 0; i < 2 * WIDTH; i++) {
            const struct butterfly f = butterfly(layer, i % WIDTH, i / WIDTH);
            prove_inverse_butterfly(&bound[f.place_a / KR_LANES16], &bound[f.place_b / KR_LANES16],
                                    f);
        }
    }
}

int main(void)
{
    test_shared_arithmetic();
    test_canonical();
    for (int shift = 4; shift <= 11; shift++)
        test_quotient_of_sum(shift);
#if KR_NEON
    test_reduce_wide();
#endif
    prove_inverse();
    return 0;
}
