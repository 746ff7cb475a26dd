/* NTRU's kernels, for the harness to check against `ref` and to time. */
#include <string.h>

#include "common/kernel.h"
#include "schemes/ntru/poly.h"
#include "schemes/ternary/sort.h"

/* Every kernel gets all kinds of input, and writes one of the outputs. */
struct work {
    struct ntru_ternary a, b, ternary_out;
    struct ntru_poly poly;
    struct ntru_bytes bytes, bytes_out;
    KR_ALIGNED int32_t words[KR_SORT_WORDS];
    uint8_t string[NTRU_SAMPLE_BYTES];
};

_Static_assert(NTRU_POLY_BYTES <= NTRU_SAMPLE_BYTES, "the string is too short");
_Static_assert(NTRU_SAMPLE_BYTES + 7 * KR_N <= KR_KERNEL_RANDOM_BYTES, "too few random bytes");

static void setup(void *work, const uint8_t *random)
{
    struct work *w = work;
    memset(w, 0, sizeof *w);
    memcpy(w->string, random, sizeof w->string);
    random += sizeof w->string;
    ntru_sample_iid(&w->a, random);
    ntru_sample_iid(&w->b, random + KR_N);
    memcpy(w->bytes.c, random + 2 * KR_N, KR_N);

    /* No kernel takes both of these, so they share their bytes. */
    memcpy(w->poly.c, random + 3 * KR_N, KR_N * sizeof w->poly.c[0]);
    memcpy(w->words, random + 3 * KR_N, NTRU_DEGREE * sizeof w->words[0]);
    for (size_t i = NTRU_DEGREE; i < KR_COUNT(w->words); i++)
        w->words[i] = INT32_MAX;
}

/* Defines run_NAME as one call on the inputs in `w`. */
#define RUN(name, call)                                                                            \
    static void run_##name(void *work)                                                             \
    {                                                                                              \
        struct work *w = work;                                                                     \
        call;                                                                                      \
    }

RUN(sample_iid, ntru_sample_iid(&w->ternary_out, w->string))
RUN(pack_trits, ntru_pack_trits(w->bytes_out.c, &w->a))
RUN(unpack_trits, ntru_unpack_trits(&w->ternary_out, w->string))
RUN(pack, ntru_pack(w->string, &w->poly))
RUN(unpack, ntru_unpack_sum_zero(&w->poly, w->string))
RUN(lift, ntru_add_lift(&w->poly, &w->a, 1))
RUN(reduce_mod_3, ntru_reduce_mod_3(&w->ternary_out, &w->poly))
RUN(multiply_mod_3, ntru_multiply_mod_3(&w->ternary_out, &w->a, &w->b))
RUN(invert_mod_2, ntru_invert_mod_2(&w->bytes_out, &w->bytes))
RUN(invert_mod_3, ntru_invert_mod_3(&w->ternary_out, &w->a))

/* Defines NAME_result, which copies one output whole, padding included. */
#define RESULT(name, field)                                                                        \
    static size_t name##_result(uint8_t *out, const void *work)                                    \
    {                                                                                              \
        const struct work *w = work;                                                               \
        memcpy(out, w->field.c, sizeof w->field.c);                                                \
        return sizeof w->field.c;                                                                  \
    }

RESULT(ternary, ternary_out)
RESULT(bytes, bytes_out)

static size_t poly_result(uint8_t *out, const void *work)
{
    const struct work *w = work;
    uint16_t reduced[KR_PADDED];
    for (size_t i = 0; i < KR_PADDED; i++)
        reduced[i] = w->poly.c[i] & (KR_Q - 1);
    memcpy(out, reduced, sizeof reduced);
    return sizeof reduced;
}

static size_t string_result(uint8_t *out, const void *work)
{
    const struct work *w = work;
    memcpy(out, w->string, sizeof w->string);
    return sizeof w->string;
}

#if NTRU_HRSS

RUN(sample_iid_plus, ntru_sample_iid(&w->ternary_out, w->string); ntru_correlate(&w->ternary_out))

#else

RUN(sample_fixed_type, ntru_sample_fixed_type(&w->ternary_out, w->string))
RUN(sort, kr_sort(w->words))

static size_t sort_result(uint8_t *out, const void *work)
{
    const struct work *w = work;
    for (size_t rank = 0; rank < NTRU_DEGREE; rank++)
        memcpy(&out[sizeof(int32_t) * rank], &w->words[KR_SORTED_INDEX(rank)], sizeof(int32_t));
    return sizeof(int32_t) * NTRU_DEGREE;
}

#endif

#define KERNEL(title, name, output)                                                                \
    {title, NULL, sizeof(struct work), setup, run_##name, output##_result}

const struct kr_kernel KR_SET_NAME(kernels)[] = {
    KERNEL("sample-iid", sample_iid, ternary),
#if NTRU_HRSS
    KERNEL("sample-iid-plus", sample_iid_plus, ternary),
#else
    KERNEL("sample-fixed-type", sample_fixed_type, ternary),
    KERNEL("sort", sort, sort),
#endif
    KERNEL("pack-trits", pack_trits, bytes),
    KERNEL("unpack-trits", unpack_trits, ternary),
    KERNEL("pack", pack, string),
    KERNEL("unpack", unpack, poly),
    KERNEL("lift", lift, poly),
    KERNEL("reduce-mod-3", reduce_mod_3, ternary),
    KERNEL("multiply-mod-3", multiply_mod_3, ternary),
    KERNEL("invert-mod-2", invert_mod_2, bytes),
    KERNEL("invert-mod-3", invert_mod_3, ternary),
    {0},
};
