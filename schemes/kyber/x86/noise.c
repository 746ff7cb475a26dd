/* The centred binomial distribution. A coefficient's field has eta positive bits, and then eta
 * negative ones. */
#include "schemes/kyber/poly.h"
#include "schemes/kyber/x86/fields.h"

/* Counts bits with tables that lie in a register, so no address depends on a field. */
KR_INLINE kr_s16v values_of(kr_u16v fields, unsigned eta)
{
    const kr_u8v n = kyber_byte_numbers();
    if (eta == 2) { /* each byte, the empty high one too, becomes its value plus 2 */
        const kr_u8v biased = 2 + (n & 1) + (n >> 1 & 1) - (n >> 2 & 1) - (n >> 3 & 1);
        return (kr_s16v)kyber_pick((kr_xv)biased, (kr_u8v)fields) - 0x0202;
    }
    const kr_u8v ones = (n & 1) + (n >> 1 & 1) + (n >> 2 & 1);
    const kr_u16v apart = (fields | fields << 5) & 0x0707;
    return (kr_s16v)KR_X(maddubs_epi16)(kyber_pick((kr_xv)ones, (kr_u8v)apart),
                                        (kr_xv)kr_splat_u16(0xff01));
}

KR_INLINE void sample(int16_t *restrict out, const uint8_t *restrict stream, unsigned eta)
{
    KYBER_EACH_BLOCK(2 * eta, {
        const kr_u16v fields = kyber_load_fields(stream + at, 2 * eta, last);
        kr_store_s16(out + i, values_of(fields, eta));
    });
}

void kyber_sample_noise(int16_t *out, const uint8_t *stream, unsigned eta)
{
    if (eta == 2)
        sample(out, stream, 2);
    else
        sample(out, stream, 3);
}
