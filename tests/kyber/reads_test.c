/* No kernel reads outside its byte strings. Each lies at either end of a page whose neighbours
 * fault, and must give the same result at both. */
#include <string.h>

#include "schemes/kyber/poly.h"
#include "tests/kyber/plain.h"
#include "tests/support/fence.h"

enum kernel { DECODE, DECOMPRESS, NOISE, UNIFORM, ADD_MESSAGE, MASK_DIFFER };

static void run(enum kernel kernel, unsigned parameter, int16_t *out, const uint8_t *in)
{
    if (kernel == DECODE)
        kyber_decode(out, in);
    else if (kernel == DECOMPRESS)
        kyber_decompress(out, in, parameter);
    else if (kernel == NOISE)
        kyber_sample_noise(out, in, parameter);
    else if (kernel == UNIFORM)
        kyber_sample_uniform(out, in, parameter);
    else if (kernel == ADD_MESSAGE)
        kyber_add_message(out, in);
    else
        out[0] = (int16_t)kyber_mask_differ(in, in, parameter);
}

static void test_reads(enum kernel kernel, unsigned parameter, size_t bytes)
{
    const struct fenced page = test_fence(bytes);
    KR_ALIGNED int16_t out[2][3 * KYBER_CHUNK_CANDIDATES] = {0};
    for (size_t end = 0; end < 2; end++) {
        uint8_t *in = end ? page.end - bytes : page.start;
        uint64_t seed = 1;
        test_fill(&seed, in, bytes);
        run(kernel, parameter, out[end], in);
    }
    EXPECT(memcmp(out[0], out[1], sizeof out[0]) == 0, "kernel %d with %u depends on its place",
           kernel, parameter);
}

int main(void)
{
    static const unsigned widths[] = {4, 5, 10, 11};
    test_reads(DECODE, 0, KYBER_PACKED_BYTES(12));
    for (size_t i = 0; i < KR_COUNT(widths); i++)
        test_reads(DECOMPRESS, widths[i], KYBER_PACKED_BYTES(widths[i]));
    for (unsigned eta = 2; eta <= 3; eta++)
        test_reads(NOISE, eta, KYBER_NOISE_BYTES(eta));
    for (unsigned chunks = 1; chunks <= 3; chunks++)
        test_reads(UNIFORM, chunks, chunks * KYBER_CHUNK_BYTES + KYBER_CHUNK_SLACK);
    test_reads(ADD_MESSAGE, 0, KYBER_PACKED_BYTES(1));
    test_reads(MASK_DIFFER, 96, 96);
    return 0;
}
