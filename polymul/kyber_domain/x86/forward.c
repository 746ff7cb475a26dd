/* The forward transforms, by Cooley-Tukey butterflies. A layer takes a bound B to at most
 * 1665 + 1.051 B, and none reduces. */
#include "polymul/kyber_domain/x86/twiddles.h"

#include "polymul/kyber_domain/vector/noise.h"

KR_INLINE void run_layers(kr_s16v x[HELD], int first, int last, int part)
{
    KR_UNROLL
    for (int layer = first; layer <= last; layer++) {
        KR_UNROLL
        for (int i = 0; i < WIDTH; i++) {
            const struct butterfly f = butterfly(layer, i, part);
            if (layer >= FIRST_INNER)
                regroup(&x[f.a], layer);
            const kr_s16v product = kyber_multiply(x[f.b], &kyber_forward_twiddles[f.twiddle]);
            x[f.b] = x[f.a] - product;
            x[f.a] = x[f.a] + product;
        }
    }
}

KR_NOINLINE static void forward_inner(int16_t *f)
{
    for (int part = 0; part < PARTS; part++) {
        kr_s16v x[HELD];
        load_held(x, f, inner_places(part));
        run_layers(x, FIRST_INNER, LAYERS - 1, part);
        KR_UNROLL
        for (int i = 0; i < HELD; i += 2)
            regroup(&x[i], LAYERS);
        store_held(f, x, inner_places(part));
    }
}

/* Seven layers take 2^12 to below 19500. */
void kyber_forward(int16_t *out, const int16_t *in)
{
    for (int part = 0; part < PARTS; part++) {
        kr_s16v x[HELD];
        load_held(x, in, outer_places(part));
        run_layers(x, 0, FIRST_INNER - 1, part);
        store_held(out, x, outer_places(part));
    }
    forward_inner(out);
}

KR_NOINLINE static void forward_noise(int16_t *out, const int16_t *in, const kr_s16v weights[6])
{
    for (int part = 0; part < PARTS; part++) {
        kr_s16v x[HELD];
        load_held(x, in, outer_places(part));
        KR_UNROLL
        for (int i = 0; i < HELD / 4; i++)
            noise_layers(x + i, HELD / 4, weights);
        run_layers(x, 2, FIRST_INNER - 1, part);
        store_held(out, x, outer_places(part));
    }
    forward_inner(out);
}

void kyber_to_standard(int16_t *out, const int16_t *in)
{
    for (size_t i = 0; i < KR_N; i += KR_LANES16)
        kr_store_s16(out + i, kyber_reduce(kr_load_s16(in + i)));
}
