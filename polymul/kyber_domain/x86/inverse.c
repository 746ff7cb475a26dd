/* The inverse transforms, by Gentleman-Sande butterflies. `reduces_sum` has their bounds. */
#include "polymul/kyber_domain/x86/twiddles.h"

/* Layers `first` down to `last`. With `scale`, layer 0 also divides by 128. */
KR_INLINE void run_layers(kr_s16v x[HELD], int first, int last, int part, bool scale)
{
    KR_UNROLL
    for (int layer = first; layer >= last; layer--) {
        KR_UNROLL
        for (int i = 0; i < WIDTH; i++) {
            const struct butterfly f = butterfly(layer, i, part);
            const kr_s16v sum = x[f.a] + x[f.b], difference = x[f.a] - x[f.b];
            if (scale && layer == 0) {
                x[f.a] = kyber_multiply(sum, &kyber_scaled_last_twiddles[0]);
                x[f.b] = kyber_multiply(difference, &kyber_scaled_last_twiddles[1]);
            } else {
                x[f.a] = reduces_sum(layer, f) ? kyber_reduce(sum) : sum;
                x[f.b] = kyber_multiply(difference, &kyber_inverse_twiddles[f.twiddle]);
            }
            if (layer >= FIRST_INNER)
                ungroup(&x[f.a], layer);
        }
    }
}

KR_NOINLINE static void inverse_inner(int16_t *out, const int16_t *in)
{
    for (int part = 0; part < PARTS; part++) {
        kr_s16v x[HELD];
        load_held(x, in, inner_places(part));
        KR_UNROLL
        for (int i = 0; i < HELD; i += 2)
            ungroup(&x[i], LAYERS);
        run_layers(x, LAYERS - 1, FIRST_INNER, part, false);
        store_held(out, x, inner_places(part));
    }
}

KR_INLINE void inverse(int16_t *out, const int16_t *in, bool scale)
{
    inverse_inner(out, in);
    for (int part = 0; part < PARTS; part++) {
        kr_s16v x[HELD];
        load_held(x, out, outer_places(part));
        run_layers(x, FIRST_INNER - 1, 0, part, scale);
        store_held(out, x, outer_places(part));
    }
}

KR_NOINLINE void kyber_inverse(int16_t *out, const int16_t *in)
{
    inverse(out, in, true);
}

void kyber_inverse_unscaled(int16_t *out, const int16_t *in)
{
    inverse(out, in, false);
}

void kyber_inverse_standard(int16_t *out, const int16_t *in)
{
    _Static_assert(KYBER_TIGHT_BOUND >= (1 << 12) - 1, "12-bit values must need no reduction");
    kyber_inverse(out, in);
}
