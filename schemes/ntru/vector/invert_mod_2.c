/* Inversion modulo (2, Phi) by Itoh and Tsujii's method, in the subfield of half the degree.
 *
 * With a' = a(1/x), 1/a = a' / (a*a'). The norm b = a*a' is symmetric, and the symmetric elements
 * are a field of 2^h elements, for h = (n - 1)/2. So 1/b is the product of the conjugates b^2, b^4,
 * ..., b^(2^(h-1)). Squaring k times only permutes coefficients, with the stride 2^-k modulo n. */
#include "schemes/ntru/vector/chain.h"

/* Each defines permute(out, a, link), for a symmetric `a` and an index of the chain. Bit i of `out`
 * is bit i*stride mod n of `a`, for that link's stride, and `out` may be `a`. */
#if KR_NEON
#include "schemes/ntru/neon/permute.h"
#elif KR_WASM
#include "schemes/ntru/wasm/permute.h"
#else
#include "schemes/ntru/x86/permute.h"
#endif

static void invert_symmetric(struct ntru_bits *b)
{
    struct ntru_bits products[KR_COUNT(chain) + 1], moved;
    permute(&products[0], b, 0);
    _Pragma("GCC unroll 1") for (size_t link = 0; link < KR_COUNT(chain); link++)
    {
        permute(&moved, &products[chain[link].earlier], link);
        ntru_multiply_to_symmetric(&products[link + 1], &products[link], &moved);
    }
    *b = products[KR_COUNT(chain)];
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
