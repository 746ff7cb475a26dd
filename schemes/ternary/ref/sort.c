/* Batcher's merge exchange: a sorting network for any length. */
#include "schemes/ternary/sort.h"

static void compare_exchange(int32_t *low, int32_t *high)
{
    /* The difference is exact in 64 bits, so its upper half is a mask of *high < *low. */
    const int32_t swap = (int32_t)((uint64_t)((int64_t)*high - *low) >> 32);
    const int32_t change = (*low ^ *high) & swap;
    *low ^= change;
    *high ^= change;
}

/* Orders words i and i + distance, for each i with (i & bit) == side. */
static void layer(int32_t *words, size_t bit, size_t side, size_t distance)
{
    for (size_t start = side; start + distance < KR_SORT_WORDS; start += 2 * bit)
        for (size_t i = start; i < start + bit && i + distance < KR_SORT_WORDS; i++)
            compare_exchange(&words[i], &words[i + distance]);
}

void kr_sort(int32_t words[KR_SORT_WORDS])
{
    size_t top = 1;
    while (2 * top < KR_SORT_WORDS)
        top *= 2;

    /* After each round, every subsequence with a stride of `bit` is sorted. */
    for (size_t bit = top; bit > 0; bit >>= 1) {
        layer(words, bit, 0, bit);
        for (size_t reach = top; reach > bit; reach >>= 1)
            layer(words, bit, bit, reach - bit);
    }
}
