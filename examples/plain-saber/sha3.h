#ifndef SHA3_H
#define SHA3_H

#include <stddef.h>
#include <stdint.h>

/* `out` may overlap `in`. */
void shake128(uint8_t *out, size_t out_bytes, const uint8_t *in, size_t in_bytes);
void sha3_256(uint8_t out[32], const uint8_t *in, size_t in_bytes);
void sha3_512(uint8_t out[64], const uint8_t *in, size_t in_bytes);

#endif
