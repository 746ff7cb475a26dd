/* Packing and unpacking trits on Wasm. */
#include "schemes/ntru/x86_wasm/trits.h"

/* The coefficient that is digit i / 16 of byte i % 16. */
#define COEFFICIENT(i) (DIGITS * ((i) % 16) + (i) / 16)

/* Horner's rule, which stays at most 242. As an unsigned byte -1 is large, so a minimum makes it 2.
 */
KR_INLINE void pack_vector(uint8_t *bytes, const int8_t *coefficients)
{
    static const uint8_t indices[] = {EIGHTY(COEFFICIENT)};

    kr_u8v sum = kr_splat_u8(0);
    KR_UNROLL
    for (size_t digit = DIGITS; digit-- > 0;) {
        const kr_u8v index = kr_load_u8(&indices[KR_LANES8 * digit]);
        kr_u8v x = kr_splat_u8(0);
        KR_UNROLL
        for (size_t i = 0; i < DIGITS * KR_LANES8; i += KR_LANES8)
            x |= kr_look_up(kr_load_u8(coefficients + i), index - (uint8_t)i);
        sum = KR_MULTIPLY_BYTES(sum, 3) + kr_min_u8(x, kr_splat_u8(2));
    }
    kr_store_u8(bytes, sum);
}

void ntru_pack_trits(uint8_t bytes[restrict NTRU_TRIT_BYTES], const struct ntru_ternary *restrict a)
{
    for (size_t next = 0; next < NTRU_TRIT_BYTES; next += KR_LANES8) {
        const size_t i = next < LAST_VECTOR ? next : LAST_VECTOR;
        pack_vector(&bytes[i], &a->c[DIGITS * i]);
    }
}

/* Digit j says in which third the fraction of byte / 3^(j+1) lies. At 16 bits, fractions below a
 * boundary stay over 171 short of it, so for every byte the upper 8 bits decide. */
KR_INLINE void unpack_vector(int8_t *coefficients, const uint8_t *bytes)
{
    static const uint16_t indices[] = {EIGHTY(WIDE_BYTE)}, reciprocals[] = {EIGHTY(RECIPROCAL)};
    const kr_u8v packed = kr_load_u8(bytes);

    KR_UNROLL
    for (size_t i = 0; i < DIGITS * KR_LANES8; i += KR_LANES8) {
        kr_u16v wide[2];
        KR_UNROLL
        for (size_t half = 0; half < 2; half++) {
            const size_t first = i + KR_LANES16 * half;
            wide[half] = (kr_u16v)kr_look_up(packed, kr_load_u8(&indices[first])) *
                         kr_load_u16(&reciprocals[first]);
        }
        const kr_u8v fraction = kr_unzip_odd_u8((kr_u8v)wide[0], (kr_u8v)wide[1]);
        const kr_s8v is_two = (kr_s8v)(fraction >= 2 * 256 / 3);
        kr_store_s8(&coefficients[i], is_two | ((kr_s8v)(fraction >= 256 / 3) & 1));
    }
}

void ntru_unpack_trits(struct ntru_ternary *restrict out,
                       const uint8_t bytes[restrict NTRU_TRIT_BYTES])
{
    for (size_t next = 0; next < NTRU_TRIT_BYTES; next += KR_LANES8) {
        const size_t i = next < LAST_VECTOR ? next : LAST_VECTOR;
        unpack_vector(&out->c[DIGITS * i], &bytes[i]);
    }
    ZERO_FROM(out->c, NTRU_DEGREE);
}
