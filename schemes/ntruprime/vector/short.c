/* SampleShort, in the sort's own width of vector. */
#include <string.h>

#include "schemes/ntruprime/poly.h"
#include "schemes/ntruprime/vector/digits.h"

#if KR_X86
#include "schemes/ternary/x86/digits.h"
#else
#include "schemes/ternary/neon_wasm/digits.h"
#endif

/* Words `first` to `end`, with their `cleared` bits replaced by `set`. The order is that of
 * unsigned words, so the signed sort gets them with their top bits flipped. */
KR_INLINE void make_words(int32_t *words, const uint8_t *bytes, size_t first, size_t end,
                          uint32_t cleared, uint32_t set)
{
#pragma GCC unroll 4
    for (size_t next = first; next < end; next += KR_LANES32) {
        const size_t i = next < end - KR_LANES32 ? next : end - KR_LANES32;
        const kr_u32v x = (kr_u32v)kr_load_u8(bytes + sizeof *words * i);
        kr_store_u32(&words[i], (x & ~cleared) ^ (0x80000000 | set));
    }
}

void prime_sample_short(struct prime_small *out, const uint8_t bytes[PRIME_SAMPLE_BYTES])
{
    KR_ALIGNED int32_t words[KR_SORT_WORDS];

    make_words(words, bytes, 0, PRIME_WEIGHT, 1, 0);
    make_words(words, bytes, PRIME_WEIGHT, KR_N, 3, 1);
    for (size_t i = KR_N; i < KR_SORT_WORDS; i++)
        words[i] = INT32_MAX;
    kr_sort(words);
    read_digits(out->c, words);
}
