/* The forward transforms, by Cooley-Tukey butterflies. A layer takes a bound B to at most
 * 1665 + 1.051 B, and none reduces. */
#include "polymul/kyber_domain/neon_wasm/butterfly.h"
#include "polymul/kyber_domain/neon_wasm/pipeline.h"
#include "polymul/kyber_domain/neon_wasm/twiddles.h"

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

/* Layers 0 and 1 as one step of plain products, times any scale that the weights include.
 * In: |in[i]| <= 3. Out: at most 3q; twiddles.py checks that no output's weights exceed q. */
KR_INLINE void noise_layers(kr_s16v x[HELD], const int16_t *in, int half, const kr_s16v weights[6])
{
    KR_UNROLL
    for (int i = 0; i < HELD / 4; i++) {
        load_pair(x, in, butterfly(0, i, half));
        load_pair(x, in, butterfly(0, i + 4, half));
        const kr_s16v a = x[i] * weights[0], b = x[i + 4], c = x[i + 8] * weights[1], d = x[i + 12];
        const kr_s16v upper = kr_mla_s16(b * weights[2], d, weights[3]);
        const kr_s16v lower = kr_mla_s16(b * weights[4], d, weights[5]);
        const kr_s16v sum = a + c, difference = a - c;
        x[i] = sum + upper;
        x[i + 4] = sum - upper;
        x[i + 8] = difference + lower;
        x[i + 12] = difference - lower;
    }
}

/* Five layers take 3q to below 22100. */
KR_NOINLINE static void forward_noise(int16_t *out, const int16_t *in, const kr_s16v weights[6])
{
    kr_s16v x[HELD];
#pragma GCC unroll 1
    for (int half = 0; half < 2; half++) {
        noise_layers(x, in, half, weights);
        run_pass(out, in, x, (struct pass){2, FIRST_INNER - 1, half});
    }
    forward_inner(out);
}

void kyber_forward_noise(int16_t *out, const int16_t *in)
{
    forward_noise(out, in, kyber_noise_weights);
}

void kyber_forward_noise_scaled(int16_t *out, const int16_t *in)
{
    forward_noise(out, in, kyber_scaled_noise_weights);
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
