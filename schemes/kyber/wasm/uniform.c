/* Rejection sampling. Its input is public, so it may index a table.
 *
 * Each vector of eight candidates gives a byte with a bit per accepted one. That byte picks the
 * look-up that compacts the vector. */
#include "common/pack/pack.h"
#include "schemes/kyber/poly.h"

enum { VECTOR_BYTES = 12, STEP = 2 * VECTOR_BYTES };

_Static_assert(KYBER_CHUNK_BYTES % STEP == 0, "a chunk must be whole steps");

static const kr_u8v shuffles[1 << KR_LANES16] = {
#include "schemes/kyber/shuffles.inc"
};

size_t kyber_sample_uniform(int16_t *out, const uint8_t *stream, size_t chunks)
{
    int16_t *end = out;
    for (const uint8_t *last = stream + chunks * KYBER_CHUNK_BYTES; stream < last; stream += STEP) {
        const kr_s16v first = kr_low_bits(kr_unpack_vector(kr_load_u8(stream), 0, 12), 12);
        const kr_s16v second =
            kr_low_bits(kr_unpack_vector(kr_load_u8(stream + VECTOR_BYTES), 0, 12), 12);
        const uint32_t masks = wasm_i8x16_bitmask(
            wasm_i8x16_narrow_i16x8((v128_t)(first - KR_Q), (v128_t)(second - KR_Q)));
        kr_store_u8(end, kr_look_up((kr_u8v)first, shuffles[masks & 0xff]));
        kr_store_u8(end + __builtin_popcount(masks & 0xff),
                    kr_look_up((kr_u8v)second, shuffles[masks >> 8]));
        end += __builtin_popcount(masks);
    }
    return (size_t)(end - out);
}
