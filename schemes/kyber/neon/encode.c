/* Keys, and the message's bits, by NEON's interleaving loads and stores and its pairwise sums. */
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
