/* The vector back ends' permutations, and all that the lane scheduler knows of an instruction set.
 * common/generate/keccak_assembly.py writes NEON's, and permute.c holds the others. */
#ifndef KR_KECCAK_X2_PERMUTE_H
#define KR_KECCAK_X2_PERMUTE_H

#include "common/keccak/keccak.h"

/* States are interleaved word by word, in groups that fill a vector. */
#if KR_X86
#define KR_KECCAK_GROUP (KR_X86 / 64)
#define KR_KECCAK_LANES KR_KECCAK_GROUP
#elif KR_WASM
#define KR_KECCAK_GROUP 2
#define KR_KECCAK_LANES 2
#else
#define KR_KECCAK_GROUP 2
/* A third state runs in general registers, beside the two in vectors. */
#define KR_KECCAK_LANES 3
#endif

/* The lanes that take no longer together than one does alone. */
#if KR_X86 == 512
#define KR_KECCAK_FREE_LANES 4
#elif defined(__ARM_FEATURE_SHA3) || KR_WASM
#define KR_KECCAK_FREE_LANES 2
#else
#define KR_KECCAK_FREE_LANES 1
#endif

struct kr_keccak_states {
    uint64_t groups[KR_CEIL_DIV(KR_KECCAK_LANES, KR_KECCAK_GROUP)][KR_KECCAK_WORDS]
                   [KR_KECCAK_GROUP];
} KR_ALIGNED;

/* Streams whole blocks through lane 0 while its state stays in registers. For each `rate` of
 * `bytes`, which must hold at least one, it absorbs a block from `in`, permutes, and squeezes a
 * block to `out`. Either pointer may be NULL. Returns the bytes left over. */
size_t KR_COMMON_NAME(keccak_x1)(struct kr_keccak_states *states, const uint8_t *in, uint8_t *out,
                                 size_t bytes, size_t rate);
void KR_COMMON_NAME(keccak_x2)(struct kr_keccak_states *states);
void KR_COMMON_NAME(keccak_x3)(struct kr_keccak_states *states);
void KR_COMMON_NAME(keccak_x4)(struct kr_keccak_states *states);
void KR_COMMON_NAME(keccak_x8)(struct kr_keccak_states *states);

/* Permutes the first `lanes` states in the cheapest way. The others become unspecified. */
KR_INLINE void kr_keccak_permute_lanes(struct kr_keccak_states *states, size_t lanes)
{
#if KR_X86 == 512
    if (lanes > 4)
        KR_COMMON_NAME(keccak_x8)(states);
    else if (lanes > 1)
        KR_COMMON_NAME(keccak_x4)(states);
#elif KR_X86
    if (lanes > 1)
        KR_COMMON_NAME(keccak_x4)(states);
#elif KR_WASM
    if (lanes > 1)
        KR_COMMON_NAME(keccak_x2)(states);
#else
    if (lanes == 3)
        KR_COMMON_NAME(keccak_x3)(states);
    else if (lanes == 2)
        KR_COMMON_NAME(keccak_x2)(states);
#endif
    else
        KR_COMMON_NAME(keccak_x1)(states, NULL, NULL, KR_SHAKE128_RATE, KR_SHAKE128_RATE);
}

#endif
