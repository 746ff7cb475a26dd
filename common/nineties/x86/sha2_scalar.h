/* SHA-2's rounds in general registers, in 24 instructions each.
 *
 * Skylake is bound by the four instructions that it renames in a cycle, and compilers add moves. So
 * the rounds are assembly, which takes its width from its operands. */
#ifndef KR_NINETIES_X86_SHA2_SCALAR_H
#define KR_NINETIES_X86_SHA2_SCALAR_H

#include "common/nineties/x86/sha2_schedule.h"

/* The rounds that start_block does. */
#define EARLY_ROUNDS 0

struct chain {
    sha2_word words[8];
};

struct variables {
    sha2_word v[8]; /* round t finds variable i at v[(i - t) mod 8] */
    sha2_word b_xor_c;
};

/* The macros take the names of operands. s and t are scratch. */
/* clang-format off */
#define DO(operation, from, to) #operation " %[" #from "], %[" #to "]\n"
#define ROTATE(bits, from, to) "rorx $" #bits ", %[" #from "], %[" #to "]\n"

/* sum += Sigma(x), for a list of three rotations. */
#define ADD_SIGMA(sum, x, t, ...) ADD_ROTATIONS(sum, x, t, __VA_ARGS__)
#define ADD_ROTATIONS(sum, x, t, i, j, k)                                                          \
    ROTATE(i, x, s) ROTATE(j, x, t) DO(xor, t, s) ROTATE(k, x, t) DO(xor, t, s) DO(add, s, sum)

/* Ch(e, f, g) is the sum of ~e & g and e & f. Maj(a, b, c) is b ^ ((a ^ b) & m), where m is b ^ c.
 * That leaves the next round's m in t. */
#define ROUND(addend, a, b, d, e, f, g, h, m, t)                                                   \
    DO(add, addend, h)                                                                             \
    "andn %[" #g "], %[" #e "], %[s]\n"                                                            \
    DO(mov, f, t) DO(and, e, t) DO(add, s, h) DO(add, t, h)                                        \
    ADD_SIGMA(h, e, t, SHA2_BIG_SIGMA1)                                                            \
    DO(add, h, d)                                                                                  \
    ADD_SIGMA(h, a, t, SHA2_BIG_SIGMA0)                                                            \
    DO(mov, a, t) DO(xor, b, t) DO(and, t, m) DO(xor, b, m) DO(add, m, h)

/* Rounds i and i + 1 of the eight that `addends` serves. */
KR_INLINE void two_rounds(struct variables *x, unsigned i, const sha2_word *addends)
{
    sha2_word *v = x->v, s, t;
    addends += addend_offset(i);
    __asm__ volatile(
        ROUND(first, a, b, d, e, f, g, h, m, t)
        ROUND(second, h, a, c, d, e, f, g, t, m)
        : [c] "+&r"(v[(2 - i) % 8]), [d] "+&r"(v[(3 - i) % 8]), [g] "+&r"(v[(6 - i) % 8]),
          [h] "+&r"(v[(7 - i) % 8]), [m] "+&r"(x->b_xor_c), [s] "=&r"(s), [t] "=&r"(t)
        : [a] "r"(v[(0 - i) % 8]), [b] "r"(v[(1 - i) % 8]), [e] "r"(v[(4 - i) % 8]),
          [f] "r"(v[(5 - i) % 8]), [first] "m"(addends[0]), [second] "m"(addends[addend_offset(1)])
        : "cc");
}
/* clang-format on */

KR_INLINE void start_chain(struct chain *chain)
{
    memcpy(chain->words, SHA2_INITIAL, sizeof chain->words);
}

KR_INLINE void start_block(struct variables *x, const struct chain *chain, const sha2_word *addends)
{
    (void)addends;
    KR_UNROLL
    for (size_t i = 0; i < 8; i++)
        x->v[i] = chain->words[i];
    x->b_xor_c = x->v[1] ^ x->v[2];
}

KR_INLINE void end_block(struct chain *chain, const struct variables *x)
{
    KR_UNROLL
    for (size_t i = 0; i < 8; i++)
        chain->words[i] += x->v[i];
}

KR_INLINE sha2_word chain_word(const struct chain *chain, size_t i)
{
    return chain->words[i];
}

#endif
