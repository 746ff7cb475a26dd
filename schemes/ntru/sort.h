/* The constant-time sort behind HPS's fixed-type sampling. */
#ifndef KR_NTRU_SORT_H
#define KR_NTRU_SORT_H

#include "schemes/ntru/params.h"

/* The words that a sort takes, and the index at which it leaves the word of each rank. */
#if KR_NEON
#define NTRU_SORT_TRACKS (NTRU_DEGREE < 1024 ? 8 : 16)
#define NTRU_SORT_ROWS KR_ROUND_UP(NTRU_DEGREE / 4, (2 * NTRU_SORT_TRACKS))
#define NTRU_SORT_WORDS (4 * NTRU_SORT_ROWS + 16)
/* Ranks start at place 5. Of each eight places, a row holds the even ones and the next the odd. */
#define NTRU_SORT_LEAD 5
#define NTRU_SORTED_INDEX(rank) NTRU_PLACE_INDEX((rank) + NTRU_SORT_LEAD)
#define NTRU_PLACE_INDEX(place) ((place) / 8 * 8 + (place) % 2 * 4 + (place) % 8 / 2)
#elif KR_WASM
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

/* The stack of the sampler that sorts: the words, and NEON's second copy or else spills. */
#define NTRU_SAMPLE_STACK                                                                          \
    (NTRU_HRSS ? 0 : sizeof(int32_t[NTRU_SORT_WORDS]) * (1 + KR_NEON) + 512 * (size_t)!KR_NEON)

/* Sorts NTRU_DEGREE signed words in place, the smallest first. In: the other words are INT32_MAX.
 * Out: so are those of the ranks that follow, as far as they have an index. */
#define ntru_sort KR_SET_NAME(sort)
void ntru_sort(int32_t words[NTRU_SORT_WORDS]);

#endif
