/* What NEON and Wasm share of vector/binary.h. The one source of each includes this. */
#ifndef KR_NTRU_NEON_WASM_BINARY_H
#define KR_NTRU_NEON_WASM_BINARY_H

#include "schemes/ntru/poly.h"
#include "schemes/ntru/vector/carryless.h"
#include "schemes/ternary/vector/arithmetic.h"

/* The back end defines this, which reverses all 128 bits. */
KR_INLINE kr_u8v reverse_bits(kr_u8v x);

#define VECTORS NTRU_BIT_VECTORS
#define WORDS (2 * VECTORS)
#define SPARE_BITS (64 * WORDS - KR_N)

_Static_assert(SPARE_BITS % 64 > 1, "a shift by the spare bits, or one fewer, must split a word");

static const kr_u8v bit_of_lane = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};

/* Vector i of the polynomial whose first `count` bits are set. */
KR_INLINE kr_u8v first_bits(size_t count, size_t i)
{
    const uint64_t partial = ((uint64_t)1 << (count & 63)) - 1;
    kr_u64v mask = {0};
    KR_UNROLL
    for (size_t lane = 0; lane < KR_LANES64; lane++) {
        const size_t word = KR_LANES64 * i + lane;
        mask[lane] = word < count >> 6 ? UINT64_MAX : word == count >> 6 ? partial : 0;
    }
    return (kr_u8v)mask;
}

/* The upper word of x, and then the lower word of y. */
KR_INLINE kr_u64v straddle(kr_u64v x, kr_u64v y)
{
#if KR_NEON
    return vextq_u64(x, y, 1);
#else
    return KR_WINDOW(x, y, 8);
#endif
}

/* Vector i of all the bits in reverse order, and then zeros. */
KR_INLINE kr_u64v reversed(const kr_u8v a[VECTORS], size_t i)
{
    if (i >= VECTORS)
        return kr_splat_u64(0);
    return (kr_u64v)reverse_bits(a[VECTORS - 1 - i]);
}

/* Vector i of a(1/x), without its constant term. Reversal moves bit k to n - k + SHIFT. */
KR_INLINE kr_u8v reflected(const kr_u8v a[VECTORS], size_t i)
{
    enum { SHIFT = SPARE_BITS - 1 };
    const kr_u64v own = reversed(a, i), next = reversed(a, i + 1);
    const kr_u64v between = straddle(own, next);
    const kr_u64v low = SHIFT < 64 ? own : between, high = SHIFT < 64 ? between : next;
    return (kr_u8v)(low >> SHIFT % 64 | high << (64 - SHIFT % 64)) & first_bits(KR_N, i);
}

void ntru_conjugate_bits(struct ntru_bits *out, const struct ntru_bits *a)
{
    kr_u8v x[VECTORS];
    memcpy(x, a->words, sizeof x);
    KR_UNROLL
    for (size_t i = 0; i < VECTORS; i++)
        kr_store_u8(&out->words[2 * i], reflected(x, i) | (x[i] & first_bits(1, i)));
}

void ntru_mirror_bits(struct ntru_bits *a)
{
    kr_u8v x[VECTORS];
    KR_UNROLL
    for (size_t i = 0; i < VECTORS; i++)
        x[i] = i < NTRU_HALF_VECTORS ? kr_load_u8(&a->words[2 * i]) & first_bits(NTRU_HALF_BITS, i)
                                     : kr_splat_u8(0);
    KR_UNROLL
    for (size_t i = 0; i < VECTORS; i++)
        kr_store_u8(&a->words[2 * i], i + 1 < NTRU_HALF_VECTORS ? x[i] : x[i] | reflected(x, i));
}

#define PERIOD_WORDS (2 * WORDS + 2)

/* Two periods of `a`, which meet at word WORDS, and then zeros. */
KR_INLINE void fill_periods(uint64_t periods[PERIOD_WORDS], const struct ntru_bits *a)
{
    kr_u64v previous = kr_splat_u64(0);
    KR_UNROLL
    for (size_t i = 0; i < WORDS; i += 2) {
        const kr_u64v x = kr_load_u64(&a->words[i]), below = straddle(previous, x);
        const kr_u64v high = SPARE_BITS < 64 ? x : below, low = SPARE_BITS < 64 ? below : previous;
        kr_store_u64(&periods[i], high << SPARE_BITS % 64 | low >> (64 - SPARE_BITS % 64));
        kr_store_u64(&periods[WORDS + i], x);
        previous = x;
    }
    kr_store_u64(&periods[2 * WORDS], kr_splat_u64(0));
}

#endif
