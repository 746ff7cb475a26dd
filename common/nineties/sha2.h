/* What differs between SHA-256 and SHA-512. Meson compiles their sources per KR_SHA2_BITS. */
#ifndef KR_SHA2_H
#define KR_SHA2_H

#include "common/hash_constants.h"
#include "common/nineties/nineties.h"

#if KR_SHA2_BITS == 256
typedef uint32_t sha2_word;
#define SHA2_HASH KR_COMMON_NAME(sha256)
#define SHA2_COMPRESS KR_COMMON_NAME(sha256_compress)
#define SHA2_INITIAL kr_sha256_initial
#define SHA2_ROUND_CONSTANTS kr_sha256_round_constants
#define SHA2_SWAP_BYTES __builtin_bswap32
/* The rotations and shifts of FIPS 180-4, section 4.1.2 */
#define SHA2_BIG_SIGMA0 2, 13, 22
#define SHA2_BIG_SIGMA1 6, 11, 25
#define SHA2_SMALL_SIGMA0 7, 18, 3
#define SHA2_SMALL_SIGMA1 17, 19, 10
#else
typedef uint64_t sha2_word;
#define SHA2_HASH KR_COMMON_NAME(sha512)
#define SHA2_COMPRESS KR_COMMON_NAME(sha512_compress)
#define SHA2_INITIAL kr_sha512_initial
#define SHA2_ROUND_CONSTANTS kr_sha512_round_constants
#define SHA2_SWAP_BYTES __builtin_bswap64
/* Those of section 4.1.3 */
#define SHA2_BIG_SIGMA0 28, 34, 39
#define SHA2_BIG_SIGMA1 14, 18, 41
#define SHA2_SMALL_SIGMA0 1, 8, 7
#define SHA2_SMALL_SIGMA1 19, 61, 6
#endif

#define SHA2_BLOCK (16 * sizeof(sha2_word))
#define SHA2_ROUNDS KR_COUNT(SHA2_ROUND_CONSTANTS)

/* Updates the state with whole blocks, at any alignment. */
void SHA2_COMPRESS(sha2_word state[8], const uint8_t *in, size_t blocks);

#endif
