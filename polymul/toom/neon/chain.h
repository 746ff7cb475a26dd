/* This ring's generated NEON routines. Each one's comment there states its bounds.
 *
 * A batch is eight polynomials, one to a lane.
 *
 * - spread_*(batches, polynomial, tail) evaluates by the outer splits, and transposes. Only a chain
 *   longer than the padded polynomial takes `tail`, which stands in for the parts that overhang.
 * - dot_batch(out, a, b, terms) sums products of batches from consecutive prepared operands.
 * - gather_*(polynomial, batches) transposes back and interpolates. It folds a negacyclic product.
 *
 * TOOM_STACK_BYTES is the most that one of them takes for buffers and spills. */
#ifndef KR_TOOM_NEON_CHAIN_H
#define KR_TOOM_NEON_CHAIN_H

#include "common/vector/vector.h"
#include "polymul/toom/toom.h"

typedef kr_u16v vector;

/* Loops around assembly must stay rolled, for the instruction cache's sake. The pragma alone lets
 * GCC copy a loop that runs twice, so the count is hidden from it too. */
#define TOOM_ROLLED _Pragma("GCC unroll 1")

KR_INLINE size_t hidden(size_t count)
{
    __asm__("" : "+r"(count));
    return count;
}

#if KR_FOR_M1
#include TOOM_HEADER(m1)
#else
#include TOOM_HEADER(a72)
#endif

#endif
