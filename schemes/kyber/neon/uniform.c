/* Rejection sampling. Its input is public, so it may index a table.
 *
 * Each vector of eight candidates gives a byte with a bit per accepted one. That byte picks the
 * shuffle that compacts the vector. A group of vectors shares the work of finding those bytes and
 * the places of their outputs. */
#include "common/pack/pack.h"
#include "polymul/kyber_domain/neon_wasm/pipeline.h"
#include "schemes/kyber/poly.h"

enum { GROUP = 7, VECTOR_BYTES = 12, GROUP_BYTES = GROUP * VECTOR_BYTES };

_Static_assert(KYBER_CHUNK_BYTES == 2 * GROUP_BYTES, "a chunk must be two groups");

static const kr_u8v shuffles[1 << KR_LANES16] = {
#include "schemes/kyber/shuffles.inc"
};

struct group {
    kr_s16v candidates[GROUP];
    kr_u8v nibbles;         /* half of a mask in each byte */
    uint64_t masks, counts; /* a byte for each vector */
};

/* Unpacks a group, and compares its candidates with q. */
KR_INLINE void inspect(struct group *group, const uint8_t *stream)
{
    const kr_u8v weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    kr_u8v accepted[GROUP + 1], bits[(GROUP + 1) / 2];

    KR_UNROLL
    for (size_t i = 0; i < GROUP; i++)
        group->candidates[i] = kr_unpack_vector(kr_load_u8(stream + i * VECTOR_BYTES), 0, 12);
    KR_UNROLL
    for (size_t i = 0; i < GROUP; i++) {
        group->candidates[i] = kyber_pin(kr_low_bits(group->candidates[i], 12));
        accepted[i] = (kr_u8v)vcltq_s16(group->candidates[i], kr_splat_s16(KR_Q));
    }
    accepted[GROUP] = accepted[GROUP - 1];
    KR_UNROLL
    for (size_t i = 0; i < KR_COUNT(bits); i++)
        bits[i] = vuzp1q_u8(accepted[2 * i], accepted[2 * i + 1]) & weights;
    group->nibbles = vpaddq_u8(vpaddq_u8(bits[0], bits[1]), vpaddq_u8(bits[2], bits[3]));
}

/* Brings the masks and their numbers of ones to general registers. */
KR_INLINE void count(struct group *group)
{
    const kr_u8v nibbles = (kr_u8v)kyber_pin((kr_s16v)group->nibbles);
    const kr_u8v masks = vpaddq_u8(nibbles, nibbles);
    group->masks = vgetq_lane_u64((kr_u64v)masks, 0);
    group->counts = vgetq_lane_u64((kr_u64v)vcntq_u8(masks), 0);
}

/* Writes the accepted candidates, and returns their end. */
KR_INLINE int16_t *compact(int16_t *out, struct group *group)
{
    __asm__ volatile("" : "+r"(group->masks), "+r"(group->counts)); /* as kyber_pin */

    /* Byte i becomes the size in bytes of the output of all vectors before vector i. */
    const uint64_t offsets = group->counts * 0x0202020202020200U;
    kr_u8v v[GROUP];
    KR_UNROLL
    for (size_t i = 0; i < GROUP; i++)
        v[i] = vqtbl1q_u8((kr_u8v)group->candidates[i], shuffles[(uint8_t)(group->masks >> 8 * i)]);
    KR_UNROLL
    for (size_t i = 0; i < GROUP; i++)
        kr_store_u8((uint8_t *)out + (uint8_t)(offsets >> 8 * i), v[i]);
    return (int16_t *)((uint8_t *)out + (offsets >> 8 * GROUP));
}

/* A group is compacted only after the next is inspected, when its masks have long arrived. */
size_t kyber_sample_uniform(int16_t *out, const uint8_t *stream, size_t chunks)
{
    struct group first, second;
    int16_t *end = out;

    inspect(&first, stream);
    for (;;) {
        count(&first);
        inspect(&second, stream + GROUP_BYTES);
        end = compact(end, &first);
        count(&second);
        if (--chunks == 0)
            return (size_t)(compact(end, &second) - out);
        stream += KYBER_CHUNK_BYTES;
        inspect(&first, stream);
        end = compact(end, &second);
    }
}
