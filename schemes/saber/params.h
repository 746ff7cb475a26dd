/* Saber's parameters. Meson defines SABER_L, SABER_MU and SABER_LOG_T for each set. */
#ifndef KR_SABER_PARAMS_H
#define KR_SABER_PARAMS_H

#include "polymul/ring.h"

#define SABER_LOG_P 10
#define SABER_MAX_SECRET (SABER_MU / 2)

/* The rounding constants: q/2p, and p/4 - p/2T + h1. */
#define SABER_H1 (1 << (KR_LOG_Q - SABER_LOG_P - 1))
#define SABER_H2 ((1 << (SABER_LOG_P - 2)) - (1 << (SABER_LOG_P - SABER_LOG_T - 1)) + SABER_H1)

/* Seeds, messages, digests and keys all have this length. */
#define SABER_SEED_BYTES 32

/* One packed polynomial, modulo q, p and T, and the random bytes behind a secret one. */
#define SABER_Q_BYTES (KR_N * KR_LOG_Q / 8)
#define SABER_P_BYTES (KR_N * SABER_LOG_P / 8)
#define SABER_T_BYTES (KR_N * SABER_LOG_T / 8)
#define SABER_NOISE_BYTES (KR_N * SABER_MU / 8)

_Static_assert(SABER_L <= KR_MAX_TERMS && SABER_MAX_SECRET <= KR_MAX_SMALL &&
                   SABER_L * SABER_MAX_SECRET <= KR_MAX_WEIGHT,
               "a row times a secret must be within the multipliers' contract");

#endif
