/* Ternary polynomials as five base-3 digits a byte. Both directions work on 16 bytes at a time, and
 * let the last 16 overlap those before. */
#include "schemes/ntru/vector/arithmetic.h"

#define DIGITS 5
#define LAST_VECTOR (NTRU_TRIT_BYTES - KR_LANES8)

_Static_assert((DIGITS * NTRU_TRIT_BYTES) <= KR_PADDED, "the last digits lie in the padding");

/* Table entries from a macro of their index. */
#define FOUR(entry, i) entry(i), entry((i) + 1), entry((i) + 2), entry((i) + 3)
#define SIXTEEN(entry, i)                                                                          \
    FOUR(entry, i), FOUR(entry, (i) + 4), FOUR(entry, (i) + 8), FOUR(entry, (i) + 12)
#define EIGHTY(entry)                                                                              \
    SIXTEEN(entry, 0), SIXTEEN(entry, 16), SIXTEEN(entry, 32), SIXTEEN(entry, 48),                 \
        SIXTEEN(entry, 64)

/* The coefficient that is digit i / 16 of byte i % 16. */
#define COEFFICIENT(i) (DIGITS * ((i) % 16) + (i) / 16)
/* Look-up indices that put the byte of coefficient i in a 16-bit lane; 0xff selects zero. */
#define WIDE_BYTE(i) (0xff00 | (i) / DIGITS)
#define POWER_OF_3(e) ((e) == 0 ? 1 : (e) == 1 ? 3 : (e) == 2 ? 9 : (e) == 3 ? 27 : 81)
#define RECIPROCAL(i) KR_CEIL_DIV(0x10000, 3 * POWER_OF_3((i) % DIGITS))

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
