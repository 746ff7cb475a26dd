/* Holds NTRU's products of low precision (polymul/narrow/narrow.h) to a plain loop.
 *
 * Meson defines ROWS as ROW(ring, back end, features) for each build of them. */
#include "common/cpu.h"
#include "polymul/polymul.h"
#include "tests/polymul/guarded.h"

#define RING(name) KR_SYMBOL(name, any, ring)
#define BYTES(name, backend) KR_SYMBOL(name, backend, multiply_bytes)
#define TRITS(name, backend) KR_SYMBOL(name, backend, multiply_trits)

#define ROW(name, backend, features)                                                               \
    extern const struct kr_ring RING(name);                                                        \
    void BYTES(name, backend)(uint8_t *, const uint8_t *, const uint8_t *, unsigned);              \
    void TRITS(name, backend)(int8_t *, const int8_t *, const int8_t *, size_t);
ROWS
#undef ROW

    static const struct row {
    const struct kr_ring *ring;
    const char *backend;
    unsigned cpu_features;
    void (*bytes)(uint8_t *, const uint8_t *, const uint8_t *, unsigned);
    void (*trits)(int8_t *, const int8_t *, const int8_t *, size_t);
} rows[] = {
#define ROW(name, backend, features)                                                               \
    {&RING(name), #backend, features, BYTES(name, backend), TRITS(name, backend)},
    ROWS};

enum { MAX_PADDED = 1376, ALIGNMENT = 16, MODULO_3 = 0, MAX_BITS = 7 };
enum shape { RANDOM, ONES, MINUS_ONES, ALTERNATING, LAST_SPIKE, SHAPES };
enum place { APART, OVER_A, OVER_B, PLACES };

struct operands {
    int8_t a[MAX_PADDED], b[MAX_PADDED];
    int exact[MAX_PADDED];
};

static void fill(int8_t *a, size_t n, enum shape shape, bool ternary, uint64_t *state)
{
    for (size_t i = 0; i < n; i++) {
        int random = ternary ? (int)(test_random(state) % 3) - 1 : (int8_t)test_random(state);
        int values[SHAPES] = {random, 1, -1, i % 2 ? 1 : -1, i == n - 1};
        a[i] = (int8_t)values[shape];
    }
}

static void multiply_exactly(struct operands *in, size_t n)
{
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            in->exact[i + j < n ? i + j : i + j - n] += in->a[i] * in->b[j];
}

static bool is_product(const int8_t *c, const struct operands *in, const struct kr_ring *ring,
                       unsigned bits, size_t count)
{
    bool right = true;

    for (size_t i = 0; i < ring->padded; i++) {
        if (i >= ring->n)
            right &= c[i] == 0;
        else if (i >= count && i < ring->n - 1)
            continue;
        else if (bits == MODULO_3)
            right &= abs(c[i]) <= 1 && (c[i] - in->exact[i] + in->exact[ring->n - 1]) % 3 == 0;
        else
            right &= (c[i] - in->exact[i]) % (1 << bits) == 0;
    }
    return right;
}

static void check(const struct row *row, const struct operands *in, unsigned bits, enum place place,
                  size_t count)
{
    const struct kr_ring *ring = row->ring;
    struct guarded buffers[PLACES];

    for (int i = 0; i < PLACES; i++)
        buffers[i] = guarded_new(ring->padded, ALIGNMENT);
    void *a = memcpy(buffers[OVER_A].data, in->a, ring->padded);
    void *b = memcpy(buffers[OVER_B].data, in->b, ring->padded);
    int8_t *c = buffers[place].data;
    if (bits == MODULO_3)
        row->trits(c, a, b, count);
    else
        row->bytes((uint8_t *)c, a, b, bits);

    EXPECT(is_product(c, in, ring, bits, count), "%s/%s: wrong modulo %u", ring->name, row->backend,
           bits == MODULO_3 ? 3 : 1U << bits);
    EXPECT((c == a || memcmp(a, in->a, ring->padded) == 0) &&
               (c == b || memcmp(b, in->b, ring->padded) == 0),
           "%s/%s: changed an operand", ring->name, row->backend);
    c[ring->n - 1] ^= 1;
    EXPECT(!is_product(c, in, ring, bits, count), "a planted fault went unseen");
    for (int i = 0; i < PLACES; i++)
        EXPECT(guarded_free(buffers[i]), "%s/%s: wrote out of bounds", ring->name, row->backend);
}

static void check_row(const struct row *row)
{
    uint64_t state = row->ring->n;

    EXPECT(row->ring->padded <= MAX_PADDED, "%s is too large for this test", row->ring->name);
    for (unsigned pair = 0; pair < SHAPES * SHAPES; pair++) {
        for (unsigned ternary = 0; ternary < 2; ternary++) {
            struct operands in = {0};
            fill(in.a, row->ring->n, pair / SHAPES, ternary, &state);
            fill(in.b, row->ring->n, pair % SHAPES, ternary, &state);
            multiply_exactly(&in, row->ring->n);
            for (unsigned bits = ternary ? MODULO_3 : 1; bits <= (ternary ? MODULO_3 : MAX_BITS);
                 bits++)
                check(row, &in, bits, (pair + bits) % PLACES, row->ring->n);
            /* Counts from half, to past where the upper half of any split starts. */
            for (size_t more = 1; ternary && more <= (pair == 0 ? 96 : 1); more++)
                check(row, &in, MODULO_3, pair % PLACES, row->ring->n / 2 + more);
        }
    }
}

int main(void)
{
    for (size_t i = 0; i < KR_COUNT(rows); i++)
        if (!(rows[i].cpu_features & ~kr_cpu_features()))
            check_row(&rows[i]);
    return 0;
}
