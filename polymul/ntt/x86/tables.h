/* The form that transform.h takes for NTRU's rings on x86, which has no 32-bit high product.
 *
 * Two 16-bit primes stand in for the main one, and a third for the second. A transformed polynomial
 * has NTT_LENGTH residues for each. Two outer layers split it into quarters, and three middle ones
 * into NTT_FACTORS factors. A transposition among those gives each factor a lane, so that the inner
 * layers and the base products work on whole vectors.
 *
 * All primes run the same code, so the bounds are those of the largest. */
#ifndef KR_NTT_X86_TABLES_H
#define KR_NTT_X86_TABLES_H

#include "common/base.h"

#define NTT_FACTORS 32
#define NTT_DEGREE (NTT_LENGTH / NTT_FACTORS)
#define NTT_ROWS (NTT_BLOCKS / NTT_FACTORS) /* the blocks of a factor */

/* Centred and in Montgomery form, and the same divided by p modulo 2^16. */
struct ntt_constant {
    int16_t value, twisted;
};

/* The same for each lane. */
struct ntt_constants {
    KR_ALIGNED int16_t value[NTT_FACTORS];
    int16_t twisted[NTT_FACTORS];
};

/* The w, or 1/w, of each node in the tree that generate/tables.py describes, layer by layer. */
struct ntt_layers {
    struct ntt_constants middle[3]; /* eight lanes for each quarter */
    struct ntt_constants inner[NTT_ROWS - 1];
    struct ntt_constant outer[3];
};

struct ntt_prime {
    struct ntt_layers split, join;
    struct ntt_constants constant[NTT_ROWS]; /* c of each block's x^NTT_BASE - c */
    /* Undoes the doublings, and ntt_dot's Montgomery factor. The first join's 1/w includes it. */
    struct ntt_constant scale;
    /* The outer layers' w without Montgomery's factor, and the first of them times the others. */
    int16_t plain[3], plain_products[2];
    int16_t p, p_inverse; /* the inverse is modulo 2^16 */
    int16_t reciprocal;   /* 2^15 / p, rounded */
};

struct ntt_tables {
    const struct ntt_prime *primes;
    size_t count;
    int wrap;
    bool small; /* whether the right operand is */
};

/* Defines ntt_{cyclic,negacyclic}_primes, and NTT_PRIME_0 to NTT_PRIME_2. NTT_RECIPROCAL_ERROR is
 * the most that p times its reciprocal misses 2^15 by, and NTT_INVERSES has 1/p0 modulo p1 and p2,
 * and 1/p1 modulo p2. */
#include "polymul/ntt/tables_x86.h"

static const struct ntt_tables ntt_single_cyclic = {ntt_cyclic_primes, 2, 1, true},
                               ntt_first_cyclic = {ntt_cyclic_primes, 2, 1, false},
                               ntt_second_cyclic = {ntt_cyclic_primes + 2, 1, 1, false},
                               ntt_single_negacyclic = {ntt_negacyclic_primes, 2, -1, true},
                               ntt_first_negacyclic = {ntt_negacyclic_primes, 2, -1, false},
                               ntt_second_negacyclic = {ntt_negacyclic_primes + 2, 1, -1, false};

/* Bounds on a Montgomery reduction of x, a product with a constant, and a layer of splits. */
#define NTT_REDUCED(x, p) (((x) >> 16) + ((p) >> 1) + 2)
#define NTT_MULTIPLIED(x) NTT_REDUCED((x) * (NTT_PRIME_1 >> 1), NTT_PRIME_1)
#define NTT_SPLIT(x) ((x) + NTT_MULTIPLIED(x))
#define NTT_SHRUNK(x, p) (((x) * NTT_RECIPROCAL_ERROR >> 15) + ((p) >> 1) + 2)

/* What each pass leaves. The smaller primes leave room for all of the forward layers. */
enum {
    NTT_OUTER_BOUND =
        KR_LARGER(NTT_SPLIT(NTT_SPLIT(KR_Q / 2)), KR_MAX_SMALL * (1 + 3 * (NTT_PRIME_1 / 2))),
    NTT_MIDDLE_BOUND = NTT_BLOCKS == 64 ? NTT_SPLIT(NTT_SPLIT(NTT_SPLIT(NTT_OUTER_BOUND))) : 12000,
    NTT_FORWARD_BOUND = NTT_BLOCKS == 64 ? NTT_SPLIT(NTT_MIDDLE_BOUND) + 1 : 10500,
    NTT_RHS_BOUND = NTT_BLOCKS == 64
        ? NTT_SHRUNK(NTT_MIDDLE_BOUND, NTT_PRIME_1) + NTT_MULTIPLIED(NTT_MIDDLE_BOUND) + 1
        : 5500,
    NTT_DOT_BOUND = NTT_REDUCED(1LL * NTT_BASE * NTT_FORWARD_BOUND * NTT_RHS_BOUND, NTT_PRIME_1),
};

_Static_assert(KR_LOG_Q > 0 && KR_MAX_TERMS == 1 && NTT_MULTIPLIED(NTT_RHS_BOUND) < NTT_RHS_BOUND &&
                   2 * NTT_DOT_BOUND <= INT16_MAX,
               "the ring is beyond the transform's bounds");

#endif
