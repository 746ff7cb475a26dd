/* SampleSmall. */
#include "schemes/ntruprime/vector/arithmetic.h"

KR_INLINE kr_u32v digits_of(const uint8_t *bytes, size_t vector)
{
    const kr_u32v x = (kr_u32v)kr_load_u8(bytes + KR_VECTOR_BYTES * vector) & 0x3fffffff;
    return (x + x + x) >> 30;
}

void prime_sample_small(struct prime_small *out, const uint8_t bytes[PRIME_SAMPLE_BYTES])
{
    for (size_t next = 0; next < KR_N; next += KR_LANES8) {
        const size_t i = next < KR_N - KR_LANES8 ? next : KR_N - KR_LANES8;
        const uint8_t *words = bytes + sizeof(uint32_t) * i;
        const kr_u16v first = kr_low_words(digits_of(words, 0), digits_of(words, 1));
        const kr_u16v second = kr_low_words(digits_of(words, 2), digits_of(words, 3));
        kr_store_u8(&out->c[i], kr_low_bytes(first, second) - 1);
    }
    ZERO_FROM(out->c, KR_N);
}
