/* transform.h in portable C: Cooley-Tukey forwards, Gentleman-Sande backwards, and Montgomery
 * multiplication. */
#include "polymul/ntt/transform.h"

/* x / 2^32 modulo p. Out: at most p/2 + |x| / 2^32. */
static inline int32_t reduce(int64_t x, const struct ntt_tables *t)
{
    const int32_t multiple = (int32_t)((uint32_t)x * (uint32_t)t->p_inverse);
    return (int32_t)((x - (int64_t)multiple * t->p) >> 32);
}

/* Out: below 0.53 p if |x| < 6 P, and at most 0.75 p for any x. */
static inline int32_t multiply(int32_t x, int32_t constant, const struct ntt_tables *t)
{
    return reduce((int64_t)x * constant, t);
}

/* Each of at most 7 layers adds less than 0.53 P. */
void ntt_forward(int32_t out[restrict NTT_LENGTH], const int16_t in[restrict NTT_LENGTH],
                 const struct ntt_tables *restrict tables)
{
    for (size_t i = 0; i < NTT_LENGTH; i++)
        out[i] = ((in[i] + KR_Q / 2) & (KR_Q - 1)) - KR_Q / 2;

    for (size_t nodes = 1, half = NTT_LENGTH / 2; nodes < NTT_BLOCKS; nodes *= 2, half /= 2) {
        for (size_t node = 0; node < nodes; node++) {
            int32_t *low = out + 2 * half * node, *high = low + half;
            for (size_t i = 0; i < half; i++) {
                const int32_t product = multiply(high[i], tables->split[nodes + node], tables);
                high[i] = low[i] - product;
                low[i] += product;
            }
        }
    }
}

void ntt_forward_rhs(int32_t out[NTT_RHS_WORDS], const int16_t in[NTT_LENGTH],
                     const struct ntt_tables *tables)
{
    ntt_forward(out, in, tables);
}

void ntt_dot(int32_t out[NTT_LENGTH], const int32_t *lhs, const int32_t *rhs, unsigned terms,
             const struct ntt_tables *tables)
{
    for (size_t block = 0; block < NTT_BLOCKS; block++) {
        int64_t sum[2 * NTT_BASE] = {0};
        for (size_t term = 0; term < terms; term++) {
            const size_t start = term * NTT_LENGTH + block * NTT_BASE;
            for (size_t i = 0; i < NTT_BASE; i++)
                for (size_t j = 0; j < NTT_BASE; j++)
                    sum[i + j] += (int64_t)lhs[start + i] * rhs[start + j];
        }
        for (size_t i = 0; i < NTT_BASE; i++) {
            const int64_t wrapped = reduce(sum[NTT_BASE + i], tables);
            out[block * NTT_BASE + i] = reduce(sum[i] + wrapped * tables->constant[block], tables);
        }
    }
}

/* Sums double in each layer, so every third one reduces them, at up to 8 * 5 P.
 * Out: below 0.53 p, so a value whose residue is within p/3 of zero is that residue. */
static void inverse(int32_t *restrict x, const struct ntt_tables *restrict tables)
{
    unsigned doublings = 0;
    for (size_t nodes = NTT_BLOCKS / 2, half = NTT_BASE; nodes > 0; nodes /= 2, half *= 2) {
        const bool reduces = ++doublings == 3;
        if (reduces)
            doublings = 0;
        for (size_t node = 0; node < nodes; node++) {
            int32_t *low = x + 2 * half * node, *high = low + half;
            for (size_t i = 0; i < half; i++) {
                const int32_t sum = low[i] + high[i];
                high[i] = multiply(low[i] - high[i], tables->join[nodes + node], tables);
                low[i] = reduces ? multiply(sum, tables->one, tables) : sum;
            }
        }
    }
    for (size_t i = 0; i < NTT_LENGTH; i++)
        x[i] = multiply(x[i], tables->scale, tables);
}

void ntt_inverse(int16_t out[NTT_LENGTH], int32_t in[NTT_LENGTH], const struct ntt_tables *tables)
{
    inverse(in, tables);
    for (size_t i = 0; i < NTT_LENGTH; i++)
        out[i] = (int16_t)in[i];
}

/* Garner's form of the Chinese remainder theorem. The high digit is within a third of its prime. */
void ntt_inverse_pair(int16_t out[NTT_LENGTH], int32_t in[2 * NTT_LENGTH],
                      const struct ntt_tables *first, const struct ntt_tables *second)
{
    inverse(in, first);
    inverse(in + NTT_LENGTH, second);
    for (size_t i = 0; i < NTT_LENGTH; i++) {
        const int64_t high = multiply(in[NTT_LENGTH + i] - in[i], second->cofactor_inverse, second);
        out[i] = (int16_t)(in[i] + high * first->p);
    }
}
