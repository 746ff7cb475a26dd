/* Batcher's odd-even merge sort (1968), on vector minima and maxima.
 *
 * The words form a matrix whose rows are vectors. Three or four levels of merges sort each of the
 * four columns by comparing whole rows. Then one merges the columns in pairs, and the last merges
 * the pairs.
 *
 * To merge two runs, Batcher merges their even places and their odd places, and then compares each
 * odd place of the result with the next. So a level takes two passes over memory:
 *
 * 1. Each run is dealt out to s tracks, by its places modulo s. A track holds UNIT rows from each
 * of two runs, and is merged in registers.
 * 2. The layers that remain compare at the distances s/2, ..., 2, 1. They stream through registers,
 *    a block of s rows at a time, and deal the result out to the next level's tracks.
 *
 * The last two levels deal places out to lanes as well, so their merges compare whole rows too. */
#include "schemes/ternary/sort.h"
#include "common/vector/neon_wasm/moves.h"
#include "schemes/ternary/header.h"
#include "schemes/ternary/vector/network.h"

/* Defines sort_run and merge_track. */
#include KR_RING_HEADER(sort)

#define TRACKS KR_SORT_TRACKS
#define UNIT (KR_SORT_ROWS / (2 * TRACKS))
#define TRACK_ROWS (2 * UNIT)

_Static_assert(UNIT == GENERATED_UNIT && TRACK_ROWS <= 28, "a track must fit the registers");
_Static_assert(KR_LANES32 *KR_SORT_ROWS > KR_TRITS, "each column needs a word of padding");

typedef kr_s32v row __attribute__((may_alias));

/* Where a run starts, when each pair of runs shares this many tracks. */
KR_INLINE row *first_track(row *rows, size_t run, size_t tracks)
{
    return rows + (run >> 1) * tracks * TRACK_ROWS + (run & 1) * UNIT;
}

/* Sorts runs of TRACK_ROWS, each from the very rows that it is dealt out to. */
static KR_NOINLINE void sort_runs(row *rows)
{
    _Pragma("GCC unroll 1") for (size_t run = 0; run < TRACKS; run++)
        sort_run(first_track(rows, run, 2));
}

static KR_NOINLINE void merge_tracks(row *out, const row *in)
{
    _Pragma("GCC unroll 1") for (size_t at = 0; at < KR_SORT_ROWS; at += TRACK_ROWS)
        merge_track(out + at, in + at);
}

/* What a level's second pass does with its rows, which depends on what their lanes hold. */
enum level {
    WITHIN_COLUMNS, /* four columns, in runs that are still to be merged */
    WHOLE_COLUMNS,  /* four sorted columns */
    PAIRS,          /* for each pair of columns, the merges of its even and its odd places */
    EVERYTHING,     /* the merges of all places that are equal modulo 4 */
};

/* The rows that wait for the next block. */
struct stream {
    row held[TRACKS]; /* the block before, with the layers that its successor allows */
    row previous, previous_odd;
};

KR_INLINE row halves(row a, row b, bool upper)
{
    const kr_u64v x = (kr_u64v)a, y = (kr_u64v)b;
    return (row)(upper ? vzip2q_u64(x, y) : vzip1q_u64(x, y));
}

/* Finishes two consecutive rows across their lanes. In the last two levels a place meets one of the
 * row before, so the result moves up, behind words below all others. */
KR_INLINE void cross_lanes(struct stream *stream, row *a, row *b, enum level level)
{
    const row before = stream->previous;
    stream->previous = *b;
    if (level == WHOLE_COLUMNS) {
        const row first = vtrn1q_s32(*a, *b);
        *b = vtrn2q_s32(*a, *b);
        *a = first;
    } else if (level == PAIRS) {
        row odd = vtrn2q_s32(before, *a), even = vtrn1q_s32(*a, *b);
        compare_exchange(&odd, &even);
        *a = vzip1q_s32(odd, even);
        *b = vzip2q_s32(odd, even);
    } else {
        row low = halves(before, *a, true), high = halves(*a, *b, false);
        compare_exchange(&low, &high);
        const row odd = vtrn2q_s32(low, high);
        *a = vextq_s32(stream->previous_odd, odd, 3);
        *b = vtrn1q_s32(low, high);
        compare_exchange(a, b);
        stream->previous_odd = odd;
    }
}

/* Takes in the next block, if there is one, and makes the comparisons that it allows. Those of
 * distance d lag behind those of 2d by d places. If there is a block before, it is then done. */
KR_INLINE void advance(struct stream *stream, row *done, const row *next, int s, bool first)
{
    row x[2 * TRACKS] = {0};
    KR_UNROLL
    for (int i = 0; i < s; i++) {
        x[i] = stream->held[i];
        if (next)
            x[s + i] = next[i * TRACK_ROWS];
    }
    KR_UNROLL
    for (int log = __builtin_ctz(s); log > 0; log--) {
        const int distance = 1 << (log - 1);
        KR_UNROLL
        for (int i = distance; i < s + distance; i++)
            if (i & distance && (!first || i >= s) && (next || i + distance < s))
                compare_exchange(&x[i], &x[i + distance]);
    }
    KR_UNROLL
    for (int i = 0; i < s; i++) {
        done[i] = x[i];
        stream->held[i] = x[s + i];
    }
}

/* Writes a finished block, which is the first or the second of its pair. */
KR_INLINE void deal(struct stream *stream, row *out, size_t pair, bool second, row *x, int s,
                    enum level level)
{
    KR_UNROLL
    for (int i = 0; i < s; i += 2) {
        const int place = second * s + i;
        if (level != WITHIN_COLUMNS)
            cross_lanes(stream, &x[i], &x[i + 1], level);
        row *p = level == WITHIN_COLUMNS ? out + place * TRACK_ROWS + pair
                 : level == EVERYTHING   ? out + 2 * s * pair + place
                                         : out + (place >> 1) * TRACK_ROWS + pair;
        p[0] = x[i];
        p[level == WITHIN_COLUMNS ? TRACK_ROWS : level == EVERYTHING ? 1 : UNIT] = x[i + 1];
    }
}

/* The second pass over one run, which lies in `s` merged tracks. */
KR_INLINE void finish_run(row *restrict out, const row *restrict in, int s, enum level level)
{
    const row least = kr_splat_s32(INT32_MIN);
    struct stream stream = {.previous = least, .previous_odd = least};
    row x[TRACKS];

    advance(&stream, x, in, s, true);
    advance(&stream, x, in + 1, s, false);
    deal(&stream, out, 0, false, x, s, level);
    _Pragma("GCC unroll 1") for (size_t pair = 1; pair < UNIT; pair++)
    {
        advance(&stream, x, in + 2 * pair, s, false);
        deal(&stream, out, pair - 1, true, x, s, level);
        advance(&stream, x, in + 2 * pair + 1, s, false);
        deal(&stream, out, pair, false, x, s, level);
    }
    advance(&stream, x, NULL, s, false);
    deal(&stream, out, UNIT - 1, true, x, s, level);
    if (level == EVERYTHING) {
        row *end = out + KR_SORT_ROWS; /* padding, which pushes out the last words */
        cross_lanes(&stream, &end[0], &end[1], level);
    }
}

/* A level whose runs take `s` tracks each. */
KR_INLINE void merge_level(row *rows, row *merged, int s, enum level level)
{
    merge_tracks(merged, rows);
    _Pragma("GCC unroll 1") for (size_t run = 0; run * s < TRACKS; run++)
        finish_run(first_track(rows, run, 2 * (size_t)s), merged + run * s * TRACK_ROWS, s, level);
}

void kr_sort(int32_t words[KR_SORT_WORDS])
{
    row *rows = (row *)words, merged[KR_SORT_ROWS];

    sort_runs(rows);
    merge_level(rows, merged, 2, WITHIN_COLUMNS);
    merge_level(rows, merged, 4, WITHIN_COLUMNS);
    if (TRACKS == 16)
        merge_level(rows, merged, 8, WITHIN_COLUMNS);
    merge_level(rows, merged, TRACKS, WHOLE_COLUMNS);
    merge_level(rows, merged, TRACKS, PAIRS);
    merge_level(rows, merged, TRACKS, EVERYTHING);
}
