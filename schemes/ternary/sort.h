/* The constant-time sort behind the sampling of a fixed weight. */
#ifndef KR_TERNARY_SORT_H
#define KR_TERNARY_SORT_H

#include "schemes/ternary/params.h"

/* The words that a sort takes, and the index at which it leaves the word of each rank. */
#if KR_NEON
#define KR_SORT_TRACKS (KR_TRITS < 1024 ? 8 : 16)
#define KR_SORT_ROWS KR_ROUND_UP(KR_TRITS / 4, (2 * KR_SORT_TRACKS))
#define KR_SORT_WORDS (4 * KR_SORT_ROWS + 16)
/* Ranks start at place 5. Of each eight places, a row holds the even ones and the next the odd. */
#define KR_SORT_LEAD 5
#define KR_SORTED_INDEX(rank) KR_PLACE_INDEX((rank) + KR_SORT_LEAD)
#define KR_PLACE_INDEX(place) ((place) / 8 * 8 + (place) % 2 * 4 + (place) % 8 / 2)
#elif KR_WASM
#define KR_SORT_WORDS KR_ROUND_UP(KR_TRITS, 128)
#define KR_SORT_ROWS (KR_SORT_WORDS / 4)
#define KR_SORTED_INDEX(rank) ((rank) % KR_SORT_ROWS * 4 + (rank) / KR_SORT_ROWS)
#elif KR_X86
#define KR_SORT_COLUMNS (KR_X86 / 32)
#define KR_SORT_WORDS KR_ROUND_UP(KR_TRITS, (16 * KR_SORT_COLUMNS))
#define KR_SORT_ROWS (KR_SORT_WORDS / KR_SORT_COLUMNS)
#define KR_SORTED_INDEX(rank) ((rank) % KR_SORT_ROWS * KR_SORT_COLUMNS + (rank) / KR_SORT_ROWS)
#else
#define KR_SORT_WORDS KR_TRITS
#define KR_SORTED_INDEX(rank) (rank)
#endif

/* The stack of a sampler that sorts: the words, and NEON's second copy or else spills. */
#define KR_SORT_STACK (sizeof(int32_t[KR_SORT_WORDS]) * (1 + KR_NEON) + 512 * (size_t)!KR_NEON)

/* Sorts KR_TRITS signed words in place, the smallest first. In: the other words are INT32_MAX.
 * Out: so are those of the ranks that follow, as far as they have an index. */
#define kr_sort KR_SET_NAME(sort)
void kr_sort(int32_t words[KR_SORT_WORDS]);

#endif
