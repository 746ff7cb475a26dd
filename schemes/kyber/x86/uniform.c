/* Rejection sampling. Its input is public, so it may index a table. */
#include "schemes/kyber/poly.h"
#include "schemes/kyber/x86/fields.h"

enum { BLOCK = KYBER_BLOCK_BYTES(12) };

#if KR_X86 == 512

_Static_assert(KYBER_CHUNK_BYTES % (BLOCK / 2) == 0, "a chunk must be whole half blocks");

/* Moves the accepted candidates among `lanes` together, and counts them. vpcompressw goes to a
 * register, because some processors take a slow path when it writes to memory. */
KR_INLINE __m512i compact(kr_u16v candidates, __mmask32 lanes, size_t *count)
{
    const __mmask32 accepted =
        lanes & _mm512_cmpgt_epi16_mask(_mm512_set1_epi16(KR_Q), (__m512i)candidates);
    *count += (size_t)__builtin_popcount(accepted);
    return _mm512_maskz_compress_epi16(accepted, (__m512i)candidates);
}

size_t kyber_sample_uniform(int16_t *out, const uint8_t *stream, size_t chunks)
{
    size_t count = 0, left = chunks * KYBER_CHUNK_BYTES;
    for (; left >= BLOCK; left -= BLOCK, stream += BLOCK) {
        int16_t *end = out + count;
        _mm512_storeu_si512(end, compact(kyber_load_fields(stream, 12, false), UINT32_MAX, &count));
    }
    if (left > 0) {
        int16_t *end = out + count;
        const __m512i bytes = _mm512_maskz_loadu_epi8(kyber_first_bytes(BLOCK / 2), stream);
        const __m512i values = compact(kyber_split(bytes, 12), UINT16_MAX, &count);
        _mm256_storeu_si256((void *)end, _mm512_castsi512_si256(values));
    }
    return count;
}

#else

_Static_assert(KYBER_CHUNK_BYTES % BLOCK == 0, "a chunk must be whole blocks");

KR_ALIGNED static const uint8_t shuffles[256][sizeof(__m128i)] = {
#include "schemes/kyber/shuffles.inc"
};

/* Writes the accepted candidates, and returns their end. Each half of the vector gives a byte with
 * a bit per accepted one, which picks the shuffle that compacts it. */
KR_INLINE int16_t *compact(int16_t *out, kr_u16v candidates)
{
    const __m256i accepted = _mm256_cmpgt_epi16((__m256i)kyber_constant(KR_Q), (__m256i)candidates);
    const uint32_t masks =
        (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16(accepted, _mm256_setzero_si256()));
    const uint32_t low = masks & 0xff, high = masks >> 16;
    const __m256i values =
        _mm256_shuffle_epi8((__m256i)candidates, _mm256_loadu2_m128i((const void *)shuffles[high],
                                                                     (const void *)shuffles[low]));
    _mm_storeu_si128((void *)out, _mm256_castsi256_si128(values));
    _mm_storeu_si128((void *)(out + _mm_popcnt_u64(low)), _mm256_extracti128_si256(values, 1));
    return out + _mm_popcnt_u64(masks);
}

size_t kyber_sample_uniform(int16_t *out, const uint8_t *stream, size_t chunks)
{
    int16_t *end = out;
    for (; chunks > 0; chunks--) {
        KR_UNROLL
        for (size_t i = 0; i < KYBER_CHUNK_BYTES / BLOCK; i++, stream += BLOCK)
            end = compact(end, kyber_load_fields(stream, 12, false));
    }
    return (size_t)(end - out);
}

#endif
