/* The vector field arithmetic over its whole domain, and from its bounds a proof that the
 * transforms cannot overflow. No input that a test could find would come near their worst case. */
#include "polymul/kyber_domain/x86/twiddles.h"
#include "tests/kyber/barrett.h"

/* Follows a bound for each lane through the transform's own shuffles. */
static void prove_inverse_layer(kr_s16v x[HELD], int layer, int part)
{
    for (int i = 0; i < WIDTH; i++) {
        const struct butterfly f = butterfly(layer, i, part);
        for (int lane = 0; lane < KR_LANES16; lane++) {
            const int sum = x[f.a][lane] + x[f.b][lane];
            EXPECT(sum <= INT16_MAX, "inverse layer %d reaches %d", layer, sum);
            EXPECT(layer > 0 || (sum <= KYBER_LAZY_BOUND && product_bound(sum) < Q),
                   "the inverse ends at %d", sum);
            x[f.a][lane] = (int16_t)(reduces_sum(layer, f) ? reduced_bound(sum) : sum);
            x[f.b][lane] = (int16_t)product_bound(sum);
        }
        if (layer >= FIRST_INNER)
            ungroup(&x[f.a], layer);
    }
}

static void prove_inverse(void)
{
    int16_t bounds[N];
    kr_s16v x[HELD];
    for (int part = 0; part < PARTS; part++) {
        for (int i = 0; i < HELD; i++)
            x[i] = kr_splat_s16(KYBER_TIGHT_BOUND);
        for (int layer = LAYERS - 1; layer >= FIRST_INNER; layer--)
            prove_inverse_layer(x, layer, part);
        store_held(bounds, x, inner_places(part));
    }
    for (int part = 0; part < PARTS; part++) {
        load_held(x, bounds, outer_places(part));
        for (int layer = FIRST_INNER - 1; layer >= 0; layer--)
            prove_inverse_layer(x, layer, part);
    }
}

int main(void)
{
    test_shared_arithmetic();
    prove_inverse();
    return 0;
}
