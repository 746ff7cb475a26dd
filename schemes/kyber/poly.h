/* The polynomial kernels that each back end gives the scheme.
 *
 * A polynomial is KR_N coefficients, aligned to 16 bytes. Byte strings need no alignment. All but
 * kyber_sample_uniform, whose input is public, run in constant time. */
#ifndef KR_KYBER_POLY_H
#define KR_KYBER_POLY_H

#include "polymul/kyber_domain/transform.h"

#define KYBER_PACKED_BYTES(bits) (KR_N / 8 * (bits))
#define KYBER_NOISE_BYTES(eta) KYBER_PACKED_BYTES(2 * (eta))

/* Rejection sampling takes its stream in chunks, and may read a little past the last one. */
#define KYBER_CHUNK_BYTES 168
#define KYBER_CHUNK_CANDIDATES (KYBER_CHUNK_BYTES / 3 * 2)
#define KYBER_CHUNK_SLACK 8

/* Calls function(..., d) with the width d of a ciphertext's fields as a constant. */
#define KYBER_CALL_WITH_WIDTH(d, ...) KR_CALL_WITH_CONSTANT(d, 10, 11, 4, 5, __VA_ARGS__)

#define kyber_sample_uniform KR_RING_NAME(sample_uniform)
#define kyber_sample_noise KR_RING_NAME(sample_noise)
#define kyber_encode KR_RING_NAME(encode)
#define kyber_decode KR_RING_NAME(decode)
#define kyber_compress KR_RING_NAME(compress)
#define kyber_decompress KR_RING_NAME(decompress)
#define kyber_add_message KR_RING_NAME(add_message)
#define kyber_extract_message KR_RING_NAME(extract_message)
#define kyber_mask_differ KR_RING_NAME(mask_differ)

/* Writes the stream's 12-bit candidates that are below q, and returns their number. There are one
 * to three chunks, and `out` has room for all their candidates. That room may overlap the stream if
 * the stream starts at least one polynomial after `out`. */
size_t kyber_sample_uniform(int16_t *out, const uint8_t *stream, size_t chunks);

/* CBD_eta of KYBER_NOISE_BYTES(eta) bytes, for eta of 2 or 3. Out: |out[i]| <= eta. */
void kyber_sample_noise(int16_t *out, const uint8_t *stream, unsigned eta);

/* Pack_12 of the residues in [0, q). In: any NTT values, in the private order. */
void kyber_encode(uint8_t *out, const int16_t *a);

/* Unpack_12, into the standard's order. Returns whether all values are below q. */
bool kyber_decode(int16_t *out, const uint8_t *in);

/* Pack_d(Compress_d(a + noise)), for d of 4, 5, 10 or 11. In: the sums fit 16 bits. */
void kyber_compress(uint8_t *out, const int16_t *a, const int16_t *noise, unsigned d);

/* Decompress_d(Unpack_d(in)), for the same d. Out: in [0, q). */
void kyber_decompress(int16_t *out, const uint8_t *in, unsigned d);

/* a += Decompress_1(Unpack_1(message)). In: within KYBER_LAZY_BOUND. */
void kyber_add_message(int16_t *a, const uint8_t *message);

/* Pack_1(Compress_1(v - w)). In: |v[i]| < q and |w[i]| < q. */
void kyber_extract_message(uint8_t *message, const int16_t *v, const int16_t *w);

/* A mask that is set when two ciphertexts differ. `bytes` is a multiple of 32. */
uint32_t kyber_mask_differ(const uint8_t *a, const uint8_t *b, size_t bytes);

#endif
