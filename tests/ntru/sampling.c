/* The samplers, and the sort behind FixedType. */
#include "schemes/ternary/sort.h"
#include "tests/ntru/cases.h"

/* Every byte value meets every lane. */
static void test_iid(void)
{
    uint8_t *bytes = before_fence(NTRU_IID_BYTES);
    for (int offset = 0; offset < 256; offset++) {
        struct ntru_ternary got, want = {0};
        for (int i = 0; i < NTRU_DEGREE; i++) {
            bytes[i] = (uint8_t)(i + offset);
            want.c[i] = mod_3(bytes[i]);
        }
        spoil(&got, sizeof got);
        ntru_sample_iid(&got, bytes);
        expect_ternary(&got, &want, "Iid", offset);
    }
}

#if NTRU_HRSS

static void test_correlate(void)
{
    for (int shape = 0; shape < SHAPES + 200; shape++) {
        struct ntru_ternary got = ternary_of(shape), want = got;
        int correlation = 0;
        for (size_t i = 0; i < NTRU_DEGREE; i++)
            correlation += want.c[i] * want.c[i + 1];
        for (size_t i = 0; i < NTRU_DEGREE && correlation < 0; i += 2)
            want.c[i] = (int8_t)-want.c[i];
        ntru_correlate(&got);
        expect_ternary(&got, &want, "IidPlus", shape);
    }
}

#else

enum order { EQUAL, RISING, FALLING, PEAK, EXTREMES, LOW_BITS, OUTLIER, TWO_VALUES, ANY, ORDERS };

static int32_t word_of(enum order order, int i, uint32_t choice)
{
    static const int32_t extremes[] = {INT32_MIN, INT32_MIN + 1, -1, 0, INT32_MAX - 1, INT32_MAX};
    const uint32_t random = test_random(&seed);
    const int place = (int)(choice % NTRU_DEGREE);
    switch (order) {
    case EQUAL:
        return extremes[choice % KR_COUNT(extremes)];
    case RISING:
        return (i + place) % NTRU_DEGREE;
    case FALLING:
        return place - i;
    case PEAK:
        return -abs(i - place);
    case EXTREMES:
        return extremes[random % KR_COUNT(extremes)];
    case LOW_BITS:
        return (int32_t)(choice ^ random % 16);
    case OUTLIER:
        return i == place ? extremes[random % KR_COUNT(extremes)] : 1;
    case TWO_VALUES:
        return random < choice;
    default:
        return (int32_t)random;
    }
}

static int compare_words(const void *a, const void *b)
{
    const int32_t x = *(const int32_t *)a, y = *(const int32_t *)b;
    return (x > y) - (x < y);
}

static void test_sort(void)
{
    for (int number = 0; number < 40 * ORDERS; number++) {
        KR_ALIGNED int32_t got[KR_SORT_WORDS], want[KR_SORT_WORDS];
        const uint32_t choice = test_random(&seed);
        for (int i = 0; i < KR_SORT_WORDS; i++)
            got[i] = want[i] = i < NTRU_DEGREE ? word_of(number % ORDERS, i, choice) : INT32_MAX;
        qsort(want, KR_SORT_WORDS, sizeof want[0], compare_words);
        kr_sort(got);
        for (size_t rank = 0; rank <= NTRU_DEGREE && rank < KR_SORT_WORDS; rank++)
            EXPECT(got[KR_SORTED_INDEX(rank)] == want[rank], "sort, case %d: rank %zu", number,
                   rank);
    }
}

/* The keys have the same awkward orders, so many are equal and only their digits differ. */
static void test_fixed_type(void)
{
    uint8_t *bytes = before_fence(NTRU_FIXED_TYPE_BYTES);
    for (int number = 0; number < 10 * ORDERS; number++) {
        int32_t words[NTRU_DEGREE];
        const uint32_t choice = test_random(&seed);
        memset(bytes, 0, NTRU_FIXED_TYPE_BYTES);
        for (int i = 0, place = 0; i < NTRU_DEGREE; i++) {
            const uint32_t key = (uint32_t)word_of(number % ORDERS, i, choice) >> 2;
            for (int bit = 0; bit < NTRU_SORT_KEY_BITS; bit++, place++)
                bytes[place / 8] |= (uint8_t)((key >> bit & 1) << place % 8);
            words[i] =
                (int32_t)(4 * key + (i < 2 * NTRU_HALF_WEIGHT ? 1 + i / NTRU_HALF_WEIGHT : 0));
        }
        qsort(words, NTRU_DEGREE, sizeof words[0], compare_words);

        struct ntru_ternary got, want = {0};
        for (size_t i = 0; i < NTRU_DEGREE; i++)
            want.c[i] = mod_3(words[i] & 3);
        spoil(&got, sizeof got);
        ntru_sample_fixed_type(&got, bytes);
        expect_ternary(&got, &want, "FixedType", number);
    }
}

/* Counts that are off by 1, or by a multiple of 128 that a byte could lose. */
static void test_type_check(void)
{
    static const int errors[] = {0, -1, 1, 128, 256};
    for (size_t number = 0; number < KR_COUNT(errors) * KR_COUNT(errors); number++) {
        const int ones = NTRU_HALF_WEIGHT + errors[number % KR_COUNT(errors)];
        const int others = NTRU_HALF_WEIGHT + errors[number / KR_COUNT(errors)];
        if (ones + others > NTRU_DEGREE)
            continue;
        struct ntru_ternary a = {0};
        memset(a.c, 1, (size_t)ones);
        memset(&a.c[NTRU_DEGREE - others], -1, (size_t)others);
        EXPECT(ntru_not_fixed_type(&a) == (number ? UINT32_MAX : 0),
               "type check of %d ones and %d minus ones", ones, others);
    }
}

#endif

void test_sampling(void)
{
    test_iid();
#if NTRU_HRSS
    test_correlate();
#else
    test_sort();
    test_fixed_type();
    test_type_check();
#endif
}
