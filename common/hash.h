/* Hashing as a list of jobs.
 *
 * A scheme lists every hash that it can name at one point of an operation, with the order they
 * need among themselves. The back end's runner spreads them over its lanes; the scheme never
 * learns how many there are. Lengths and order are public, and the bytes may be secret. */
#ifndef KR_HASH_H
#define KR_HASH_H

#include "common/base.h"

enum kr_hash_function {
    /* The `keccak` runner */
    KR_SHA3_256,
    KR_SHA3_512,
    KR_SHAKE128,
    KR_SHAKE256,
    /* The `nineties` runner */
    KR_SHA256,
    KR_SHA512,
    /* The keystream. `head` is the 32-byte key, and `tail` the first bytes of a 12-byte nonce
     * whose rest is zero. The 32-bit big-endian counter starts at 0. */
    KR_AES256_CTR,
};

#define KR_SHAKE128_RATE 168
#define KR_SHAKE256_RATE 136
#define KR_AES_BLOCK 16
#define KR_MAX_HASH_JOBS 32

/* The bit of `after` that stands for job number `index` of the same list. */
#define KR_AFTER(index) ((uint32_t)1 << (index))

/* Whether a second lane costs little, so that it pays to hash a long string in parts, each as soon
 * as it exists and beside other jobs. */
#if KR_X86 || KR_WASM || defined(__ARM_FEATURE_SHA3)
#define KR_HASH_IN_PARTS 1
#else
#define KR_HASH_IN_PARTS 0
#endif

/* A Keccak state between the parts of one hash. It starts as zeros. A part without output absorbs
 * whole blocks, and leaves the state as FIPS 202 has it after their permutations. A part without a
 * `head` squeezes on from a part that gave whole blocks. */
struct kr_sponge {
    uint64_t words[25];
};

/* out = function(head || tail). No pointer needs alignment, and nothing is read or written beyond
 * the stated lengths. An output overlaps no input of a job that may run at the same time. */
struct kr_hash_job {
    enum kr_hash_function function;
    uint32_t after; /* earlier jobs whose output this one reads */
    const uint8_t *head, *tail;
    uint16_t head_bytes; /* for Keccak, a multiple of 8 if there is a tail */
    uint16_t tail_bytes;
    uint16_t skip_bytes; /* streams only: whole blocks of output to drop first */
    uint16_t out_bytes;  /* for a digest, its length */
    uint8_t *out;
    struct kr_sponge *sponge; /* `keccak` only: set if the job is a part of a hash */
};

/* Runs at most KR_MAX_HASH_JOBS jobs. Earlier jobs get lanes first, so list the longest chain of
 * dependent blocks first. Consecutive AES jobs with the same `head` share a key schedule. */
typedef void kr_hash_runner(const struct kr_hash_job *jobs, size_t count);

#endif
