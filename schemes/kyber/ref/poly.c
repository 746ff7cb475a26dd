/* Sampling, compression and encoding, after section 4.2 of FIPS 203. */
#include "schemes/kyber/poly.h"

#include "common/ct.h"
#include "common/pack/pack.h"
#include "polymul/kyber_domain/ref/field.h"

size_t kyber_sample_uniform(int16_t *out, const uint8_t *stream, size_t chunks)
{
    size_t count = 0;
    for (size_t i = 0; i < chunks * KYBER_CHUNK_BYTES; i += 3) {
        const int first = stream[i] | (stream[i + 1] & 15) << 8;
        const int second = stream[i + 1] >> 4 | stream[i + 2] << 4;
        if (first < KR_Q)
            out[count++] = (int16_t)first;
        if (second < KR_Q)
            out[count++] = (int16_t)second;
    }
    return count;
}

KR_INLINE void sample_noise(int16_t *out, const uint8_t *stream, unsigned eta)
{
    kr_unpack(out, stream, KR_N, 2 * eta);
    for (size_t i = 0; i < KR_N; i++) {
        int sum = 0;
        for (unsigned j = 0; j < eta; j++)
            sum += (out[i] >> j & 1) - (out[i] >> (eta + j) & 1);
        out[i] = (int16_t)sum;
    }
}

void kyber_sample_noise(int16_t *out, const uint8_t *stream, unsigned eta)
{
    if (eta == 2)
        sample_noise(out, stream, 2);
    else
        sample_noise(out, stream, 3);
}

void kyber_encode(uint8_t *out, const int16_t *a)
{
    int16_t residues[KR_N];
    for (size_t i = 0; i < KR_N; i++)
        residues[i] = kyber_canonical(a[i]);
    kr_pack(out, residues, KR_N, 12);
}

bool kyber_decode(int16_t *out, const uint8_t *in)
{
    int signs = 0;
    kr_unpack(out, in, KR_N, 12);
    for (size_t i = 0; i < KR_N; i++)
        signs |= KR_Q - 1 - out[i];
    return signs >= 0;
}

/* Compress_d, modulo 2^d. Adding q to x adds 2^d to the result, so x needs no reduction.
 * In: |x| <= 2^15. */
KR_INLINE int16_t compress(int32_t x, unsigned d)
{
    return (int16_t)kyber_quotient(x * (1 << d));
}

KR_INLINE int16_t decompress(int16_t y, unsigned d)
{
    return (int16_t)((KR_Q * y + (1 << (d - 1))) >> d);
}

void kyber_compress(uint8_t *out, const int16_t *a, const int16_t *noise, unsigned d)
{
    int16_t compressed[KR_N];
    for (size_t i = 0; i < KR_N; i++)
        compressed[i] = compress(a[i] + noise[i], d);
    kr_pack(out, compressed, KR_N, d);
}

void kyber_decompress(int16_t *out, const uint8_t *in, unsigned d)
{
    kr_unpack(out, in, KR_N, d);
    for (size_t i = 0; i < KR_N; i++)
        out[i] = decompress(out[i], d);
}

/* A compiler that knows the values to be single bits might branch on them. */
void kyber_add_message(int16_t *a, const uint8_t *message)
{
    int16_t bits[KR_N];
    kr_unpack(bits, message, KR_N, 1);
    for (size_t i = 0; i < KR_N; i++)
        a[i] = (int16_t)(a[i] + decompress((int16_t)kr_opaque((uint32_t)bits[i]), 1));
}

void kyber_extract_message(uint8_t *message, const int16_t *v, const int16_t *w)
{
    int16_t bits[KR_N];
    for (size_t i = 0; i < KR_N; i++)
        bits[i] = compress(v[i] - w[i], 1);
    kr_pack(message, bits, KR_N, 1);
}

uint32_t kyber_mask_differ(const uint8_t *a, const uint8_t *b, size_t bytes)
{
    return kr_mask_differ(a, b, bytes);
}
