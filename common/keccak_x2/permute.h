/* The vector back ends' permutations, and all that the lane scheduler knows of an instruction set.
 * common/generate/ writes those of NEON and x86, and vector/permute.c holds Wasm's. */
#ifndef KR_KECCAK_X2_PERMUTE_H
#define KR_KECCAK_X2_PERMUTE_H

#include "common/keccak/keccak.h"

/* States are interleaved word by word, in groups that fill a vector. So word i of a state is
 * state[i * KR_KECCAK_GROUP]. */
#if KR_X86
#define KR_KECCAK_GROUP (KR_X86 / 64)
#else
#define KR_KECCAK_GROUP 2
#endif

/* The most lanes, unless Meson compiles a runner for fewer. On NEON a third state runs in general
 * registers, beside the two in vectors. */
#ifndef KR_KECCAK_LANES
#define KR_KECCAK_LANES (KR_KECCAK_GROUP + KR_NEON)
#endif

/* The lanes that take no longer together than one does alone. */
#if KR_X86 == 512
#define KR_KECCAK_FREE_LANES 4
#elif defined(__ARM_FEATURE_SHA3) || KR_WASM
#define KR_KECCAK_FREE_LANES 2
#else
#define KR_KECCAK_FREE_LANES 1
#endif

#define KR_KECCAK_GROUP_WORDS ((size_t)KR_KECCAK_WORDS * KR_KECCAK_GROUP)

/* Where a lane's state starts, among consecutive groups. */
KR_INLINE size_t kr_keccak_state_of(size_t lane)
{
    return lane / KR_KECCAK_GROUP * KR_KECCAK_GROUP_WORDS + lane % KR_KECCAK_GROUP;
}

/* The most stack that one of the permutations below takes. */
#define KR_KECCAK_PERMUTE_STACK (KR_X86 == 256 ? 1024 : 512)

/* Streams whole blocks through one lane while its state stays in registers. For each `rate` of
 * `bytes`, which must hold at least one, it absorbs a block from `in`, permutes, and squeezes a
 * block to `out`. Either pointer may be NULL. Returns the bytes left over. */
size_t KR_COMMON_NAME(keccak_x1)(uint64_t *state, const uint8_t *in, uint8_t *out, size_t bytes,
                                 size_t rate);

/* Where NEON's keccak_x1 runs in general registers: a whole sponge whose input, with its suffix,
 * fits the shortest rate. `block` holds those words, and at that rate the end of the padding as
 * well. `bytes` is a multiple of 8. */
void KR_COMMON_NAME(keccak_short)(const uint64_t block[KR_SHA3_512_RATE / 8], uint8_t *out,
                                  size_t bytes, size_t rate);

/* These permute the first states of consecutive groups. */
void KR_COMMON_NAME(keccak_x2)(uint64_t *states);
void KR_COMMON_NAME(keccak_x3)(uint64_t *states);
void KR_COMMON_NAME(keccak_x4)(uint64_t *states);
void KR_COMMON_NAME(keccak_x8)(uint64_t *states);

/* On a NEON back end for which Meson defines KR_KECCAK_FAST_LANES. It permutes that many states of
 * the group `fast`. The rest of the three lanes are in `slow`, and take the first twelve rounds if
 * `half` is 0, or the last twelve if it is 1. A pair runs in vectors, and a single state in general
 * registers. */
void KR_COMMON_NAME(keccak_staggered)(uint64_t *fast, uint64_t *slow, size_t half);

KR_INLINE void kr_keccak_permute_one(uint64_t *state)
{
    KR_COMMON_NAME(keccak_x1)(state, NULL, NULL, KR_SHAKE128_RATE, KR_SHAKE128_RATE);
}

/* Permutes the first `lanes` states at once. The others become unspecified. */
KR_INLINE void kr_keccak_permute_lanes(uint64_t *states, size_t lanes)
{
#if KR_KECCAK_LANES == 8
    if (lanes > 4)
        KR_COMMON_NAME(keccak_x8)(states);
    else if (lanes > 1)
        KR_COMMON_NAME(keccak_x4)(states);
#elif KR_KECCAK_LANES == 4
    if (lanes > 1)
        KR_COMMON_NAME(keccak_x4)(states);
#elif KR_KECCAK_LANES == 2
    if (lanes > 1)
        KR_COMMON_NAME(keccak_x2)(states);
#else
    if (lanes == 3)
        KR_COMMON_NAME(keccak_x3)(states);
    else if (lanes == 2)
        KR_COMMON_NAME(keccak_x2)(states);
#endif
    else
        kr_keccak_permute_one(states);
}

#endif
