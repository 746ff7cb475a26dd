/* The constants of the NTT, which twiddles.py derives. All are centred residues. */
#ifndef KR_KYBER_REF_TWIDDLES_H
#define KR_KYBER_REF_TWIDDLES_H

#include "polymul/ring.h"

#define kyber_zetas KR_RING_NAME(zetas)
#define kyber_gammas KR_RING_NAME(gammas)
#define kyber_one_over_128 KR_RING_NAME(one_over_128)

/* 17^BitRev7(i) and 17^(2 BitRev7(i) + 1) */
extern const int16_t kyber_zetas[KR_N / 2], kyber_gammas[KR_N / 2];
extern const int16_t kyber_one_over_128;

#endif
