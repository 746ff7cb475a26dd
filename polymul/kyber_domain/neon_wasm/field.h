/* barrett.h, and what this instruction set adds: kyber_quotient_of_sum and kyber_canonical. */
#ifndef KR_KYBER_DOMAIN_NEON_WASM_FIELD_H
#define KR_KYBER_DOMAIN_NEON_WASM_FIELD_H

#if KR_NEON
#include "polymul/kyber_domain/neon/field.h"
#else
#include "polymul/kyber_domain/wasm/field.h"
#endif

#endif
