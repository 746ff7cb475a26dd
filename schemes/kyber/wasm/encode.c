/* Keys, and the message's bits. The private order is the standard's. */
#include "common/pack/pack.h"
#include "polymul/kyber_domain/wasm/field.h"
#include "schemes/kyber/poly.h"

static inline kr_s16v load_canonical(const void *a, size_t index)
{
    return (kr_s16v)kyber_canonical(kr_load_s16((const int16_t *)a + index));
}

void kyber_encode(uint8_t *restrict out, const int16_t *restrict a)
{
    kr_pack_from(out, KR_N, 12, load_canonical, a);
}

struct decoding {
    int16_t *out;
    kr_s16v largest;
};

static inline void store_decoded(void *context, size_t index, kr_s16v values)
{
    struct decoding *decoding = context;
    values = kr_low_bits(values, 12);
    decoding->largest = kr_max_s16(decoding->largest, values);
    kr_store_s16(decoding->out + index, values);
}

bool kyber_decode(int16_t *restrict out, const uint8_t *restrict in)
{
    struct decoding decoding = {out, kr_splat_s16(0)};
    kr_unpack_into(in, KR_N, 12, store_decoded, &decoding);
    return kr_any((kr_u8v)(decoding.largest >= KR_Q)) == 0;
}

KR_INLINE kr_s16v distance(kr_s16v a, kr_s16v b)
{
    return (kr_s16v)wasm_i16x8_abs((v128_t)(a - b));
}

/* Negative where the difference is nearer to q/2 or 3q/2 in magnitude than to a multiple of q. The
 * distance from q is then from (q + 3)/4 to (3q - 3)/4, which centre on q/2. */
KR_INLINE v128_t message_signs(const int16_t *v, const int16_t *w)
{
    const kr_s16v from_q = distance(distance(kr_load_s16(v), kr_load_s16(w)), kr_splat_s16(KR_Q));
    return (v128_t)(distance(from_q + from_q, kr_splat_s16(KR_Q)) - KR_Q / 2);
}

void kyber_extract_message(uint8_t *message, const int16_t *v, const int16_t *w)
{
    for (size_t i = 0; i < KR_N; i += KR_LANES8, message += sizeof(uint16_t)) {
        const uint16_t bits = (uint16_t)wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(
            message_signs(v + i, w + i), message_signs(v + i + KR_LANES16, w + i + KR_LANES16)));
        memcpy(message, &bits, sizeof bits);
    }
}
