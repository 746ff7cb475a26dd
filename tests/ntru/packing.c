/* Trits and strings modulo q, also from bytes that no packing writes. */
#include <kemrank.h>

#include "tests/ntru/cases.h"

static void test_pack_trits(void)
{
    uint8_t *bytes = before_fence(NTRU_TRIT_BYTES);
    for (int shape = 0; shape < SHAPES; shape++) {
        const struct ntru_ternary a = ternary_of(shape);
        ntru_pack_trits(bytes, &a);
        for (size_t i = 0; i < NTRU_TRIT_BYTES; i++) {
            int want = 0;
            for (int j = 0, power = 1; j < 5; j++, power *= 3)
                want += (a.c[5 * i + j] + 3) % 3 * power;
            EXPECT(bytes[i] == want, "packing trits, case %d: byte %zu", shape, i);
        }

        struct ntru_ternary back;
        spoil(&back, sizeof back);
        ntru_unpack_trits(&back, bytes);
        expect_ternary(&back, &a, "round trip of trits", shape);
    }
}

/* Every byte value in every place: those above 242, and those with digits beyond the end. */
static void test_unpack_trits(void)
{
    static const int powers[] = {1, 3, 9, 27, 81};
    uint8_t *bytes = before_fence(NTRU_TRIT_BYTES);
    for (int offset = 0; offset < 256; offset++) {
        struct ntru_ternary got, want = {0};
        for (int i = 0; i < NTRU_TRIT_BYTES; i++)
            bytes[i] = (uint8_t)(i + offset);
        for (size_t i = 0; i < NTRU_DEGREE; i++)
            want.c[i] = mod_3(bytes[i / 5] / powers[i % 5]);
        spoil(&got, sizeof got);
        ntru_unpack_trits(&got, bytes);
        expect_ternary(&got, &want, "unpacking trits", offset);
    }
}

/* Unpacking ignores the unused bits, and packing clears them. */
static void test_strings(void)
{
    uint8_t *bytes = before_fence(NTRU_POLY_BYTES), clean[NTRU_POLY_BYTES];
    for (int number = 0; number < 10; number++) {
        test_fill(&seed, bytes, NTRU_POLY_BYTES);
        if (number < 2)
            memset(bytes, -number, NTRU_POLY_BYTES);
        memcpy(clean, bytes, sizeof clean);
        clean[NTRU_POLY_BYTES - 1] &= UINT8_MAX >> NTRU_UNUSED_BITS;

        struct ntru_poly got, want = {0};
        for (int bit = 0; bit < NTRU_DEGREE * KR_LOG_Q; bit++) {
            int16_t *c = &want.c[bit / KR_LOG_Q];
            *c = (int16_t)(*c | (bytes[bit / 8] >> bit % 8 & 1) << bit % KR_LOG_Q);
        }
        spoil(&got, sizeof got);
        ntru_unpack_reduced(&got, bytes);
        expect_congruent(&got, &want, "unpacking Reduced", number);

        for (size_t i = 0; i < NTRU_DEGREE; i++)
            want.c[KR_N - 1] = (int16_t)(want.c[KR_N - 1] - want.c[i]);
        spoil(&got, sizeof got);
        ntru_unpack_sum_zero(&got, bytes);
        expect_congruent(&got, &want, "unpacking SumZero", number);

        for (size_t i = 0; i < KR_N; i++)
            got.c[i] = (int16_t)(got.c[i] + KR_Q * test_random(&seed));
        spoil(bytes, NTRU_POLY_BYTES);
        ntru_pack(bytes, &got);
        EXPECT(memcmp(bytes, clean, sizeof clean) == 0, "round trip modulo q, case %d", number);
    }
}

/* Other bytes for the same trits: fills the digits beyond the end, and adds 3^5 where it fits. */
static void alias_trits(uint8_t bytes[NTRU_TRIT_BYTES])
{
    for (int i = NTRU_DEGREE / 5 * 5, power = 1; i < 5 * NTRU_TRIT_BYTES; i++, power *= 3)
        bytes[i / 5] += i < NTRU_DEGREE ? 0 : power;
    for (size_t i = 0; i < NTRU_TRIT_BYTES; i++)
        bytes[i] += bytes[i] <= UINT8_MAX - 243 ? 243 : 0;
}

/* Random keys reject everything, which hides how they were read. These must still accept. */
static void test_aliased_keys(void)
{
    const kemrank_kem *kem = kemrank_find(ID);
    const uint8_t unused = UINT8_MAX ^ UINT8_MAX >> NTRU_UNUSED_BITS;
    uint8_t coins[NTRU_SAMPLE_BYTES + NTRU_Z_BYTES], pk[NTRU_POLY_BYTES], sk[NTRU_SK_BYTES];
    uint8_t ct[NTRU_POLY_BYTES], sent[32], received[32];

    test_fill(&seed, coins, sizeof coins);
    kemrank_keygen_derand(kem, pk, sk, coins);
    alias_trits(&sk[NTRU_SK_F]);
    alias_trits(&sk[NTRU_SK_F_3]);
    sk[NTRU_SK_Z - 1] |= unused;
    pk[NTRU_POLY_BYTES - 1] |= unused;

    test_fill(&seed, coins, sizeof coins);
    kemrank_encaps_derand(kem, ct, sent, pk, coins);
    kemrank_decaps(kem, received, ct, sk);
    EXPECT(memcmp(sent, received, sizeof sent) == 0, "aliased keys give different secrets");
}

void test_packing(void)
{
    test_pack_trits();
    test_unpack_trits();
    test_strings();
    test_aliased_keys();
}
