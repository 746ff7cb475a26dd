/* The reduction of 32-bit sums of products, on x86 and Wasm. */
#ifndef KR_X86_WASM_WIDE_H
#define KR_X86_WASM_WIDE_H

#include "common/vector/vector.h"
#include "polymul/ring.h"

#if !KR_LOG_Q
/* x / 2^16 modulo q, from the two halves of x. Out: within |x| / 2^16 + q/2. */
KR_INLINE kr_s16v montgomery(kr_s16v low, kr_s16v high)
{
    enum { INVERSE = 2 - KR_Q };
    _Static_assert((uint16_t)(INVERSE * KR_Q) == 1, "this inverse needs q = 1 modulo 256");
    return high - kr_mulhi_s16(kr_mul_s16(low, kr_splat_s16(INVERSE)), kr_splat_s16(KR_Q));
}
#endif

#endif
