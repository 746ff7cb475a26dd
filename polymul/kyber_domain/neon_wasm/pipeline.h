/* Software pipelines.
 *
 * The Cortex-A72 looks only some twenty vector results ahead, so its one multiply pipe stays busy
 * only if independent work is interleaved in program order. In a pipeline, each step runs every
 * stage, each on an earlier item than the stage before. */
#ifndef KR_KYBER_DOMAIN_NEON_WASM_PIPELINE_H
#define KR_KYBER_DOMAIN_NEON_WASM_PIPELINE_H

#include "common/vector/vector.h"

/* Fixes a value's computation at this point, for compilers would undo the interleaving. In Wasm
 * the engine chooses the order. */
KR_INLINE kr_s16v kyber_pin(kr_s16v x)
{
#if KR_NEON
    __asm__ volatile("" : "+w"(x));
#endif
    return x;
}

#endif
