/* Asserts the bounds of transform.h. See common/bounds.h. */
#ifndef KR_NTT_BOUNDS_H
#define KR_NTT_BOUNDS_H

#include "common/bounds.h"
#include "polymul/ntt/transform.h"

#if KR_ASSERTS

/* Whether transformed words are aligned and below a bound. */
static inline bool ntt_below(const int32_t *words, size_t count, int64_t bound,
                             const struct ntt_tables *tables)
{
#if NTT_THREE_PRIMES
    const size_t residues = tables->count;
#else
    const size_t residues = NTT_RESIDUES ? 2 : 0;
    (void)tables;
#endif
    return kr_aligned(words, 16) &&
           (residues ? kr_range_s16(words, residues * count, 1 - bound, bound - 1)
                     : kr_range_s32(words, count, 1 - bound, bound - 1));
}

static inline void checked_forward(int32_t *out, const int16_t *in, const struct ntt_tables *tables)
{
    assert(KR_WRAP == -1 || kr_within(in, NTT_LENGTH, KR_Q / 2));
    ntt_forward(out, in, tables);
    assert(ntt_below(out, NTT_LENGTH, NTT_FORWARD_BOUND, tables));
}

static inline void checked_forward_rhs(int32_t *out, const int16_t *in,
                                       const struct ntt_tables *tables)
{
    assert(KR_WRAP == -1 || kr_within(in, NTT_LENGTH, KR_Q / 2));
    ntt_forward_rhs(out, in, tables);
    assert(ntt_below(out, NTT_RHS_WORDS, NTT_RHS_BOUND, tables));
}

static inline void checked_dot(int32_t *out, const int32_t *lhs, const int32_t *rhs, unsigned terms,
                               const struct ntt_tables *tables)
{
    assert(terms >= 1 && terms <= KR_MAX_TERMS);
    assert(ntt_below(lhs, terms * NTT_LENGTH, NTT_FORWARD_BOUND, tables));
    assert(ntt_below(rhs, terms * NTT_RHS_WORDS, NTT_RHS_BOUND, tables));
    ntt_dot(out, lhs, rhs, terms, tables);
    assert(ntt_below(out, NTT_LENGTH, NTT_DOT_BOUND, tables));
}

static inline void checked_inverse(int16_t *out, int32_t *in, const struct ntt_tables *tables)
{
    assert(ntt_below(in, NTT_LENGTH, NTT_DOT_BOUND, tables));
    ntt_inverse(out, in, tables);
}

static inline void checked_inverse_pair(int16_t *out, int32_t *in, const struct ntt_tables *first,
                                        const struct ntt_tables *second)
{
    assert(ntt_below(in, NTT_LENGTH, NTT_DOT_BOUND, first));
    assert(ntt_below(in + NTT_LENGTH, NTT_LENGTH, NTT_DOT_BOUND, second));
    ntt_inverse_pair(out, in, first, second);
}

#undef ntt_forward
#define ntt_forward checked_forward
#undef ntt_forward_rhs
#define ntt_forward_rhs checked_forward_rhs
#undef ntt_dot
#define ntt_dot checked_dot
#undef ntt_inverse
#define ntt_inverse checked_inverse
#undef ntt_inverse_pair
#define ntt_inverse_pair checked_inverse_pair

#endif
#endif
