/* Keys and ciphertexts: compression fused with packing, and the reverse. */
#include "common/ct.h"
#include "common/pack.h"
#include "polymul/kyber_domain/neon/field.h"
#include "schemes/kyber/poly.h"

/* The private order has the even and the odd values apart, and a pair of them makes three bytes. */
void kyber_encode(uint8_t *restrict out, const int16_t *restrict a)
{
    KR_UNROLL
    for (size_t i = 0; i < KR_N; i += 4 * KR_LANES16, out += 3 * KR_VECTOR_BYTES) {
        kr_u8v x[4];
        KR_UNROLL
        for (size_t j = 0; j < 4; j++)
            x[j] = (kr_u8v)kyber_canonical(kr_load_s16(a + i + j * KR_LANES16));
        const uint8x16x2_t even = vuzpq_u8(x[0], x[2]);
        const uint8x16x2_t odd =
            vuzpq_u8((kr_u8v)((kr_u16v)x[1] << 4), (kr_u8v)((kr_u16v)x[3] << 4));
        vst3q_u8(out, ((uint8x16x3_t){{even.val[0], even.val[1] | odd.val[0], odd.val[1]}}));
    }
}

bool kyber_decode(int16_t *restrict out, const uint8_t *restrict in)
{
    kr_u16v largest = kr_splat_u16(0);
    KR_UNROLL
    for (size_t i = 0; i < KR_N; in += 3 * KR_VECTOR_BYTES) {
        const uint8x16x3_t bytes = vld3q_u8(in);
        const uint8x16x2_t first = vzipq_u8(bytes.val[0], bytes.val[1] & 15);
        const uint8x16x2_t second = vzipq_u8(bytes.val[1], bytes.val[2]);
        KR_UNROLL
        for (size_t j = 0; j < 2; j++, i += 2 * KR_LANES16) {
            const kr_u16v even = (kr_u16v)first.val[j], odd = (kr_u16v)second.val[j] >> 4;
            largest = vmaxq_u16(largest, vmaxq_u16(even, odd));
            kr_store_u16(out + i, vzip1q_u16(even, odd));
            kr_store_u16(out + i + KR_LANES16, vzip2q_u16(even, odd));
        }
    }
    return vmaxvq_u16(largest) < KR_Q;
}

struct sum {
    const int16_t *a, *b;
    unsigned d;
};

/* Compress_d, modulo 2^d. Adding q to the sum adds 2^d to the result, so it needs no reduction.
 * The quotient errs by at most 2^-17, and no fraction with denominator q is that near a half. */
static inline kr_s16v compress_sum(const void *context, size_t index)
{
    const struct sum *sum = context;
    const kr_s16v a = kr_load_s16(sum->a + index), b = kr_load_s16(sum->b + index);
    const struct kyber_wide x = {vaddl_s16(vget_low_s16(a), vget_low_s16(b)), vaddl_high_s16(a, b)};
    return kyber_quotient(x, sum->d);
}

KR_INLINE void compress(uint8_t *out, const int16_t *a, const int16_t *noise, unsigned d)
{
    kr_pack_from(out, KR_N, d, compress_sum, &(struct sum){a, noise, d});
}

void kyber_compress(uint8_t *restrict out, const int16_t *a, const int16_t *noise, unsigned d)
{
    if (d == 10)
        compress(out, a, noise, 10);
    else if (d == 11)
        compress(out, a, noise, 11);
    else if (d == 4)
        compress(out, a, noise, 4);
    else
        compress(out, a, noise, 5);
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
    if (d == 10)
        decompress(out, in, 10);
    else if (d == 11)
        decompress(out, in, 11);
    else if (d == 4)
        decompress(out, in, 4);
    else
        decompress(out, in, 5);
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
            const kr_s16v set = (kr_s16v)vtstq_u16(kr_splat_u16(word), low_bits << shift);
            kr_store_s16(a + i, kr_load_s16(a + i) + (set & (KR_Q + 1) / 2));
        }
    }
}

/* A bit is set where the difference is nearer to q/2 or 3q/2 in magnitude than to a multiple of q.
 */
KR_INLINE kr_u8v message_bits(const int16_t *v, const int16_t *w)
{
    const kr_s16v distance =
        vabdq_s16(vabdq_s16(kr_load_s16(v), kr_load_s16(w)), kr_splat_s16(KR_Q));
    return (kr_u8v)vcltq_u16((kr_u16v)distance - (KR_Q / 4 + 1), kr_splat_u16(KR_Q / 2));
}

void kyber_extract_message(uint8_t *message, const int16_t *v, const int16_t *w)
{
    const kr_u8v weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    for (size_t i = 0; i < KR_N; message += KR_VECTOR_BYTES) {
        kr_u8v bits[8];
        KR_UNROLL
        for (size_t j = 0; j < 8; j++, i += 2 * KR_LANES16)
            bits[j] = weights & vuzp1q_u8(message_bits(v + i, w + i),
                                          message_bits(v + i + KR_LANES16, w + i + KR_LANES16));
        KR_UNROLL
        for (size_t j = 0; j < 7; j++) /* a tree of sums, through `bits` as a circular queue */
            bits[j] = vpaddq_u8(bits[2 * j % 8], bits[(2 * j + 1) % 8]);
        kr_store_u8(message, bits[6]);
    }
}

uint32_t kyber_mask_differ(const uint8_t *a, const uint8_t *b, size_t bytes)
{
    kr_u8v low = kr_splat_u8(0), high = low;
    for (size_t i = 0; i < bytes; i += 2 * KR_VECTOR_BYTES) {
        low |= kr_load_u8(a + i) ^ kr_load_u8(b + i);
        high |= kr_load_u8(a + i + KR_VECTOR_BYTES) ^ kr_load_u8(b + i + KR_VECTOR_BYTES);
    }
    return kr_mask_nonzero(vmaxvq_u32((kr_u32v)(low | high)));
}
