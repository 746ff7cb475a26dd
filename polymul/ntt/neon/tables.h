/* The NEON transform's constants, for one prime and one wrap.
 *
 * The first two layers leave four factors, and each takes one lane, so that all later layers and
 * the base products work on whole vectors. A part is a run of 16 blocks, which four layers cover
 * in one pass; a transform with two parts has an outer layer above them. */
#ifndef KR_NTT_NEON_TABLES_H
#define KR_NTT_NEON_TABLES_H

#include "common/vector/vector.h"

#define NTT_RADIX 16
#define NTT_PARTS (NTT_BLOCKS / NTT_RADIX / KR_LANES32)

/* A centred constant per lane, and its rounded value * 2^31 / p. */
struct ntt_twiddle {
    kr_s32v value, quotient;
};

struct ntt_part {
    struct ntt_twiddle split[NTT_RADIX - 1]; /* layer by layer */
    struct ntt_twiddle constant[NTT_RADIX];  /* c of each block's x^NTT_BASE - c */
    /* Turns a cyclic inverse transform into the part's own, and removes every scale factor. In a
     * pair of primes, it also divides by the other. */
    struct ntt_twiddle twist[NTT_RADIX];
};

struct ntt_tables {
    int wrap;
    int32_t p, p_inverse; /* the inverse is modulo 2^32 */
    int16x4_t digits;     /* z, z^2, z^3 / 16 and 2^15 / z */
    /* The last factor f of each quarter of a result, which is a power of z up to its sign: modulo
     * 2^16, and as -f * 2^31 / p, with NTT_FRACTION_BITS more bits in a pair of primes. */
    int16x4_t factors;
    kr_s32v fractions;
    struct ntt_twiddle outer_split, outer_join;
    struct ntt_twiddle cyclic[NTT_RADIX / 2]; /* inverse powers of a 16th root of unity */
    struct ntt_part parts[NTT_PARTS];
};

#endif
