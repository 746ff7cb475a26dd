/* Packing against its bit-by-bit definition, at every width, for one back end. */
#include <string.h>

#include "common/pack/pack.h"
#include "tests/saber/main.h"
#include "tests/support/fence.h"

#define MAX_COUNT 1372
#define FILLER 0xa5

static struct fenced string_area, value_area;
static uint64_t seed = 1;

/* Clears the area, and returns a buffer that touches one of its fences. */
static void *place(struct fenced area, size_t bytes, bool at_end)
{
    memset(area.start, FILLER, (size_t)(area.end - area.start));
    return at_end ? area.end - bytes : area.start;
}

static bool untouched_around(struct fenced area, const void *buffer, size_t bytes)
{
    for (const uint8_t *p = area.start; p < area.end; p++)
        if ((p < (const uint8_t *)buffer || p >= (const uint8_t *)buffer + bytes) && *p != FILLER)
            return false;
    return true;
}

static unsigned bit_of(const uint8_t *string, size_t bit)
{
    return (string[bit / 8] >> (bit % 8)) & 1;
}

typedef void packer(uint8_t *, const int16_t *, size_t, unsigned);
typedef void unpacker(int16_t *, const uint8_t *, size_t, unsigned);

static void check(packer *pack, unpacker *unpack, size_t count, unsigned width)
{
    const size_t bits = count * width, bytes = KR_CEIL_DIV(bits, 8);
    for (int at_end = 0; at_end < 2; at_end++) {
        uint8_t *string = place(string_area, bytes, at_end);
        int16_t *values = place(value_area, 2 * count, at_end);

        test_fill(&seed, values, 2 * count);
        pack(string, values, count, width);
        for (size_t bit = 0; bit < 8 * bytes; bit++) {
            const unsigned want = bit < bits ? (values[bit / width] >> (bit % width)) & 1 : 0;
            EXPECT(bit_of(string, bit) == want, "pack %zu x %u: bit %zu", count, width, bit);
        }

        test_fill(&seed, string, bytes);
        unpack(values, string, count, width);
        for (size_t i = 0; i < count; i++) {
            unsigned want = 0;
            for (unsigned bit = 0; bit < width; bit++)
                want |= bit_of(string, i * width + bit) << bit;
            EXPECT((uint16_t)values[i] == want, "unpack %zu x %u: value %zu", count, width, i);
        }
        EXPECT(untouched_around(string_area, string, bytes) &&
                   untouched_around(value_area, values, 2 * count),
               "%zu x %u: wrote outside a buffer", count, width);
    }
}

/* Defines pack_NAME and unpack_NAME, with the given count and width. */
#define INSTANCE(name, count_value, width_value)                                                   \
    static void pack_##name(uint8_t *out, const int16_t *in, size_t count, unsigned width)         \
    {                                                                                              \
        (void)count, (void)width;                                                                  \
        kr_pack(out, in, count_value, width_value);                                                \
    }                                                                                              \
    static void unpack_##name(int16_t *out, const uint8_t *in, size_t count, unsigned width)       \
    {                                                                                              \
        (void)count, (void)width;                                                                  \
        kr_unpack(out, in, count_value, width_value);                                              \
    }

INSTANCE(any, count, width)
INSTANCE(message, 256, 1)
INSTANCE(odd, 1372, 14)

void run_test(void)
{
    string_area = test_fence(2 * MAX_COUNT);
    value_area = test_fence(2 * MAX_COUNT);
    static const size_t long_counts[] = {255, 256, 508, 676, 700, 820, 1228, MAX_COUNT};
    for (unsigned width = 1; width <= 16; width++) {
        for (size_t count = 0; count <= 200; count++)
            check(pack_any, unpack_any, count, width);
        for (size_t i = 0; i < KR_COUNT(long_counts); i++)
            check(pack_any, unpack_any, long_counts[i], width);
    }
    check(pack_message, unpack_message, 256, 1);
    check(pack_odd, unpack_odd, 1372, 14);
}
