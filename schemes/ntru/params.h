/* One NTRU parameter set. Meson defines its ring, and NTRU_HRSS as 0 or 1. */
#ifndef KR_NTRU_PARAMS_H
#define KR_NTRU_PARAMS_H

#include "polymul/ring.h"

/* What is sampled and encoded: every coefficient but the last. */
#define NTRU_DEGREE (KR_N - 1)
#define NTRU_HALF_DEGREE (NTRU_DEGREE / 2)

/* HPS: the number of coefficients 1, and of coefficients -1, in g and in m. */
#define NTRU_HALF_WEIGHT (KR_Q / 16 - 1)
#define NTRU_SORT_KEY_BITS 30

#define NTRU_IID_BYTES NTRU_DEGREE
#define NTRU_FIXED_TYPE_BYTES (NTRU_SORT_KEY_BITS * NTRU_DEGREE / 8)
#define NTRU_SAMPLE_BYTES (NTRU_IID_BYTES + (NTRU_HRSS ? NTRU_IID_BYTES : NTRU_FIXED_TYPE_BYTES))

#define NTRU_TRIT_BYTES KR_CEIL_DIV(NTRU_DEGREE, 5)
#define NTRU_POLY_BYTES KR_CEIL_DIV((NTRU_DEGREE * KR_LOG_Q), 8)
#define NTRU_UNUSED_BITS (8 * NTRU_POLY_BYTES - NTRU_DEGREE * KR_LOG_Q)
#define NTRU_Z_BYTES 32

/* Where the parts of a secret key start. */
#define NTRU_SK_F 0
#define NTRU_SK_F_3 (NTRU_SK_F + NTRU_TRIT_BYTES)
#define NTRU_SK_H_Q (NTRU_SK_F_3 + NTRU_TRIT_BYTES)
#define NTRU_SK_Z (NTRU_SK_H_Q + NTRU_POLY_BYTES)
#define NTRU_SK_BYTES (NTRU_SK_Z + NTRU_Z_BYTES)

#endif
