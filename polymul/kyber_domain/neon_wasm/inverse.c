/* The inverse transforms, by Gentleman-Sande butterflies. `reduces_sum` has their bounds. */
#include "polymul/kyber_domain/neon_wasm/butterfly.h"
#include "polymul/kyber_domain/neon_wasm/pipeline.h"
#include "polymul/kyber_domain/neon_wasm/twiddles.h"

/* Centres 12-bit values. Sixteen of them still fit 16 bits, since only a negative one is as large.
 */
#define BIAS (1 << 11)

/* What a pass does besides its butterflies. */
enum extra {
    NOTHING,
    FROM_STANDARD, /* takes BIAS off values in the standard's order */
    SCALE,         /* divides by 128 */
};

KR_INLINE void run_pass(int16_t *out, const int16_t *in, struct pass pass, enum extra extra)
{
    const struct kyber_factor *twiddles = kr_hide(kyber_inverse_twiddles);
    kr_s16v x[HELD], quotient[HELD];
    struct butterfly f;

    KR_UNROLL
    for (int step = 0; step < butterflies_in(pass) + 5; step++) {
        if (nth_butterfly(&f, pass, step) && f.layer == pass.first) {
            load_pair(x, in, f);
            if (extra == FROM_STANDARD) {
                x[f.a] -= BIAS;
                x[f.b] -= BIAS;
                if (KR_NEON)
                    unzip(&x[f.a], &x[f.b]);
            }
        }
        if (nth_butterfly(&f, pass, step - 1) && f.layer >= FIRST_ZIPPING)
            unzip(&x[f.a], &x[f.b]);
        if (nth_butterfly(&f, pass, step - 2)) {
            const kr_s16v b = x[f.b];
            x[f.b] = x[f.a] - b;
            x[f.a] = x[f.a] + b;
        }
        if (nth_butterfly(&f, pass, step - 3)) {
            const struct kyber_factor *w = &twiddles[f.twiddle];
            if (extra == SCALE && f.layer == 0) {
                w = &kyber_scaled_last_twiddles[1];
                x[f.a] = kyber_multiply(x[f.a], &kyber_scaled_last_twiddles[0]);
            }
            quotient[f.b] = kr_mulhi_round_s16(x[f.b], w->quotient);
            x[f.b] = kr_mul_s16(x[f.b], w->value);
            if (reduces_sum(f))
                x[f.a] = kyber_reduce(x[f.a]);
        }
        if (nth_butterfly(&f, pass, step - 4))
            x[f.b] = kyber_pin(kyber_remainder(x[f.b], quotient[f.b]));
        if (nth_butterfly(&f, pass, step - 5) && f.layer == pass.last)
            store_pair(out, x, f);
    }
}

KR_INLINE void run_halves(int16_t *out, const int16_t *in, int first, int last, enum extra extra)
{
#pragma GCC unroll 1
    for (int half = 0; half < 2; half++)
        run_pass(out, in, (struct pass){first, last, half}, extra);
}

KR_NOINLINE static void inverse_inner(int16_t *out, const int16_t *in)
{
    run_halves(out, in, LAYERS - 1, FIRST_INNER, NOTHING);
}

KR_NOINLINE static void inverse_outer_scaled(int16_t *f)
{
    run_halves(f, f, FIRST_INNER - 1, 0, SCALE);
}

void kyber_inverse(int16_t *out, const int16_t *in)
{
    inverse_inner(out, in);
    inverse_outer_scaled(out);
}

void kyber_inverse_unscaled(int16_t *out, const int16_t *in)
{
    inverse_inner(out, in);
    run_halves(out, out, FIRST_INNER - 1, 0, NOTHING);
}

/* The NTT of 1 + x is all ones, so two coefficients make up for the bias. */
void kyber_inverse_standard(int16_t *out, const int16_t *in)
{
    run_halves(out, in, LAYERS - 1, FIRST_INNER, FROM_STANDARD);
    inverse_outer_scaled(out);
    kr_store_s16(out, kyber_reduce(kr_load_s16(out) + (kr_s16v){BIAS, BIAS}));
}
