/* Repeated squaring modulo 2, as a permutation of bits by shuffles.
 *
 * It uses neither pdep nor pext, whose time varies on AMD's cores before Zen 3. */
#ifndef KR_NTRU_X86_PERMUTE_H
#define KR_NTRU_X86_PERMUTE_H

#include <string.h>

#include "common/vector/vector.h"
#include "schemes/ntru/vector/chain.h"
#include "schemes/ntru/x86/binary.h"

/* In: below 2n. Out: below n. */
KR_INLINE kr_u16v reduce_mod_n(kr_u16v x)
{
    return (kr_u16v)KR_X(min_epu16)((kr_xv)x, (kr_xv)(x - KR_N));
}

/* i*stride mod n, for i < 64. Barrett's quotient falls short by at most 1. */
KR_INLINE kr_u16v times_stride(kr_u16v i, unsigned stride)
{
    const int16_t ratio = (int16_t)(stride * ((1U << 31) / KR_N) >> 16);
    const kr_u16v quotient = (kr_u16v)kr_mulhi_s16((kr_s16v)(i + i), kr_splat_s16(ratio));
    return reduce_mod_n(i * (uint16_t)stride - quotient * KR_N);
}

/* Each lane fetches one bit of the first half. It tracks its source plus (n - 1)/2, modulo n, whose
 * distance from (n - 1)/2 is the source's place in the first half. */
KR_INLINE kr_u16v first_source(kr_u16v bit, unsigned stride)
{
    return reduce_mod_n(times_stride(bit, stride) + NTRU_HALF_DEGREE);
}

KR_INLINE kr_u16v place_of(kr_u16v source)
{
    return (kr_u16v)KR_X(abs_epi16)((kr_xv)(source - NTRU_HALF_DEGREE));
}

#if KR_X86 == 512

/* One permutation of 16-bit words reaches the whole first half. */
static void permute(struct ntru_bits *out, const struct ntru_bits *a, size_t link)
{
    enum { TABLES = KR_CEIL_DIV(NTRU_HALF_BITS, 512) };
    kr_xv table[TABLES];
    _Static_assert(TABLES <= 2 && sizeof table <= sizeof a->words, "no such look-up");
    memcpy(table, a->words, sizeof table);

    const unsigned stride = chain[link].stride;
    kr_u16v bit = {0};
    KR_UNROLL
    for (size_t lane = 0; lane < KR_LANES16; lane++)
        bit[lane] = (uint16_t)lane;
    kr_u16v source = first_source(bit, stride);
    const kr_u16v step = kr_splat_u16((uint16_t)mod_n(KR_LANES16 * stride));

    for (size_t i = 0; i < NTRU_HALF_BITS; i += KR_LANES16) {
        const kr_u16v place = place_of(source);
        const kr_xv index = (kr_xv)(place >> 4);
        const kr_xv words = TABLES > 1
                                ? _mm512_permutex2var_epi16(table[0], index, table[TABLES - 1])
                                : _mm512_permutexvar_epi16(index, table[0]);
        const kr_xv masks = _mm512_sllv_epi16((kr_xv)kr_splat_u16(1), (kr_xv)(place & 15));
        const uint32_t bits = _mm512_test_epi16_mask(words, masks);
        memcpy((uint8_t *)out->words + (i >> 3), &bits, sizeof bits);
        source = reduce_mod_n(source + step);
    }
    ntru_mirror_bits(out);
}

#else

/* gather_bits takes a bit for each lane: the one that `masks` picks from byte `index` of the first
 * half of a polynomial. */
typedef uint32_t lane_bits;

/* A shuffle gives zero for a negative index, so a lane gets a byte from each part up to its own.
 * Parts hold differences, whose sum is then the byte that it wants. */
struct table {
    kr_xv parts[NTRU_HALF_VECTORS];
};

KR_INLINE void fill_table(struct table *t, const struct ntru_bits *a)
{
    kr_xv previous = _mm256_setzero_si256();
    KR_UNROLL
    for (size_t i = 0; i < KR_COUNT(t->parts); i++) {
        const kr_xv x = _mm256_broadcastsi128_si256(_mm_load_si128((const void *)&a->words[2 * i]));
        t->parts[i] = x ^ previous;
        previous = x;
    }
}

KR_INLINE lane_bits gather_bits(const struct table *t, kr_xv index, kr_xv masks)
{
    kr_xv bytes = _mm256_setzero_si256();
    KR_UNROLL
    for (size_t i = 0; i < KR_COUNT(t->parts); i++, index = (kr_xv)((kr_s8v)index - 16))
        bytes ^= _mm256_shuffle_epi8(t->parts[i], index);
    return (lane_bits)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes & masks, masks));
}

static void permute(struct ntru_bits *out, const struct ntru_bits *a, size_t link)
{
    const unsigned stride = chain[link].stride;
    struct table table;
    fill_table(&table, a);

    /* Packing takes eight lanes from each vector in turn. */
    kr_u16v bit = {0};
    KR_UNROLL
    for (size_t lane = 0; lane < KR_LANES16; lane++)
        bit[lane] = (uint16_t)(lane + (lane & ~7U));
    kr_u16v first = first_source(bit, stride), second = first_source(bit + 8, stride);
    const kr_u16v step = kr_splat_u16((uint16_t)mod_n(KR_LANES8 * stride));

    for (size_t i = 0; i < NTRU_HALF_BITS; i += KR_LANES8) {
        const kr_u16v low = place_of(first), high = place_of(second);
        const kr_xv index = KR_X(packus_epi16)((kr_xv)(low >> 3), (kr_xv)(high >> 3));
        const kr_xv shifts = KR_X(packus_epi16)((kr_xv)(low & 7), (kr_xv)(high & 7));
        const kr_xv masks = KR_X(shuffle_epi8)((kr_xv)kr_splat_u64(NTRU_BIT_OF_BYTE), shifts);
        const lane_bits bits = gather_bits(&table, index, masks);
        memcpy((uint8_t *)out->words + (i >> 3), &bits, sizeof bits);
        first = reduce_mod_n(first + step);
        second = reduce_mod_n(second + step);
    }
    ntru_mirror_bits(out);
}

#endif

#endif
