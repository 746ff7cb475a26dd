/* SampleSmall and SampleShort. */
#include <string.h>

#include "schemes/ntruprime/poly.h"

static uint32_t word_at(const uint8_t *bytes, size_t i)
{
    uint32_t word;
    memcpy(&word, bytes + sizeof word * i, sizeof word);
    return word;
}

void prime_sample_small(struct prime_small *out, const uint8_t bytes[PRIME_SAMPLE_BYTES])
{
    for (size_t i = 0; i < KR_N; i++)
        out->c[i] = (int8_t)((3 * (word_at(bytes, i) & 0x3fffffff) >> 30) - 1);
    ZERO_FROM(out->c, KR_N);
}

/* The order is that of unsigned words, so the signed sort gets them with their top bits flipped. */
void prime_sample_short(struct prime_small *out, const uint8_t bytes[PRIME_SAMPLE_BYTES])
{
    int32_t words[KR_SORT_WORDS];
    for (size_t i = 0; i < KR_N; i++) {
        const uint32_t word = word_at(bytes, i) ^ 0x80000000;
        words[i] = (int32_t)(i < PRIME_WEIGHT ? word & ~1U : (word & ~3U) | 1);
    }
    kr_sort(words);
    for (size_t i = 0; i < KR_N; i++)
        out->c[i] = (int8_t)((words[i] & 3) - 1);
    ZERO_FROM(out->c, KR_N);
}
