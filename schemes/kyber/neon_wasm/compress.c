/* Ciphertexts on NEON and Wasm: compression fused with packing, and the reverse. */
#include "common/ct.h"
#include "common/pack/pack.h"
#include "polymul/kyber_domain/neon_wasm/field.h"
#include "schemes/kyber/poly.h"

struct sum {
    const int16_t *a, *b;
    unsigned d;
};

/* Compress_d, modulo 2^d. Adding q to the sum adds 2^d to the result, so it needs no reduction. */
static inline kr_s16v compress_sum(const void *context, size_t index)
{
    const struct sum *sum = context;
    return kyber_quotient_of_sum(kr_load_s16(sum->a + index), kr_load_s16(sum->b + index), sum->d);
}

KR_INLINE void compress(uint8_t *out, const int16_t *a, const int16_t *noise, unsigned d)
{
    kr_pack_from(out, KR_N, d, compress_sum, &(struct sum){a, noise, d});
}

void kyber_compress(uint8_t *restrict out, const int16_t *a, const int16_t *noise, unsigned d)
{
    KYBER_CALL_WITH_WIDTH(d, compress, out, a, noise);
}

struct target {
    int16_t *out;
    unsigned d;
};

static inline void store_decompressed(void *context, size_t index, kr_s16v values)
{
    const struct target *target = context;
    const kr_s16v fraction = kr_low_bits(values, target->d) << (15 - (int)target->d);
    kr_store_s16(target->out + index, kr_mulhi_round_s16(fraction, kr_splat_s16(KR_Q)));
}

KR_INLINE void decompress(int16_t *out, const uint8_t *in, unsigned d)
{
    kr_unpack_into(in, KR_N, d, store_decompressed, &(struct target){out, d});
}

void kyber_decompress(int16_t *restrict out, const uint8_t *restrict in, unsigned d)
{
    KYBER_CALL_WITH_WIDTH(d, decompress, out, in);
}

void kyber_add_message(int16_t *restrict a, const uint8_t *restrict message)
{
    const kr_u16v low_bits = {1, 2, 4, 8, 16, 32, 64, 128};
    KR_UNROLL
    for (size_t i = 0; i < KR_N; message += sizeof(uint16_t)) {
        uint16_t word;
        memcpy(&word, message, sizeof word);
        KR_UNROLL
        for (int shift = 0; shift < 16; shift += 8, i += KR_LANES16) {
            const kr_s16v set = (kr_s16v)kr_test_u16(kr_splat_u16(word), low_bits << shift);
            kr_store_s16(a + i, kr_load_s16(a + i) + (set & (KR_Q + 1) / 2));
        }
    }
}

uint32_t kyber_mask_differ(const uint8_t *a, const uint8_t *b, size_t bytes)
{
    kr_u8v low = kr_splat_u8(0), high = low;
    for (size_t i = 0; i < bytes; i += 2 * KR_VECTOR_BYTES) {
        low |= kr_load_u8(a + i) ^ kr_load_u8(b + i);
        high |= kr_load_u8(a + i + KR_VECTOR_BYTES) ^ kr_load_u8(b + i + KR_VECTOR_BYTES);
    }
    return kr_mask_nonzero(kr_any(low | high));
}
