/* Rejection sampling. Its input is public, so it may index a table. */
#include "common/cpu.h"
#include "schemes/kyber/poly.h"
#include "schemes/kyber/x86/fields.h"

enum { BLOCK = KYBER_BLOCK_BYTES(12) };

#if KR_X86 == 512

_Static_assert(KYBER_CHUNK_BYTES % (BLOCK / 2) == 0, "a chunk must be whole half blocks");

/* Writes the accepted candidates among `lanes`, and returns their end. vpcompressw goes to a
 * register, because some processors take a slow path when it writes to memory. */
KR_WITH_VBMI KR_INLINE int16_t *compact(int16_t *out, kr_xv bytes, __mmask32 lanes)
{
    const kr_xv candidates = (kr_xv)kyber_spread(bytes, 12);
    const __mmask32 accepted = lanes & _mm512_cmpgt_epi16_mask(_mm512_set1_epi16(KR_Q), candidates);
    const kr_xv values = _mm512_maskz_compress_epi16(accepted, candidates);
    memcpy(out, &values, 2 * (size_t)__builtin_popcount(lanes));
    return out + _mm_popcnt_u64(accepted);
}

KR_WITH_VBMI static int16_t *sample_with_vbmi(int16_t *out, const uint8_t *stream, size_t bytes)
{
    for (; bytes >= BLOCK; bytes -= BLOCK, stream += BLOCK)
        out = compact(out, _mm512_maskz_loadu_epi8(kyber_first_bytes(BLOCK), stream), UINT32_MAX);
    if (bytes == 0)
        return out;
    return compact(out, _mm512_maskz_loadu_epi8(kyber_first_bytes(BLOCK / 2), stream), UINT16_MAX);
}

/* Without VBMI2 only 32-bit lanes can be compacted, so a vector takes half a block. */
static int16_t *sample(int16_t *out, const uint8_t *stream, size_t bytes)
{
    const kr_u32v bit = 12 * kyber_word_numbers(), sources = (bit >> 4) * 0x10001 + 0x10000;
    for (const uint8_t *end = stream + bytes; stream < end; stream += BLOCK / 2) {
        const kr_xv half = _mm512_castsi256_si512(_mm256_loadu_si256((const void *)stream));
        const kr_u32v windows = (kr_u32v)_mm512_permutexvar_epi16((kr_xv)sources, half);
        const kr_xv candidates = (kr_xv)(windows >> (bit & 15) & 0xfff);
        const __mmask16 accepted = _mm512_cmpgt_epi32_mask(_mm512_set1_epi32(KR_Q), candidates);
        const kr_xv values = _mm512_mask_compress_epi32(candidates, accepted, candidates);
        _mm256_storeu_si256((void *)out, _mm512_cvtepi32_epi16(values));
        out += _mm_popcnt_u64(accepted);
    }
    return out;
}

size_t kyber_sample_uniform(int16_t *out, const uint8_t *stream, size_t chunks)
{
    const size_t bytes = chunks * KYBER_CHUNK_BYTES;
    const int16_t *end = kr_cpu_features() & KR_CPU_VBMI ? sample_with_vbmi(out, stream, bytes)
                                                         : sample(out, stream, bytes);
    return (size_t)(end - out);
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
