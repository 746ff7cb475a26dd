/* Saber's kernels on one polynomial of KR_N coefficients. Constant time.
 *
 * Byte strings have their exact size and any alignment. "Modulo m" means that the bits from
 * log2(m) up are arbitrary, as they may be in a multiplier's full operand and result. Sums wrap
 * modulo 2^16, which every modulus divides. */
#ifndef KR_SABER_POLY_H
#define KR_SABER_POLY_H

#include "schemes/saber/params.h"

#define saber_sample KR_SET_NAME(sample)
#define saber_pack_secret KR_SET_NAME(pack_secret)
#define saber_unpack_secret KR_SET_NAME(unpack_secret)
#define saber_unpack_q KR_SET_NAME(unpack_q)
#define saber_unpack_p KR_SET_NAME(unpack_p)
#define saber_round_pack KR_SET_NAME(round_pack)
#define saber_hide_message KR_SET_NAME(hide_message)
#define saber_recover_message KR_SET_NAME(recover_message)

/* The centred binomial distribution. Out: |s[i]| <= mu/2. */
void saber_sample(int16_t *s, const uint8_t noise[SABER_NOISE_BYTES]);

/* In: s modulo q. */
void saber_pack_secret(uint8_t out[SABER_Q_BYTES], const int16_t *s);

/* Out: |s[i]| <= mu/2. A malformed key's values are sign-extended and then clamped, which keeps
 * them within the multipliers' contract, so that all multipliers agree on such a key. */
void saber_unpack_secret(int16_t *s, const uint8_t in[SABER_Q_BYTES]);

/* Out: a modulo q. */
void saber_unpack_q(int16_t *a, const uint8_t in[SABER_Q_BYTES]);

/* Out: b modulo p, which is all that a product needed modulo p depends on. */
void saber_unpack_p(int16_t *b, const uint8_t in[SABER_P_BYTES]);

/* Packs (a + h1) >> log2(q/p). In: a modulo q. */
void saber_round_pack(uint8_t out[SABER_P_BYTES], const int16_t *a);

/* Packs (v + h1 - m p/2) >> log2(p/T). In: v modulo p. */
void saber_hide_message(uint8_t c[SABER_T_BYTES], const int16_t *v,
                        const uint8_t m[SABER_SEED_BYTES]);

/* Packs (v + h2 - c p/T) >> log2(p/2). In: v modulo p. */
void saber_recover_message(uint8_t m[SABER_SEED_BYTES], const int16_t *v,
                           const uint8_t c[SABER_T_BYTES]);

#endif
