/* Samplers, compression and encodings against their definitions, on every value. Byte strings are
 * unaligned, and guards surround the outputs. */
#include "schemes/kyber/poly.h"
#include "tests/kyber/plain.h"
#include "tests/polymul/guarded.h"

static uint64_t seed = 1;
static KR_ALIGNED int16_t a[N], b[N];

static int compressed(int x, unsigned d)
{
    return (((residue(x) << (d + 1)) + Q) / (2 * Q)) % (1 << d);
}

static int decompressed(int y, unsigned d)
{
    return (2 * Q * y + (1 << d)) >> (d + 1);
}

/* Over 2^width rounds, this gives each position every value. */
static int sweep(int round, int i, unsigned width)
{
    return (round + 1237 * i) % (1 << width);
}

static void fill_fields(uint8_t *bytes, int round, unsigned width)
{
    for (int i = 0; i < N; i++)
        set_field(bytes, (size_t)i, width, sweep(round, i, width));
}

static void test_compress(unsigned d)
{
    const struct guarded out = guarded_new(KYBER_PACKED_BYTES(d), 1);
    for (int first = INT16_MIN; first < INT16_MAX; first += N) {
        for (int i = 0; i < N; i++) {
            const int sum = first + i * 77 % N;
            b[i] = (int16_t)(sum % 5);
            a[i] = (int16_t)(sum - b[i]);
        }
        kyber_compress(out.data, a, b, d);
        for (size_t i = 0; i < N; i++)
            EXPECT(get_field(out.data, i, d) == compressed(a[i] + b[i], d), "Compress_%u(%d + %d)",
                   d, a[i], b[i]);
    }
    EXPECT(guarded_free(out), "Compress_%u writes outside its output", d);
}

static void test_decompress(unsigned d)
{
    const struct guarded in = guarded_new(KYBER_PACKED_BYTES(d), 1),
                         out = guarded_new(sizeof a, 16);
    for (int round = 0; round < 1 << d; round++) {
        fill_fields(in.data, round, d);
        kyber_decompress(out.data, in.data, d);
        for (int i = 0; i < N; i++)
            EXPECT(((int16_t *)out.data)[i] == decompressed(sweep(round, i, d), d),
                   "Decompress_%u(%d) at %d", d, sweep(round, i, d), i);
    }
    EXPECT(guarded_free(in) && guarded_free(out), "Decompress_%u writes outside its output", d);
}

static void test_encode(void)
{
    KR_ALIGNED int16_t source[N];
    const struct guarded out = guarded_new(KYBER_PACKED_BYTES(12), 1);
    for (int i = 0; i < N; i++)
        a[i] = (int16_t)i;
    kyber_to_standard(source, a);

    for (int first = INT16_MIN; first < INT16_MAX; first += N) {
        for (int i = 0; i < N; i++)
            a[i] = (int16_t)(first + i);
        kyber_encode(out.data, a);
        for (size_t i = 0; i < N; i++)
            EXPECT(get_field(out.data, i, 12) == residue(a[source[i]]), "encode(%d)", a[source[i]]);
    }
    EXPECT(guarded_free(out), "encode writes outside its output");
}

static void test_decode(void)
{
    uint8_t bytes[KYBER_PACKED_BYTES(12)] = {0};
    for (int round = 0; round < 1 << 12; round++) {
        fill_fields(bytes, round, 12);
        kyber_decode(a, bytes);
        for (int i = 0; i < N; i++)
            EXPECT(a[i] == sweep(round, i, 12), "decode(%d) at %d", sweep(round, i, 12), i);
    }

    for (size_t i = 0; i < N; i++)
        set_field(bytes, i, 12, Q - 1);
    for (size_t i = 0; i < N; i++) {
        for (int value = (1 << 12) - 1; value >= Q - 1; value -= value > Q ? 383 : 1) {
            set_field(bytes, i, 12, value);
            EXPECT(kyber_decode(a, bytes) == (value < Q), "the check of %d at %zu", value, i);
        }
    }
}

static void test_add_message(void)
{
    uint8_t message[N / 8];
    for (int round = 0; round < 64; round++) {
        test_fill(&seed, message, sizeof message);
        for (size_t i = 0; i < N; i++)
            a[i] = b[i] = test_random(&seed) & 1 ? KYBER_LAZY_BOUND : -KYBER_LAZY_BOUND;
        kyber_add_message(a, message);
        for (size_t i = 0; i < N; i++)
            EXPECT(a[i] == b[i] + decompressed(get_field(message, i, 1), 1), "message bit %zu", i);
    }
}

/* Three values of w give every difference. */
static void test_extract_message(void)
{
    const struct guarded out = guarded_new(N / 8, 1);
    for (int w = 1 - Q; w < Q; w += Q - 1) {
        for (int first = 0; first < 2 * Q; first += N) {
            for (int i = 0; i < N; i++) {
                a[i] = (int16_t)((first + i) * 1237 % (2 * Q - 1) - (Q - 1));
                b[i] = (int16_t)w;
            }
            kyber_extract_message(out.data, a, b);
            for (size_t i = 0; i < N; i++)
                EXPECT(get_field(out.data, i, 1) == compressed(a[i] - w, 1), "bit of %d - %d", a[i],
                       w);
        }
    }
    EXPECT(guarded_free(out), "extract_message writes outside its output");
}

static void test_noise(unsigned eta)
{
    uint8_t stream[KYBER_NOISE_BYTES(3)] = {0};
    for (int round = 0; round < 1 << 2 * eta; round++) {
        fill_fields(stream, round, 2 * eta);
        kyber_sample_noise(a, stream, eta);
        for (size_t i = 0; i < N; i++)
            EXPECT(a[i] == __builtin_popcount((unsigned)get_field(stream, 2 * i, eta)) -
                               __builtin_popcount((unsigned)get_field(stream, 2 * i + 1, eta)),
                   "CBD_%u at %zu in round %d", eta, i, round);
    }
}

/* Each eight candidates take every pattern of acceptance, with and without their neighbours doing
 * the same. The stream overlaps the output as closely as it may. */
static void test_uniform(size_t chunks, int round)
{
    const size_t candidates = chunks * KYBER_CHUNK_CANDIDATES;
    const struct guarded room =
        guarded_new(sizeof a + chunks * KYBER_CHUNK_BYTES + KYBER_CHUNK_SLACK, 16);
    const struct guarded apart = guarded_new(candidates * sizeof *a, 16);
    uint8_t *stream = (uint8_t *)room.data + sizeof a;
    int16_t expected[3 * KYBER_CHUNK_CANDIDATES];
    size_t count = 0;

    for (size_t i = 0; i < candidates; i++) {
        const int pattern = round < N ? round : sweep(round, (int)i / 8, 8);
        const int span = pattern >> i % 8 & 1 ? Q : (1 << 12) - Q;
        const int distance = test_random(&seed) & 3 ? (int)(test_random(&seed) >> 1) % span : 0;
        const int value = span == Q ? Q - 1 - distance : Q + distance;
        set_field(stream, i, 12, value);
        if (value < Q)
            expected[count++] = (int16_t)value;
    }
    for (int overlap = 0; overlap < 2; overlap++) {
        int16_t *out = overlap ? room.data : apart.data;
        EXPECT(kyber_sample_uniform(out, stream, chunks) == count &&
                   memcmp(out, expected, count * sizeof *out) == 0,
               "%zu chunks in round %d", chunks, round);
    }
    EXPECT(guarded_free(room) && guarded_free(apart), "sample_uniform writes outside its room");
}

static void test_mask_differ(void)
{
    uint8_t x[96], y[sizeof x];
    test_fill(&seed, x, sizeof x);
    memcpy(y, x, sizeof x);
    for (size_t bit = 0; bit < 8 * sizeof x; bit++) {
        EXPECT(kyber_mask_differ(x, y, sizeof x) == 0, "equal strings differ");
        y[bit / 8] ^= 1 << bit % 8;
        EXPECT(kyber_mask_differ(x, y, sizeof x) == UINT32_MAX, "bit %zu is not compared", bit);
        y[bit / 8] = x[bit / 8];
    }
}

int main(void)
{
    static const unsigned widths[] = {4, 5, 10, 11};
    for (size_t i = 0; i < KR_COUNT(widths); i++) {
        test_compress(widths[i]);
        test_decompress(widths[i]);
    }
    test_encode();
    test_decode();
    test_add_message();
    test_extract_message();
    test_noise(2);
    test_noise(3);
    for (size_t chunks = 1; chunks <= 3; chunks++)
        for (int round = 0; round < 2 * N; round++)
            test_uniform(chunks, round);
    test_mask_differ();
    return 0;
}
