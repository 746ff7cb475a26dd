/* SHA-256's rounds in two lanes of AVX-512, in 12 instructions each. It has the functions of
 * sha2_scalar.h.
 *
 * Let e(t) and a(t) be those variables after t rounds; the other six are their earlier values. Then
 *
 *     e(t+1) = Sigma1(e(t)) +  Ch(e(t), e(t-1), e(t-2)) + e(t-3) + a(t-3) + addend(t)
 *     a(t+1) = Sigma0(a(t)) + Maj(a(t), a(t-1), a(t-2)) - a(t-3) + e(t+1)
 *
 * Vector t holds e(t) and a(t-2). With that lag, each lane finds its term of the other kind in
 * vector t-1, so no step waits for a shuffle. A block takes 66 steps. */
#ifndef KR_NINETIES_X86_SHA256_LANES_H
#define KR_NINETIES_X86_SHA256_LANES_H

#include "common/nineties/x86/sha2_schedule.h"

#define EARLY_ROUNDS 2

typedef uint32_t lanes __attribute__((vector_size(16)));

enum { E_LANE = 1, A_LANE = 2 };                        /* masks */
enum { CHOICE = 0xb8, MAJORITY = 0xe8, PARITY = 0x96 }; /* truth tables; the second input chooses */

/* Vectors -3 to 2 of a block. The first four have h to e, and the last four d to a. */
struct chain {
    lanes v[6];
};

/* Before step t: vectors t-5 to t, of which the oldest three have a negated. */
struct variables {
    lanes v[6];
};

KR_INLINE lanes negate_a(lanes x)
{
    return (lanes)_mm_sign_epi32((__m128i)x, _mm_setr_epi32(1, -1, 0, 0));
}

/* Keeps a compiler from moving additions onto the critical path. */
KR_INLINE lanes settled(lanes x)
{
    __asm__("" : "+x"(x));
    return x;
}

KR_INLINE lanes big_sigmas(lanes x)
{
    const int e[] = {SHA2_BIG_SIGMA1}, a[] = {SHA2_BIG_SIGMA0};
    __m128i turned[3];
    KR_UNROLL
    for (size_t i = 0; i < 3; i++)
        turned[i] = _mm_rorv_epi32((__m128i)x, _mm_setr_epi32(e[i], a[i], 0, 0));
    return (lanes)_mm_ternarylogic_epi32(turned[0], turned[1], turned[2], PARITY);
}

/* GCC would spend three instructions on this. */
KR_INLINE lanes add_to_e(lanes x, const sha2_word *addend)
{
#ifdef KR_SIMDE
    x[0] += *addend;
#else
    __asm__ volatile("vpaddd %1%{1to4%}, %0, %0%{%2%}"
                     : "+v"(x)
                     : "m"(*addend), "Yk"((__mmask16)E_LANE));
#endif
    return x;
}

KR_INLINE void step(struct variables *x, const sha2_word *addend)
{
    lanes *v = x->v;
    const lanes oldest = settled(negate_a(v[3]));
    const __m128i crossed = _mm_shuffle_epi32((__m128i)v[4], _MM_SHUFFLE(3, 2, 0, 1));
    const lanes rest = add_to_e(v[2] + (lanes)crossed, addend);

    __m128i logic = (__m128i)v[3];
    logic = _mm_mask_ternarylogic_epi32(logic, E_LANE, (__m128i)v[5], (__m128i)v[4], CHOICE);
    logic = _mm_mask_ternarylogic_epi32(logic, A_LANE, (__m128i)v[5], (__m128i)v[4], MAJORITY);
    const lanes next = settled((lanes)logic + rest) + big_sigmas(v[5]);

    *x = (struct variables){{v[1], v[2], oldest, v[4], v[5], next}};
}

KR_INLINE void start_chain(struct chain *chain)
{
    KR_UNROLL
    for (size_t i = 0; i < 6; i++)
        chain->v[i] = (lanes){i < 4 ? SHA2_INITIAL[7 - i] : 0, i < 2 ? 0 : SHA2_INITIAL[5 - i]};
}

/* In the first two steps, the lane of a only catches up with the chain. */
KR_INLINE void start_block(struct variables *x, const struct chain *chain, const sha2_word *addends)
{
    *x = (struct variables){{[2] = chain->v[0], chain->v[1], chain->v[2], chain->v[3]}};
    KR_UNROLL
    for (size_t t = 0; t < EARLY_ROUNDS; t++) {
        step(x, addends + addend_offset(t));
        x->v[5] = (lanes)_mm_blend_epi32((__m128i)x->v[5], (__m128i)chain->v[4 + t], A_LANE);
    }
}

KR_INLINE void two_rounds(struct variables *x, unsigned i, const sha2_word *addends)
{
    step(x, addends + addend_offset(i));
    step(x, addends + addend_offset(i + 1));
}

KR_INLINE void end_block(struct chain *chain, const struct variables *x)
{
    KR_UNROLL
    for (size_t i = 0; i < 6; i++)
        chain->v[i] += i == 2 ? negate_a(x->v[i]) : x->v[i];
}

KR_INLINE sha2_word chain_word(const struct chain *chain, size_t i)
{
    return i < 4 ? chain->v[5 - i][1] : chain->v[7 - i][0];
}

#endif
