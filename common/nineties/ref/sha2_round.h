/* A round of SHA-2 in portable C. */
#ifndef KR_NINETIES_REF_SHA2_ROUND_H
#define KR_NINETIES_REF_SHA2_ROUND_H

#include "common/nineties/sha2.h"

KR_INLINE sha2_word rotate_right(sha2_word x, unsigned bits)
{
    return x >> bits | x << (8 * sizeof x - bits);
}

KR_INLINE sha2_word big_sigma(sha2_word x, unsigned i, unsigned j, unsigned k)
{
    return rotate_right(x, i) ^ rotate_right(x, j) ^ rotate_right(x, k);
}

/* Rather than move the working variables, round t finds variable i at v[(i - t) mod 8]. */
KR_INLINE void apply_round(sha2_word v[8], unsigned t, sha2_word addend)
{
    sha2_word a = v[(0 - t) % 8], b = v[(1 - t) % 8], c = v[(2 - t) % 8];
    sha2_word e = v[(4 - t) % 8], f = v[(5 - t) % 8], g = v[(6 - t) % 8], h = v[(7 - t) % 8];
    sha2_word choice = g ^ (e & (f ^ g)), majority = b ^ ((a ^ b) & (b ^ c));
    sha2_word sum = h + addend + choice + big_sigma(e, SHA2_BIG_SIGMA1);

    v[(3 - t) % 8] += sum;
    v[(7 - t) % 8] = sum + majority + big_sigma(a, SHA2_BIG_SIGMA0);
}

#endif
