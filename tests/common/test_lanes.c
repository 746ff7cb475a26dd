/* Counts the permutations that the lane scheduler asks for, by linking it with mock ones. */
#include <string.h>

#include "common/cpu.h"
#include "common/keccak_x2/permute.h"
#include "tests/support/check.h"

#define SKIPPED 77

enum { NEON, NEON_RDM, NEON_SHA3, AVX2, AVX512, WASM, BACK_ENDS };
#if KR_X86
#define THIS (KR_X86 == 512 ? AVX512 : AVX2)
#elif KR_WASM
#define THIS WASM
#elif defined(KR_KECCAK_FAST_LANES)
#define THIS (KR_KECCAK_FAST_LANES == 2 ? NEON_SHA3 : NEON_RDM)
#else
#define THIS NEON
#endif

static struct calls {
    size_t x1, x2, x4, x8, staggered;
} calls;
static struct kr_hash_job jobs[KR_MAX_HASH_JOBS];
static size_t count;

/* NOLINTBEGIN(readability-non-const-parameter): the signatures are the real ones' */
size_t KR_COMMON_NAME(keccak_x1)(uint64_t *state, const uint8_t *in, uint8_t *out, size_t bytes,
                                 size_t rate)
{
    (void)state, (void)in, (void)out;
    calls.x1 += bytes / rate;
    return bytes % rate;
}

void KR_COMMON_NAME(keccak_short)(const uint64_t block[KR_SHA3_512_RATE / 8], uint8_t *out,
                                  size_t bytes, size_t rate)
{
    (void)block, (void)out;
    calls.x1 += KR_CEIL_DIV(bytes, rate);
}

void KR_COMMON_NAME(keccak_staggered)(uint64_t *fast, uint64_t *slow, size_t half)
{
    (void)fast, (void)slow;
    EXPECT(half == calls.staggered++ % 2, "the slow lanes' halves are out of turn");
}

#define MOCK(lanes)                                                                                \
    void KR_COMMON_NAME(keccak_x##lanes)(uint64_t *states)                                         \
    {                                                                                              \
        (void)states;                                                                              \
        calls.x##lanes++;                                                                          \
    }

MOCK(2)
MOCK(4)
MOCK(8)
/* NOLINTEND(readability-non-const-parameter) */

static void add(size_t copies, enum kr_hash_function function, uint16_t in_bytes,
                uint16_t out_bytes, uint32_t after)
{
    static uint8_t in[2048], out[4096];
    for (size_t i = 0; i < copies; i++)
        jobs[count++] = (struct kr_hash_job){function,   after,
                                             .head = in, .head_bytes = in_bytes,
                                             .out = out, .out_bytes = out_bytes};
}

/* Runs the list. `wanted` has an entry per back end. */
static void expect_calls(const char *list, const struct calls wanted[BACK_ENDS])
{
    calls = (struct calls){0};
    KR_COMMON_NAME(keccak)(jobs, count);
    EXPECT(!memcmp(&calls, &wanted[THIS], sizeof calls),
           "%s: %zu x1, %zu x2, %zu x4, %zu x8, %zu staggered", list, calls.x1, calls.x2, calls.x4,
           calls.x8, calls.staggered);
    count = 0;
}

int main(void)
{
    if (FEATURES & ~kr_cpu_features())
        return SKIPPED;

    for (enum kr_hash_function function = KR_SHA3_256; function <= KR_SHAKE256; function++)
        for (size_t bytes = 0; bytes < (size_t)1 << 17; bytes++)
            EXPECT(kr_keccak_blocks(function, bytes) == bytes / kr_keccak_rate(function),
                   "function %d: wrong count of blocks in %zu bytes", function, bytes);

    add(1, KR_SHA3_256, 1184, 32, 0);
    add(1, KR_SHA3_512, 64, 64, KR_AFTER(0));
    add(9, KR_SHAKE128, 34, 504, 0);
    add(7, KR_SHAKE256, 33, 128, KR_AFTER(1));
    expect_calls("ML-KEM-768's encapsulation", (struct calls[]){
                                                   [NEON] = {.x1 = 44},
                                                   [NEON_RDM] = {.staggered = 22},
                                                   [NEON_SHA3] = {.staggered = 18},
                                                   [AVX2] = {.x1 = 1, .x4 = 11},
                                                   [AVX512] = {.x1 = 1, .x4 = 9, .x8 = 1},
                                                   [WASM] = {.x2 = 22},
                                               });

    add(1, KR_SHA3_256, 1088, 32, 0);
    add(1, KR_SHAKE256, 64, 32, KR_AFTER(0));
    expect_calls(
        "a chain",
        (struct calls[]){{.x1 = 10}, {.x1 = 10}, {.x1 = 10}, {.x1 = 10}, {.x1 = 10}, {.x1 = 10}});

    add(1, KR_SHAKE128, 32, 3744, 0);
    add(1, KR_SHA3_256, 1088, 32, 0);
    add(1, KR_SHA3_512, 64, 64, 0);
    add(1, KR_SHAKE128, 32, 768, KR_AFTER(2));
    expect_calls("Saber's decapsulation", (struct calls[]){
                                              [NEON] = {.x1 = 38},
                                              [NEON_RDM] = {.x1 = 14, .staggered = 12},
                                              [NEON_SHA3] = {.x1 = 8, .x2 = 15},
                                              [AVX2] = {.x1 = 14, .x4 = 9},
                                              [AVX512] = {.x1 = 14, .x4 = 9},
                                              [WASM] = {.x1 = 8, .x2 = 15},
                                          });
    return 0;
}
