/* Sorting networks on rows of words in registers. Each lane is a column of its own. */
#ifndef KR_TERNARY_NETWORK_H
#define KR_TERNARY_NETWORK_H

#include "common/vector/vector.h"

KR_INLINE void compare_exchange(kr_s32v *low, kr_s32v *high)
{
    const kr_s32v least = kr_min_s32(*low, *high);
    *high = kr_max_s32(*low, *high);
    *low = least;
}

/* The same, away from shuffles. Intel has one port for 512-bit minima and maxima, and there its
 * other port is free for logic. */
KR_INLINE void order_rows(kr_s32v *low, kr_s32v *high)
{
#if KR_X86 == 512
    const kr_s32v least = kr_min_s32(*low, *high);
    *high = KR_LOGIC(*high, *low, least, KR_A ^ KR_B ^ KR_C);
    *low = least;
#else
    compare_exchange(low, high);
#endif
}

/* Sorts any `count` rows by Batcher's odd-even merges. */
KR_INLINE void sort_rows(kr_s32v *x, int count)
{
    const int levels = count > 1 ? 32 - __builtin_clz(count - 1) : 0;
    KR_UNROLL
    for (int level = 0; level < levels; level++) {
        KR_UNROLL
        for (int layer = 0; layer < levels; layer++) {
            KR_UNROLL
            for (int i = 0; i < count; i++) {
                const int distance = 1 << level >> layer, j = i + distance;
                const bool same_merge = i >> (level + 1) == j >> (level + 1);
                if (distance > 0 && j < count && same_merge && !(i & distance) == !layer)
                    order_rows(&x[i], &x[j]);
            }
        }
    }
}

/* Sorts `count` rows whose columns are bitonic: halves them while their number is even. */
KR_INLINE void merge_rows(kr_s32v *x, int count)
{
    const int layers = __builtin_ctz(count), odd = count >> layers;
    KR_UNROLL
    for (int layer = 0; layer < layers; layer++) {
        const int distance = count >> (layer + 1);
        KR_UNROLL
        for (int first = 0; first < count; first += 2 * distance) {
            KR_UNROLL
            for (int i = first; i < first + distance; i++)
                order_rows(&x[i], &x[i + distance]);
        }
    }
    const int parts = 1 << layers;
    KR_UNROLL
    for (int part = 0; part < parts; part++)
        sort_rows(&x[part * odd], odd);
}

#endif
