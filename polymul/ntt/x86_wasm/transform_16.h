/* The form that transform.h takes for Saber's ring on x86 and Wasm, which have no 32-bit high
 * product.
 *
 * Two 16-bit primes stand in for the main one. A transformed polynomial has NTT_ROWS rows, and a
 * row holds NTT_COLUMNS residues for each prime: one vector of AVX-512, two of AVX2 or four of
 * Wasm. Both primes go through the same steps, so the bounds below are those of the larger. */
#ifndef KR_NTT_X86_WASM_TRANSFORM_16_H
#define KR_NTT_X86_WASM_TRANSFORM_16_H

#include "common/base.h"

#define NTT_ROWS 16
#define NTT_COLUMNS 16

typedef int16_t ntt_row[2 * NTT_COLUMNS];

/* On x86: centred and in Montgomery form, and the same divided by p modulo 2^16. Wasm's only high
 * product rounds, so it takes Barrett's form: centred, and the same times 2^15 / p, rounded. */
struct ntt_factor {
    ntt_row value, twisted;
};

/* The factors of the nodes in the tree that generate/tables.py describes. */
struct ntt_layers {
    struct ntt_factor across[NTT_ROWS];        /* by node, in the four layers across rows */
    struct ntt_factor within[NTT_ROWS / 2][2]; /* by pair of rows, in the two layers within them */
};

struct ntt_tables {
    KR_ALIGNED ntt_row p;
    ntt_row p_inverse;  /* modulo 2^16 */
    ntt_row reciprocal; /* 2^15 / p, rounded */
    struct ntt_layers split, join;
    struct ntt_factor scale;          /* undoes the doublings, and ntt_dot's Montgomery factor */
    struct ntt_factor wrap[NTT_ROWS]; /* the scale times c of each block's x^4 - c */

    /* For the Chinese remainder theorem, in all lanes. */
    ntt_row large, small;
    ntt_row small_reciprocal;        /* 2^26 / small, rounded */
    struct ntt_factor large_inverse; /* modulo the small prime */
};

/* Defines NTT_LARGE_PRIME, NTT_SMALL_PRIME and ntt_single_negacyclic. */
#include "polymul/ntt/tables_16.h"

/* Bounds on a Montgomery reduction of x, a product with a factor, and a layer of splits. */
#define NTT_REDUCED(x) ((x) / 65536 + NTT_LARGE_PRIME / 2 + 2)
#define NTT_MULTIPLIED(x) NTT_REDUCED((x) * (NTT_LARGE_PRIME / (KR_WASM ? 1LL : 2LL)))
#define NTT_SPLIT(x) ((x) + NTT_MULTIPLIED(x))

enum {
    NTT_SHRUNK_BOUND = 5630, /* on any x - p round(x reciprocal / 2^15) */
    NTT_FIVE_LAYERS_BOUND = NTT_SPLIT(NTT_SPLIT(NTT_SPLIT(NTT_SPLIT(NTT_SPLIT(KR_Q / 2))))),
    NTT_FORWARD_BOUND = NTT_SHRUNK_BOUND + NTT_MULTIPLIED(NTT_FIVE_LAYERS_BOUND),
    NTT_RHS_BOUND = NTT_MULTIPLIED(NTT_FORWARD_BOUND),
    NTT_SUM_BOUND = NTT_REDUCED(4LL * KR_MAX_TERMS * NTT_FORWARD_BOUND * NTT_RHS_BOUND),
    NTT_DOT_BOUND = KR_WASM ? NTT_SHRUNK_BOUND : NTT_SUM_BOUND,
};

_Static_assert(NTT_FIVE_LAYERS_BOUND <= INT16_MAX && NTT_SUM_BOUND <= INT16_MAX &&
                   2 * NTT_DOT_BOUND <= INT16_MAX,
               "a residue can overflow");
_Static_assert(KR_N *(KR_Q / 2) * KR_MAX_WEIGHT + 32768 <
                   NTT_LARGE_PRIME * (NTT_SMALL_PRIME / 2 - 2),
               "the primes cannot hold a product with a small operand");

#endif
