/* The layout of both transforms: two passes, each holding half of the polynomial in registers.
 *
 * The outer pass has the three layers of distance 128 to 32, and the inner pass the four of
 * distance 16 to 2. The last two of those work within vectors. Zipping a pair of vectors rotates
 * the low bits of their coefficients' indices, so one zip before each layer puts its partners in
 * facing lanes. A third zip gives the private order, which base multiplication and packing want:
 * - NEON zips single values, and ends with the 8 even ones of each 16, and then the 8 odd ones.
 * - Wasm zips pairs of values, and ends in the standard's order. */
#ifndef KR_KYBER_DOMAIN_NEON_WASM_BUTTERFLY_H
#define KR_KYBER_DOMAIN_NEON_WASM_BUTTERFLY_H

#include "common/vector/neon_wasm/moves.h"
#include "polymul/kyber_domain/vector/barrett.h"

enum {
    HELD = KYBER_VECTORS / 2, /* vectors in registers */
    WIDTH = HELD / 2,         /* butterflies on them in a layer */
    LAYERS = 7,               /* numbered as the forward transform meets them */
    FIRST_INNER = 3,
    FIRST_ZIPPING = 4, /* from here on, a zip follows each forward butterfly */
};

KR_INLINE void zip(kr_s16v *a, kr_s16v *b)
{
#if KR_NEON
    const kr_s16v low = vzip1q_s16(*a, *b);
    *b = vzip2q_s16(*a, *b);
#else
    const kr_s16v low = (kr_s16v)kr_zip_low_u32((kr_u32v)*a, (kr_u32v)*b);
    *b = (kr_s16v)kr_zip_high_u32((kr_u32v)*a, (kr_u32v)*b);
#endif
    *a = low;
}

KR_INLINE void unzip(kr_s16v *a, kr_s16v *b)
{
#if KR_NEON
    const kr_s16v even = vuzp1q_s16(*a, *b);
    *b = vuzp2q_s16(*a, *b);
#else
    const kr_s16v even = (kr_s16v)kr_unzip_even_u32((kr_u32v)*a, (kr_u32v)*b);
    *b = (kr_s16v)kr_unzip_odd_u32((kr_u32v)*a, (kr_u32v)*b);
#endif
    *a = even;
}

struct butterfly {
    int layer;
    int a, b;             /* its held vectors */
    int place_a, place_b; /* where they lie in the polynomial */
    int twiddle;
};

/* Butterfly i of a layer on one half. The outer pass takes 16 coefficients out of every 32. */
KR_INLINE struct butterfly butterfly(int layer, int i, int half)
{
    static const uint8_t log_distance[LAYERS] = {3, 2, 1, 1, 0, 0, 0};
    static const uint8_t first_twiddle[LAYERS] = {1, 2, 4, 8, 16, 32, 48};
    const int log = log_distance[layer], group = i >> log;
    struct butterfly f = {.layer = layer, .twiddle = first_twiddle[layer] + group};
    f.a = i + (group << log);
    f.b = f.a + (1 << log);
    if (layer < FIRST_INNER) {
        f.place_a = KR_LANES16 * (2 * half + 2 * f.a - (f.a & 1));
        f.place_b = KR_LANES16 * (2 * half + 2 * f.b - (f.b & 1));
    } else {
        f.place_a = KR_LANES16 * (HELD * half + f.a);
        f.place_b = KR_LANES16 * (HELD * half + f.b);
        f.twiddle += half * (WIDTH >> log);
    }
    return f;
}

/* Layers `first` to `last`, in either direction, on one half. */
struct pass {
    int first, last, half;
};

KR_INLINE int butterflies_in(struct pass pass)
{
    return WIDTH * (1 + (pass.first < pass.last ? pass.last - pass.first : pass.first - pass.last));
}

/* Sets `f` to butterfly n of the pass, if it has that many. A pipeline's stage asks for the
 * butterfly that is its lag behind the step. */
KR_INLINE bool nth_butterfly(struct butterfly *f, struct pass pass, int n)
{
    if (n < 0 || n >= butterflies_in(pass))
        return false;
    const int direction = pass.first < pass.last ? 1 : -1;
    *f = butterfly(pass.first + direction * (n / WIDTH), n % WIDTH, pass.half);
    return true;
}

/* Whether an inverse butterfly reduces its sum. A layer doubles the bound of its sums, and takes
 * the bound B of its differences to 1665 + B/19.
 * - The inner pass takes 2047 to 32752, 4994, 3329 and 1919 in each four vectors. The first of them
 *   is reduced.
 * - The outer pass sums eight of a kind. Reducing one of its two sums of four leaves 22163.
 * Wasm starts from 4095, so it reduces a layer earlier. That leaves 6658 in the second of each four
 * vectors, whose two sums of four are both reduced. */
KR_INLINE bool reduces_sum(struct butterfly f)
{
    if (KR_WASM)
        return f.layer == FIRST_ZIPPING || (f.layer == 1 && (f.a < 2 || f.a == WIDTH + 1));
    return (f.layer == FIRST_INNER && f.a % 4 == 0) || (f.layer == 1 && f.a < 2);
}

KR_INLINE void load_pair(kr_s16v x[HELD], const int16_t *in, struct butterfly f)
{
    x[f.a] = kr_load_s16(in + f.place_a);
    x[f.b] = kr_load_s16(in + f.place_b);
}

KR_INLINE void store_pair(int16_t *out, const kr_s16v x[HELD], struct butterfly f)
{
    kr_store_s16(out + f.place_a, x[f.a]);
    kr_store_s16(out + f.place_b, x[f.b]);
}

#endif
