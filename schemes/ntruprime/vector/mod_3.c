/* Reduction, multiplication and inversion modulo (3, x^n - x - 1). */
#include "polymul/narrow/bounds.h"
#include "schemes/ntruprime/vector/arithmetic.h"
#include "schemes/ternary/vector/divsteps.h"

KR_INLINE kr_s16v tripled(const int16_t *a)
{
    return centre_mod_q(3 * centre_mod_q(kr_load_s16(a)));
}

void prime_reduce_mod_3(struct prime_small *out, const struct prime_poly *a)
{
    FOR_EACH_VECTOR (i, KR_LANES8)
        kr_store_s8(&out->c[i], narrow_mod_3(tripled(&a->c[i]), tripled(&a->c[i + KR_LANES16])));
}

void prime_multiply_mod_3(struct prime_small *out, const struct prime_small *a,
                          const struct prime_small *b)
{
    kr_multiply_trits(out->c, a->c, b->c, KR_N);
}

size_t prime_multiply_mod_3_stack(void)
{
    return kr_multiply_trits_stack;
}

uint32_t prime_invert_mod_3(struct prime_small *out, const struct prime_small *a)
{
    struct kr_reversed g = {0};
    reverse_trits(g.c, a->c, KR_N);
    const uint32_t singular = kr_divsteps(&g);
    reverse_trits(out->c, g.c, KR_N);
    ZERO_FROM(out->c, KR_N);
    return singular;
}
