/* The kernels of poly.h in AVX2 and AVX-512. Each fuses its arithmetic with a pass of packing. */
#include "schemes/saber/vector/poly.h"

KR_INLINE kr_s16v count_ones(kr_s16v fields)
{
    const kr_xv table =
        kr_repeat_part(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const kr_xv ones = KR_X(add_epi8)(KR_X(shuffle_epi8)(table, (kr_xv)(fields & 0x0f0f)),
                                      KR_X(shuffle_epi8)(table, (kr_xv)(fields >> 4 & 0x0f)));
    return (kr_s16v)(SABER_MU > 8 ? KR_X(maddubs_epi16)(ones, KR_X(set1_epi8)(1)) : ones);
}

static inline kr_s16v load_rounded(const void *a, size_t i)
{
    return kr_mulhi_round_s16(kr_load_s16((const int16_t *)a + i),
                              kr_splat_s16(1 << (15 - (KR_LOG_Q - SABER_LOG_P))));
}

/* w = v + offset - (the unpacked values << shift), of which only the bits below log2(p) matter.
 * The unpacked values' arbitrary bits land above those. */
struct difference {
    int16_t *w;
    const int16_t *v;
    uint16_t offset;
    unsigned shift;
};

static inline void store_difference(void *context, size_t i, kr_s16v values)
{
    const struct difference *d = context;
    kr_store_u16(d->w + i, kr_load_u16(d->v + i) + d->offset - ((kr_u16v)values << d->shift));
}

static inline kr_s16v load_top_bits(const void *w, size_t i)
{
    return kr_load_s16((const int16_t *)w + i) >> (SABER_LOG_P - SABER_LOG_T);
}

void saber_hide_message(uint8_t c[SABER_T_BYTES], const int16_t *v,
                        const uint8_t m[SABER_SEED_BYTES])
{
    KR_ALIGNED int16_t w[KR_N];
    kr_unpack_into(m, KR_N, 1, store_difference,
                   &(struct difference){w, v, SABER_H1, SABER_LOG_P - 1});
    kr_pack_from(c, KR_N, SABER_LOG_T, load_top_bits, w);
}

static inline kr_s16v load_top_bit(const void *w, size_t i)
{
    return kr_load_s16((const int16_t *)w + i) >> (SABER_LOG_P - 1);
}

void saber_recover_message(uint8_t m[SABER_SEED_BYTES], const int16_t *v,
                           const uint8_t c[SABER_T_BYTES])
{
    KR_ALIGNED int16_t w[KR_N];
    kr_unpack_into(c, KR_N, SABER_LOG_T, store_difference,
                   &(struct difference){w, v, SABER_H2, SABER_LOG_P - SABER_LOG_T});
    kr_pack_from(m, KR_N, 1, load_top_bit, w);
}
