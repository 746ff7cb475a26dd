/* The constant-time sort behind HPS's fixed-type sampling. */
#ifndef KR_NTRU_SORT_H
#define KR_NTRU_SORT_H

#include "schemes/ntru/params.h"

/* The words that a sort takes, and the index at which it leaves the word of each rank. */
#if KR_V128
#define NTRU_SORT_WORDS KR_ROUND_UP(NTRU_DEGREE, 128)
#define NTRU_SORT_ROWS (NTRU_SORT_WORDS / 4)
#define NTRU_SORTED_INDEX(rank) ((rank) % NTRU_SORT_ROWS * 4 + (rank) / NTRU_SORT_ROWS)
#elif KR_X86
#define NTRU_SORT_COLUMNS (KR_X86 / 32)
#define NTRU_SORT_WORDS KR_ROUND_UP(NTRU_DEGREE, (16 * NTRU_SORT_COLUMNS))
#define NTRU_SORT_ROWS (NTRU_SORT_WORDS / NTRU_SORT_COLUMNS)
#define NTRU_SORTED_INDEX(rank)                                                                    \
    ((rank) % NTRU_SORT_ROWS * NTRU_SORT_COLUMNS + (rank) / NTRU_SORT_ROWS)
#else
#define NTRU_SORT_WORDS NTRU_DEGREE
#define NTRU_SORTED_INDEX(rank) (rank)
#endif

/* The stack of the sampler that sorts: the words, and spills. */
#define NTRU_SAMPLE_STACK (NTRU_HRSS ? 0 : sizeof(int32_t[NTRU_SORT_WORDS]) + 512)

/* Sorts any signed words in place, the smallest first. */
#define ntru_sort KR_SET_NAME(sort)
void ntru_sort(int32_t words[NTRU_SORT_WORDS]);

#endif
