/* Toom-Cook and Karatsuba multiplication, which docs/multipliers.md explains. Chains that end in
 * transposed batches of 16×16 products are from Nguyen and Gaj, "Optimized Software Implementations
 * of CRYSTALS-Kyber, NTRU, and Saber Using NEON-Based Special Instructions of ARMv8" (2021).
 *
 * A tuning or an id gives the recipe. At build time the generator turns it into a header for
 * each target, and fails if the chain would lose more top bits than q leaves spare, or if a sum
 * could overflow. Every such header defines:
 *
 *   TOOM_METHOD        the recipe
 *   TOOM_LENGTH        the coefficients that it covers, at least KR_PADDED
 *   TOOM_OUTER_SPLITS  how many splits run when an operand is prepared
 *   TOOM_PRODUCTS      how many products those leave
 *   TOOM_PART          the coefficients of each of their operands
 *   TOOM_STRIDED       whether those products are negacyclic: see generate/strided.py */
#ifndef KR_TOOM_H
#define KR_TOOM_H

#include "common/bounds.h"
#include "polymul/ring.h"

#define TOOM_BASE 16

/* A generated routine's bound on the lanes of pointer[i], for each i that follows. */
#if KR_ASSERTS
#define TOOM_ASSERT(pointer, bound, ...)                                                           \
    do {                                                                                           \
        static const uint16_t at[] = {__VA_ARGS__};                                                \
        for (size_t n = 0; n < KR_COUNT(at); n++)                                                  \
            assert(kr_range_s16((pointer) + at[n], sizeof *(pointer) / 2, -(bound), bound));       \
    } while (0)
#else
#define TOOM_ASSERT(...) (void)0
#endif

#define TOOM_STRING(text) #text
// clang-format off
#define TOOM_PATH(ring, target) TOOM_STRING(polymul/toom/ring##_##target.h)
// clang-format on
#define TOOM_HEADER_OF(ring, target) TOOM_PATH(ring, target)
#define TOOM_HEADER(target) TOOM_HEADER_OF(KR_PLAN, target)

#endif
