/* Packing and unpacking trits on x86, with 16 bytes in each half of a vector. */
#include "schemes/ntru/x86_wasm/trits.h"

#define HALF_DIGITS (DIGITS * 16)
/* A shuffle index that selects zero. */
#define NONE (-1)

KR_INLINE kr_xv shuffle(kr_xv x, __m128i order)
{
    return _mm256_shuffle_epi8(x, _mm256_broadcastsi128_si256(order));
}

/* As an unsigned byte -1 is large, so a minimum makes it 2. */
KR_INLINE kr_xv load_digits(const int8_t *coefficients)
{
    const kr_xv x =
        _mm256_loadu2_m128i((const void *)(coefficients + HALF_DIGITS), (const void *)coefficients);
    return (kr_xv)kr_min_u8((kr_u8v)x, kr_splat_u8(2));
}

/* The weights of a lane's four digits. The first is a byte's lowest digit or its highest. */
#define POWERS(first) ((first) | 3 << 8 | 9 << 16 | 27 << 24)

/* Four bytes of each half, in 32-bit lanes. Their 20 digits take two overlapping loads. */
KR_INLINE kr_xv pack_four(const int8_t *coefficients)
{
    const kr_xv early = load_digits(coefficients), late = load_digits(coefficients + 4);
    const kr_xv first =
        shuffle(early, _mm_setr_epi8(0, 1, 2, 3, 5, 6, 7, 8, 10, 11, 12, 13, 15, NONE, NONE, NONE));
    const kr_xv rest = shuffle(late, _mm_setr_epi8(0, NONE, NONE, NONE, 5, NONE, NONE, NONE, 10,
                                                   NONE, NONE, NONE, 15, 12, 13, 14));
    const kr_xv sums = _mm256_add_epi16(_mm256_maddubs_epi16(first, _mm256_set1_epi32(POWERS(1))),
                                        _mm256_maddubs_epi16(rest, _mm256_set1_epi32(POWERS(81))));
    return _mm256_madd_epi16(sums, _mm256_set1_epi16(1));
}

void ntru_pack_trits(uint8_t bytes[restrict NTRU_TRIT_BYTES], const struct ntru_ternary *restrict a)
{
    for (size_t next = 0; next < NTRU_TRIT_BYTES; next += KR_LANES8) {
        const size_t i = next < LAST_VECTOR ? next : LAST_VECTOR;
        kr_xv x[4];
        KR_UNROLL
        for (size_t j = 0; j < 4; j++)
            x[j] = pack_four(&a->c[DIGITS * (i + 4 * j)]);
        kr_store_u8(&bytes[i], (kr_u8v)_mm256_packus_epi16(_mm256_packus_epi32(x[0], x[1]),
                                                           _mm256_packus_epi32(x[2], x[3])));
    }
}

/* Digits `first` to `first` + 7 of each half. Digit j says in which third the fraction of
 * byte / 3^(j+1) lies. At 16 bits, fractions are over 269 apart, and at most 255 too large. */
KR_INLINE kr_xv unpack_eight(kr_xv packed, size_t first)
{
    static const uint16_t indices[] = {EIGHTY(WIDE_BYTE)}, reciprocals[] = {EIGHTY(RECIPROCAL)};
    const kr_xv fraction =
        _mm256_mullo_epi16(shuffle(packed, kr_load_half(&indices[first])),
                           _mm256_broadcastsi128_si256(kr_load_half(&reciprocals[first])));
    return _mm256_mulhi_epu16(fraction, _mm256_set1_epi16(3));
}

void ntru_unpack_trits(struct ntru_ternary *restrict out,
                       const uint8_t bytes[restrict NTRU_TRIT_BYTES])
{
    const kr_xv centred = _mm256_set1_epi32(0x00ff0100); /* 0, 1 and -1 */
    for (size_t next = 0; next < NTRU_TRIT_BYTES; next += KR_LANES8) {
        const size_t i = next < LAST_VECTOR ? next : LAST_VECTOR;
        const kr_xv packed = (kr_xv)kr_load_u8(&bytes[i]);
        KR_UNROLL
        for (size_t j = 0; j < HALF_DIGITS; j += 16) {
            const kr_xv digits =
                _mm256_packus_epi16(unpack_eight(packed, j), unpack_eight(packed, j + 8));
            int8_t *first = &out->c[DIGITS * i + j];
            _mm256_storeu2_m128i((void *)(first + HALF_DIGITS), (void *)first,
                                 _mm256_shuffle_epi8(centred, digits));
        }
    }
    ZERO_FROM(out->c, NTRU_DEGREE);
}
