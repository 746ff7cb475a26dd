/* Exact products in Z[x] / (x^NTT_LENGTH - wrap), for rings whose q is a power of two.
 *
 * Such a q has no roots of unity, so operands are centred and multiplied modulo one prime, or a
 * pair, large enough to hold the product over the integers. The primes have the form z^4 + 1,
 * which makes the eighth roots of unity small, and are 1 modulo 2^16.
 *
 * The approach is that of Chung et al. (ePrint 2020/1397) and of Becker et al., "Neon NTT" (ePrint
 * 2021/986). docs/multipliers.md explains it.
 *
 * The transform is incomplete: it ends at NTT_BLOCKS factors of degree NTT_BASE. Transformed
 * polynomials have a private order and scale, and are aligned to 16 bytes. Constant time. */
#ifndef KR_NTT_TRANSFORM_H
#define KR_NTT_TRANSFORM_H

#include "polymul/ring.h"

/* Up to degree 13, a longer base product costs less than another layer and its padding. */
#if KR_N <= 64 * 13
#define NTT_BLOCKS 64
#define NTT_METHOD "NTT, 6 layers"
#else
#define NTT_BLOCKS 128
#define NTT_METHOD "NTT, 7 layers"
#endif
#define NTT_BASE KR_CEIL_DIV(KR_N, NTT_BLOCKS)
#define NTT_LENGTH (NTT_BASE * NTT_BLOCKS)

/* On x86 and Wasm, Saber's ring has its own primes, tables and bounds, and no ntt_inverse_pair. */
#define NTT_RESIDUES ((KR_X86 || KR_WASM) && KR_WRAP == -1)
/* On x86, so have NTRU's rings. */
#define NTT_THREE_PRIMES (KR_X86 && KR_WRAP == 1)

#if NTT_RESIDUES
#include "polymul/ntt/x86_wasm/transform_16.h"
#elif NTT_THREE_PRIMES
#include "polymul/ntt/x86/tables.h"
#else

#if KR_NEON
#include "polymul/ntt/neon/tables.h"
#else
#include "polymul/ntt/ref/tables.h"
#endif

/* Defines ntt_{single,first,second}_{cyclic,negacyclic}: the tables for the main prime alone, and
 * for each prime of the pair. */
#include "polymul/ntt/root_tables.h"

/* The bounds in the kernels' comments assume these limits. They count in multiples of the main
 * prime P, of which an int32_t holds 52; the second prime's values are all smaller. */
_Static_assert(KR_LOG_Q > 0 && KR_LOG_Q <= 14 && NTT_BASE * KR_MAX_TERMS <= 16,
               "the ring is beyond the transform's bounds");

/* A product may use a third of the modulus on either side, which leaves room for lazy rounding. */
_Static_assert(3LL * KR_N * (KR_Q / 2) * KR_MAX_WEIGHT < NTT_MAIN_PRIME,
               "the main prime cannot hold a product with a small operand");
_Static_assert(3LL * KR_MAX_TERMS * KR_N * (KR_Q / 2) * (KR_Q / 2) <
                   (long long)NTT_MAIN_PRIME * NTT_SECOND_PRIME,
               "the pair of primes cannot hold a product of full operands");

/* What transformed words stay below. NEON's right operand of degree 4 holds sums of such words. */
#define NTT_FORWARD_BOUND (54LL * NTT_MAIN_PRIME / 10)
#define NTT_RHS_BOUND (NTT_RHS_WORDS > NTT_LENGTH ? 15LL * NTT_MAIN_PRIME : NTT_FORWARD_BOUND)
#define NTT_DOT_BOUND (5LL * NTT_MAIN_PRIME)

#endif

/* The words of a transformed right operand. A block of degree 4 has 9 on NEON, or 16 as residues.
 */
#define NTT_RHS_WORDS ((NTT_RESIDUES ? 16 : KR_NEON && NTT_BASE == 4 ? 9 : NTT_BASE) * NTT_BLOCKS)

#define ntt_forward KR_RING_NAME(ntt_forward)
#define ntt_forward_rhs KR_RING_NAME(ntt_forward_rhs)
#define ntt_dot KR_RING_NAME(ntt_dot)
#define ntt_inverse KR_RING_NAME(ntt_inverse)
#define ntt_inverse_pair KR_RING_NAME(ntt_inverse_pair)

/* The same value modulo q, from -q/2 to q/2 - 1. */
KR_INLINE int16_t ntt_centre(int16_t x)
{
    return (int16_t)((int16_t)((uint16_t)x << (16 - KR_LOG_Q)) >> (16 - KR_LOG_Q));
}

/* In: centred values for NTRU's rings, and for Saber's any, taken modulo q.
 * Out: below NTT_FORWARD_BOUND. */
void ntt_forward(int32_t out[NTT_LENGTH], const int16_t in[NTT_LENGTH],
                 const struct ntt_tables *tables);

/* The same for the right operand of ntt_dot. Out: below NTT_RHS_BOUND. */
void ntt_forward_rhs(int32_t out[NTT_RHS_WORDS], const int16_t in[NTT_LENGTH],
                     const struct ntt_tables *tables);

/* The sum of the products of 1 <= terms <= KR_MAX_TERMS consecutive operands. If wrap is 1, `out`
 * may be `lhs`.
 * Out: below NTT_DOT_BOUND, as a Montgomery reduction of at most 16 products of 5.4 P by 5.4 P. */
void ntt_dot(int32_t out[NTT_LENGTH], const int32_t *lhs, const int32_t *rhs, unsigned terms,
             const struct ntt_tables *tables);

/* In: ntt_dot's result for a `single` table, which is destroyed.
 * Out: the product over the integers, modulo 2^16. */
void ntt_inverse(int16_t out[NTT_LENGTH], int32_t in[NTT_LENGTH], const struct ntt_tables *tables);

/* The same from a `first` and a `second` table, whose results are consecutive in `in`. */
void ntt_inverse_pair(int16_t out[NTT_LENGTH], int32_t in[2 * NTT_LENGTH],
                      const struct ntt_tables *first, const struct ntt_tables *second);

#endif
