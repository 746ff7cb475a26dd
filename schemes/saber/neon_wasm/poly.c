/* The kernels of poly.h in NEON and Wasm. Each fuses its arithmetic with one pass of packing. */
#include "schemes/saber/vector/poly.h"

/* A polynomial, and the bytes that are combined with it. */
struct operands {
    const int16_t *v;
    const uint8_t *bytes;
};

#if KR_NEON

KR_INLINE kr_s16v count_ones(kr_s16v fields)
{
    const kr_u8v ones = vcntq_u8((kr_u8v)fields);
    return SABER_MU > 8 ? (kr_s16v)vpaddlq_u8(ones) : (kr_s16v)ones;
}

static inline kr_s16v load_rounded(const void *a, size_t i)
{
    return vrshrq_n_s16(kr_load_s16((const int16_t *)a + i), KR_LOG_Q - SABER_LOG_P);
}

#else

KR_INLINE kr_s16v count_ones(kr_s16v fields)
{
    const v128_t ones = wasm_i8x16_popcnt((v128_t)fields);
    return (kr_s16v)(SABER_MU > 8 ? wasm_u16x8_extadd_pairwise_u8x16(ones) : ones);
}

static inline kr_s16v load_rounded(const void *a, size_t i)
{
    return (kr_s16v)((kr_load_u16((const int16_t *)a + i) + SABER_H1) >> (KR_LOG_Q - SABER_LOG_P));
}

#endif

/* Subtracting p/2 flips the top bit modulo p. */
static inline kr_s16v load_hidden(const void *context, size_t i)
{
    const struct operands *in = context;
    const kr_u16v own_bit = ((kr_u16v){0} + 1) << KR_LANE_NUMBERS;
    const kr_u16v set = kr_test_u16((kr_u16v)kr_splat_u8(in->bytes[i / 8]), own_bit);
    const kr_u16v sum = (kr_load_u16(in->v + i) + SABER_H1) ^ (set & (1 << (SABER_LOG_P - 1)));
    return (kr_s16v)(sum >> (SABER_LOG_P - SABER_LOG_T));
}

void saber_hide_message(uint8_t c[SABER_T_BYTES], const int16_t *v,
                        const uint8_t m[SABER_SEED_BYTES])
{
    kr_pack_from(c, KR_N, SABER_LOG_T, load_hidden, &(struct operands){v, m});
}

struct difference {
    int16_t *w;
    const int16_t *v;
};

/* The arbitrary bits of c land at log2(p) and above. */
static inline void store_message_bits(void *context, size_t i, kr_s16v c)
{
    const struct difference *d = context;
    const kr_u16v w =
        kr_load_u16(d->v + i) + SABER_H2 - ((kr_u16v)c << (SABER_LOG_P - SABER_LOG_T));
    store(d->w, i, (kr_s16v)(w >> (SABER_LOG_P - 1)));
}

void saber_recover_message(uint8_t m[SABER_SEED_BYTES], const int16_t *v,
                           const uint8_t c[SABER_T_BYTES])
{
    KR_ALIGNED int16_t w[KR_N];
    kr_unpack_into(c, KR_N, SABER_LOG_T, store_message_bits, &(struct difference){w, v});
    kr_pack(m, w, KR_N, 1);
}
