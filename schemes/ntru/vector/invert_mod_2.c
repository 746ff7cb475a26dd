/* Inversion modulo (2, Phi) by Itoh and Tsujii's method, in the subfield of half the degree.
 *
 * With a' = a(1/x), 1/a = a' / (a*a'). The norm b = a*a' is symmetric, and the symmetric elements
 * are a field of 2^h elements, for h = (n - 1)/2. So 1/b is the product of the conjugates b^2, b^4,
 * ..., b^(2^(h-1)). Squaring k times only permutes coefficients, with the stride 2^-k modulo n. */
#include "schemes/ntru/vector/binary.h"

/* Each defines permute(out, a, stride), for a symmetric `a` and a public stride below n. Bit i of
 * `out` is bit i*stride mod n of `a`, and `out` may be `a`. */
#if KR_NEON
#include "schemes/ntru/neon/permute.h"
#elif KR_WASM
#include "schemes/ntru/wasm/permute.h"
#else
#include "schemes/ntru/x86/permute.h"
#endif

#define SQUARING_STRIDE ((KR_N + 1) / 2)

/* The number of conjugates in `b` grows by the binary digits of h - 1, and `stride` skips them. */
static void invert_symmetric(struct ntru_bits *b)
{
    struct ntru_bits square, moved;
    permute(&square, b, SQUARING_STRIDE);
    *b = square;

    unsigned stride = SQUARING_STRIDE;
    for (int bit = 30 - __builtin_clz(NTRU_HALF_DEGREE - 1); bit >= 0; bit--) {
        permute(&moved, b, stride);
        ntru_multiply_to_symmetric(b, b, &moved);
        stride = mod_n(stride * stride);
        if ((NTRU_HALF_DEGREE - 1) >> bit & 1) {
            permute(&moved, &square, stride);
            ntru_multiply_to_symmetric(b, b, &moved);
            stride = mod_n(stride * SQUARING_STRIDE);
        }
    }
}

void ntru_invert_mod_2(struct ntru_bytes *out, const struct ntru_bytes *a)
{
    struct ntru_bits x, conjugate;
    ntru_to_bits(&x, a);
    ntru_conjugate_bits(&conjugate, &x);
    ntru_multiply_to_symmetric(&x, &x, &conjugate);
    invert_symmetric(&x);
    ntru_multiply_bits(&x, &x, &conjugate);
    ntru_from_bits(out, &x);
}
