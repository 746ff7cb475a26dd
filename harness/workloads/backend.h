/* The parts of an implementation's back end that its kemrank_kem does not point to. */
#ifndef KR_HARNESS_BACKEND_H
#define KR_HARNESS_BACKEND_H

#include "polymul/kyber_domain/domain.h"
#include "schemes/kem.h"

/* A runner with SHAKE256, which a 90s set's own lacks. NULL if the build has none for it. */
kr_hash_runner *kr_shake_of(const kemrank_kem *kem);

/* What the scheme multiplies through: the multiplier's own, or the adapter. NULL but for Kyber. */
const struct kr_ntt_domain *kr_ntt_domain_of(const kemrank_kem *kem);

#endif
