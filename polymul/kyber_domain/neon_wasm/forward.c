/* The forward transforms, by Cooley-Tukey butterflies. A layer takes a bound B to at most
 * 1665 + 1.051 B, and none reduces. */
#include "polymul/kyber_domain/neon_wasm/butterfly.h"
#include "polymul/kyber_domain/neon_wasm/pipeline.h"
#include "polymul/kyber_domain/neon_wasm/twiddles.h"

#include "polymul/kyber_domain/vector/noise.h"

/* A pass that starts at neither layer 0 nor FIRST_INNER finds its half in x. */
KR_INLINE void run_pass(int16_t *out, const int16_t *in, kr_s16v x[HELD], struct pass pass)
{
    const struct kyber_factor *twiddles = kr_hide(kyber_forward_twiddles);
    kr_s16v quotient[HELD];
    struct butterfly f;

    KR_UNROLL
    for (int step = 0; step < butterflies_in(pass) + 6; step++) {
        if (nth_butterfly(&f, pass, step) && (f.layer == 0 || f.layer == FIRST_INNER))
            load_pair(x, in, f);
        if (nth_butterfly(&f, pass, step - 1)) {
            quotient[f.b] = kr_mulhi_round_s16(x[f.b], twiddles[f.twiddle].quotient);
            x[f.b] = kr_mul_s16(x[f.b], twiddles[f.twiddle].value);
        }
        if (nth_butterfly(&f, pass, step - 2))
            x[f.b] = kyber_pin(kyber_remainder(x[f.b], quotient[f.b]));
        if (nth_butterfly(&f, pass, step - 4)) {
            const kr_s16v product = x[f.b];
            x[f.b] = x[f.a] - product;
            x[f.a] = x[f.a] + product;
        }
        if (nth_butterfly(&f, pass, step - 5) && f.layer >= FIRST_ZIPPING)
            zip(&x[f.a], &x[f.b]);
        if (nth_butterfly(&f, pass, step - 6) && f.layer == pass.last)
            store_pair(out, x, f);
    }
}

KR_NOINLINE static void forward_inner(int16_t *f)
{
    kr_s16v x[HELD];
#pragma GCC unroll 1
    for (int half = 0; half < 2; half++)
        run_pass(f, f, x, (struct pass){FIRST_INNER, LAYERS - 1, half});
}

/* Seven layers take 2^12 to below 19500. */
void kyber_forward(int16_t *out, const int16_t *in)
{
    kr_s16v x[HELD];
#pragma GCC unroll 1
    for (int half = 0; half < 2; half++)
        run_pass(out, in, x, (struct pass){0, FIRST_INNER - 1, half});
    forward_inner(out);
}

KR_NOINLINE static void forward_noise(int16_t *out, const int16_t *in, const kr_s16v weights[6])
{
    kr_s16v x[HELD];
#pragma GCC unroll 1
    for (int half = 0; half < 2; half++) {
        KR_UNROLL
        for (int i = 0; i < HELD / 4; i++) {
            load_pair(x, in, butterfly(0, i, half));
            load_pair(x, in, butterfly(0, i + HELD / 4, half));
            noise_layers(x + i, HELD / 4, weights);
        }
        run_pass(out, in, x, (struct pass){2, FIRST_INNER - 1, half});
    }
    forward_inner(out);
}

void kyber_to_standard(int16_t *out, const int16_t *in)
{
    for (size_t i = 0; i < KR_N; i += 2 * KR_LANES16) {
        kr_s16v a = kyber_reduce(kr_load_s16(in + i));
        kr_s16v b = kyber_reduce(kr_load_s16(in + i + KR_LANES16));
        if (KR_NEON)
            zip(&a, &b);
        kr_store_s16(out + i, a);
        kr_store_s16(out + i + KR_LANES16, b);
    }
}
