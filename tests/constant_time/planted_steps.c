/* Stands in for harness/secrets/trials.c. Each id names a small function of a secret. */
#include <immintrin.h>
#include <string.h>

#include "common/cpu.h"
#include "harness/secrets/trials.h"

#define PLANTED static KR_NOINLINE void
#define ANY_CPU __attribute__((target("no-avx")))

static KR_ALIGNED uint8_t secret[64];
static KR_ALIGNED int32_t table[1024];

KR_INLINE __m512i vector(void)
{
    return _mm512_load_si512(secret);
}

KR_INLINE __mmask16 odd(void)
{
    return _mm512_test_epi32_mask(vector(), _mm512_set1_epi32(1));
}

/* Secret masks, shuffles and sums are harmless in registers, and with a constant. */
PLANTED clean(void)
{
    __m512i x = vector();
    for (size_t i = 0; i < 64; i++) {
        x = _mm512_mask_add_epi32(x, odd(), x, _mm512_permutexvar_epi16(x, x));
        _mm512_mask_storeu_epi32(table + i, (__mmask16)i, x);
    }
    __asm__ volatile("vpaddd table(%%rip), %%zmm0, %%zmm0%{%0%}" : : "Yk"(odd()) : "xmm0");
    uintptr_t sum = secret[0];
    __asm__ volatile("lea 1(%0,%0), %0; nopl (%0)" : "+r"(sum));
}

PLANTED branch(void)
{
    if (odd() & 1)
        __asm__ volatile("nop");
}

PLANTED address(void)
{
    _mm512_storeu_si512(table + (odd() & 255), vector());
}

PLANTED stored_mask(void)
{
    _mm512_mask_storeu_epi32(table, odd(), vector());
}

PLANTED loaded_mask(void)
{
    __asm__ volatile("vmovdqu32 table(%%rip), %%zmm0%{%0%}" : : "Yk"(odd()) : "xmm0");
}

PLANTED operand_mask(void)
{
    __asm__ volatile("vpaddd (%1), %%zmm0, %%zmm0%{%0%}" : : "Yk"(odd()), "r"(table) : "xmm0");
}

PLANTED vector_mask(void)
{
    const __m256i signs = _mm256_maskz_slli_epi32(0x80, _mm512_castsi512_si256(vector()), 31);
    _mm256_maskstore_epi32(table, signs, _mm256_set1_epi32(1));
}

/* Only the last index is secret, in a register from each part of the saved state. */
#define GATHER(name, index)                                                                        \
    PLANTED name(void)                                                                             \
    {                                                                                              \
        __asm__ volatile("vmovdqa32 %0, %%" index "; kxnorw %%k1, %%k1, %%k1;"                     \
                         "vpgatherdd (%1,%%" index ",4), %%zmm1%{%%k1%}"                           \
                         :                                                                         \
                         : "v"(_mm512_maskz_srli_epi32(0x8000, vector(), 24)), "r"(table)          \
                         : "xmm1", "xmm7", "xmm29", "k1");                                         \
    }
GATHER(low_gather, "zmm7")
GATHER(high_gather, "zmm29")

PLANTED prefetch(void)
{
    __builtin_prefetch(table + secret[0]);
}

PLANTED string(void)
{
    void *to = table;
    size_t bytes = secret[0];
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(bytes) : "a"(0) : "memory");
}

PLANTED library(void)
{
    memcpy(table, table + 512 + secret[0], *(volatile size_t *)&(size_t){100});
    __asm__ volatile("" : : : "memory");
}

KR_WITH_VBMI PLANTED with_vbmi(void)
{
    _mm512_mask_compressstoreu_epi8(table, odd(), vector());
}

PLANTED optional_path(void)
{
    if (kr_cpu_features() & KR_CPU_VBMI)
        with_vbmi();
}

PLANTED base_path(void)
{
    if (!(kr_cpu_features() & KR_CPU_VBMI))
        address();
}

PLANTED unguarded(void)
{
    with_vbmi();
}

ANY_CPU PLANTED plain_branch(void)
{
    if (secret[0] & 1)
        __asm__ volatile("nop");
}

ANY_CPU PLANTED plain_address(void)
{
    table[secret[0]] = 1;
}

PLANTED crash(void)
{
    __builtin_trap();
}

#define ROW(name) {#name "/avx512/ntt", name}
static const struct {
    const char *id;
    void (*run)(void);
} rows[] = {ROW(clean),         ROW(branch),       ROW(address),     ROW(stored_mask),
            ROW(loaded_mask),   ROW(operand_mask), ROW(vector_mask), ROW(low_gather),
            ROW(high_gather),   ROW(prefetch),     ROW(string),      ROW(library),
            ROW(optional_path), ROW(base_path),    ROW(unguarded),   ROW(crash),
            ROW(plain_branch),  ROW(plain_address)};

static void (*chosen)(void);
static enum kr_operation operation;

ANY_CPU bool kr_trials_open(const char *id)
{
    for (size_t i = 0; i < KR_COUNT(rows); i++)
        if (strcmp(rows[i].id, id) == 0)
            chosen = rows[i].run;
    return chosen != NULL;
}

/* Only the last trial of decapsulation has another secret. */
ANY_CPU void kr_trials_load(enum kr_operation next, unsigned number)
{
    operation = next;
    memset(secret, number == 7 ? 0x33 : 0x10, sizeof secret);
}

ANY_CPU void kr_trials_run(void)
{
    if (operation == KR_DECAPS)
        chosen();
}

ANY_CPU bool kr_trials_finish(void)
{
    return true;
}
