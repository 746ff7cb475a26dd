/* FIPS 202, written for brevity. Lane (x, y) is a[x + 5y]. */
#include "sha3.h"

static uint64_t rotate(uint64_t lane, unsigned bits)
{
    return lane << bits % 64 | lane >> -bits % 64;
}

static void permute(uint64_t a[25])
{
    unsigned lfsr = 1;
    for (int round = 0; round < 24; round++) {
        uint64_t parity[5] = {0}, b[25];
        for (int i = 0; i < 25; i++)
            parity[i % 5] ^= a[i];
        for (int i = 0; i < 25; i++)
            a[i] ^= parity[(i + 4) % 5] ^ rotate(parity[(i + 1) % 5], 1);
        b[0] = a[0];
        for (unsigned t = 0, x = 1, y = 0; t < 24; t++) {
            const unsigned next = (2 * x + 3 * y) % 5;
            b[y + 5 * next] = rotate(a[x + 5 * y], (t + 1) * (t + 2) / 2);
            x = y;
            y = next;
        }
        for (int row = 0; row < 25; row += 5)
            for (int x = 0; x < 5; x++)
                a[row + x] = b[row + x] ^ (~b[row + (x + 1) % 5] & b[row + (x + 2) % 5]);
        for (int j = 0; j < 7; j++) {
            a[0] ^= (uint64_t)(lfsr & 1) << ((1 << j) - 1);
            lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x171;
        }
    }
}

static void sponge(size_t rate, uint64_t padding, uint8_t *out, size_t out_bytes, const uint8_t *in,
                   size_t in_bytes)
{
    uint64_t a[25] = {0};
    for (size_t i = 0; i < in_bytes; i++) {
        a[i % rate / 8] ^= (uint64_t)in[i] << i % 8 * 8;
        if (i % rate == rate - 1)
            permute(a);
    }
    a[in_bytes % rate / 8] ^= padding << in_bytes % 8 * 8;
    a[rate / 8 - 1] ^= (uint64_t)1 << 63;
    for (size_t i = 0; i < out_bytes; i++) {
        if (i % rate == 0)
            permute(a);
        out[i] = (uint8_t)(a[i % rate / 8] >> i % 8 * 8);
    }
}

void shake128(uint8_t *out, size_t out_bytes, const uint8_t *in, size_t in_bytes)
{
    sponge(168, 0x1f, out, out_bytes, in, in_bytes);
}

void sha3_256(uint8_t out[32], const uint8_t *in, size_t in_bytes)
{
    sponge(136, 0x06, out, 32, in, in_bytes);
}

void sha3_512(uint8_t out[64], const uint8_t *in, size_t in_bytes)
{
    sponge(72, 0x06, out, 64, in, in_bytes);
}
