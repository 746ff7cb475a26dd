/* kr_pack and kr_unpack, from a vector back end's kr_pack_from and kr_unpack_into. */
#ifndef KR_PACK_VECTOR_PLAIN_H
#define KR_PACK_VECTOR_PLAIN_H

#if KR_X86
#include "common/pack/x86/pack.h"
#else
#include "common/pack/neon_wasm/pack.h"
#endif

/* The callbacks of plain packing copy no value beyond `count`. */
struct kr_pack_array {
    const int16_t *values;
    size_t count;
};

struct kr_unpack_array {
    int16_t *values;
    size_t count;
    unsigned width;
};

static inline kr_s16v kr_pack_load(const void *context, size_t index)
{
    const struct kr_pack_array *array = context;
    if (index < array->count / KR_LANES16 * KR_LANES16)
        return kr_load_s16(array->values + index);
    kr_s16v values = kr_splat_s16(0);
    memcpy(&values, array->values + index, array->count % KR_LANES16 * sizeof(int16_t));
    return values;
}

static inline void kr_unpack_store(void *context, size_t index, kr_s16v values)
{
    const struct kr_unpack_array *array = context;
    values = kr_low_bits(values, array->width);
    if (index < array->count / KR_LANES16 * KR_LANES16)
        kr_store_s16(array->values + index, values);
    else
        memcpy(array->values + index, &values, array->count % KR_LANES16 * sizeof(int16_t));
}

KR_INLINE void kr_pack(uint8_t *out, const int16_t *in, size_t count, unsigned width)
{
    kr_pack_from(out, count, width, kr_pack_load, &(struct kr_pack_array){in, count});
}

KR_INLINE void kr_unpack(int16_t *out, const uint8_t *in, size_t count, unsigned width)
{
    kr_unpack_into(in, count, width, kr_unpack_store, &(struct kr_unpack_array){out, count, width});
}

#endif
