/* No kernel reads outside its byte strings. Each lies at either end of a page whose neighbours
 * fault, and must give the same result at both. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "schemes/kyber/poly.h"
#include "tests/kyber/plain.h"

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
    const size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *three = mmap(NULL, 3 * page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    EXPECT(three != MAP_FAILED, "mmap failed");
    uint8_t *page = three + page_bytes;
    EXPECT(!mprotect(page, page_bytes, PROT_READ | PROT_WRITE), "mprotect failed");

    KR_ALIGNED int16_t out[2][3 * KYBER_CHUNK_CANDIDATES] = {0};
    for (size_t end = 0; end < 2; end++) {
        uint8_t *in = page + end * (page_bytes - bytes);
        uint64_t seed = 1;
        test_fill(&seed, in, bytes);
        run(kernel, parameter, out[end], in);
    }
    EXPECT(memcmp(out[0], out[1], sizeof out[0]) == 0, "kernel %d with %u depends on its place",
           kernel, parameter);
    munmap(three, 3 * page_bytes);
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
