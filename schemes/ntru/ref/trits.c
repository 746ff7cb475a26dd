/* Ternary polynomials as five base-3 digits a byte. */
#include "schemes/ntru/ref/arithmetic.h"

_Static_assert(5 * NTRU_TRIT_BYTES <= KR_PADDED, "the last byte's digits lie within the padding");

void ntru_pack_trits(uint8_t bytes[NTRU_TRIT_BYTES], const struct ntru_ternary *a)
{
    for (size_t i = 0; i < NTRU_TRIT_BYTES; i++) {
        unsigned byte = 0;
        for (size_t j = 5; j-- > 0;) {
            const unsigned low_bits = (uint8_t)a->c[5 * i + j] & 3U; /* -1 gives 3 */
            byte = 3 * byte + low_bits - (low_bits >> 1);
        }
        bytes[i] = (uint8_t)byte;
    }
}

void ntru_unpack_trits(struct ntru_ternary *out, const uint8_t bytes[NTRU_TRIT_BYTES])
{
    for (size_t i = 0; i < NTRU_TRIT_BYTES; i++) {
        uint16_t rest = bytes[i];
        for (size_t j = 0; j < 5; j++, rest = third(rest))
            out->c[5 * i + j] = centre_mod_3(rest);
    }
    memset(&out->c[NTRU_DEGREE], 0, KR_PADDED - NTRU_DEGREE);
}
