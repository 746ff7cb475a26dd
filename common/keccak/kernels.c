/* The permutation and SHAKE128 by lane count, for the harness. `ref` takes its lanes in turn. */
#include <string.h>

#include "common/keccak/keccak.h"
#include "common/kernel.h"

#define STATE_BYTES (KR_KECCAK_WORDS * sizeof(uint64_t))

#if KR_VECTORS

#include "common/keccak_x2/permute.h"

/* Two staggered steps permute the slow lanes once, and two groups of fast ones. */
#ifdef KR_KECCAK_FAST_LANES
#define MAX_LANES (KR_KECCAK_LANES + KR_KECCAK_FAST_LANES)
#else
#define MAX_LANES KR_KECCAK_LANES
#endif
#define HAS(lanes) ((lanes) <= KR_KECCAK_LANES || (lanes) == MAX_LANES)

typedef struct {
    KR_ALIGNED uint64_t words[KR_CEIL_DIV(MAX_LANES, KR_KECCAK_GROUP) * KR_KECCAK_GROUP_WORDS];
} states;

KR_INLINE size_t word_index(size_t lane, size_t i)
{
    return kr_keccak_state_of(lane) + i * KR_KECCAK_GROUP;
}

KR_INLINE void permute(states *s, size_t lanes)
{
#ifdef KR_KECCAK_FAST_LANES
    if (lanes == MAX_LANES) {
        /* A pair must fill a group. */
        const size_t slow = KR_KECCAK_FAST_LANES == 2 ? 4 : 0, fast = slow ? 0 : 2;
        for (size_t half = 0; half < 2; half++)
            KR_COMMON_NAME(keccak_staggered)(
                &s->words[word_index(fast + half * KR_KECCAK_FAST_LANES, 0)],
                &s->words[word_index(slow, 0)], half);
        return;
    }
#endif
    kr_keccak_permute_lanes(s->words, lanes);
}

#else

/* The most that any back end of this architecture has. */
#ifdef __x86_64__
#define KR_KECCAK_LANES 8
#elif defined(__wasm__)
#define KR_KECCAK_LANES 2
#else
#define KR_KECCAK_LANES 3
#endif
#define MAX_LANES (KR_KECCAK_LANES == 3 ? 5 : KR_KECCAK_LANES)
#define HAS(lanes) ((lanes) <= MAX_LANES)

typedef struct {
    uint64_t words[MAX_LANES * KR_KECCAK_WORDS];
} states;

KR_INLINE size_t word_index(size_t lane, size_t i)
{
    return lane * KR_KECCAK_WORDS + i;
}

KR_INLINE void permute(states *s, size_t lanes)
{
    for (size_t lane = 0; lane < lanes; lane++)
        KR_COMMON_NAME(keccak_permute)(&s->words[word_index(lane, 0)]);
}

#endif

static void setup_states(void *work, const uint8_t *random)
{
    states *s = work;
    for (size_t lane = 0; lane < MAX_LANES; lane++)
        for (size_t i = 0; i < KR_KECCAK_WORDS; i++)
            memcpy(&s->words[word_index(lane, i)], random + STATE_BYTES * lane + 8 * i, 8);
}

static size_t copy_states(uint8_t *out, const states *s, size_t lanes)
{
    for (size_t lane = 0; lane < lanes; lane++)
        for (size_t i = 0; i < KR_KECCAK_WORDS; i++)
            memcpy(out + STATE_BYTES * lane + 8 * i, &s->words[word_index(lane, i)], 8);
    return lanes * STATE_BYTES;
}

#define PERMUTE(lanes)                                                                             \
    static void run_permute_##lanes(void *work)                                                    \
    {                                                                                              \
        permute(work, lanes);                                                                      \
    }                                                                                              \
    static size_t result_permute_##lanes(uint8_t *out, const void *work)                           \
    {                                                                                              \
        return copy_states(out, work, lanes);                                                      \
    }
#define PERMUTE_ROW(lanes)                                                                         \
    {"permute-x" #lanes,    NULL, sizeof(states), setup_states, run_permute_##lanes,               \
     result_permute_##lanes}

PERMUTE(1)
PERMUTE(2)
#if KR_KECCAK_LANES >= 3
PERMUTE(3)
#endif
#if HAS(4)
PERMUTE(4)
#endif
#if KR_KECCAK_LANES == 3 && HAS(5)
PERMUTE(5)
#endif
#if KR_KECCAK_LANES >= 8
PERMUTE(8)
#endif

/* Each lane squeezes the stated length from a seed of its own. The lengths are those of the
 * matrices of LightSaber, Saber and FireSaber. */
#define SEED_BYTES 32
#define STREAMS KR_KECCAK_LANES
#define OUT_BYTES (KR_KECCAK_LANES < 4 ? 2 * 6656 : 4 * 3744)

struct streams {
    uint8_t seeds[STREAMS][SEED_BYTES];
    uint8_t out[OUT_BYTES];
};

_Static_assert(OUT_BYTES <= KR_KERNEL_RESULT_BYTES, "the streams must fit a result");

static void setup_seeds(void *work, const uint8_t *random)
{
    struct streams *w = work;
    memcpy(w->seeds, random, sizeof w->seeds);
}

/* Meson names the runner with the most lanes that advance in step. */
kr_hash_runner KR_KECCAK_IN_STEP;

static void squeeze(struct streams *w, uint16_t bytes, size_t lanes)
{
    struct kr_hash_job jobs[STREAMS];
    for (size_t i = 0; i < lanes; i++)
        jobs[i] = (struct kr_hash_job){KR_SHAKE128, .head = w->seeds[i], .head_bytes = SEED_BYTES,
                                       .out = w->out + i * bytes, .out_bytes = bytes};
    kr_hash_runner *const runners[] = {KR_COMMON_NAME(keccak), KR_KECCAK_IN_STEP};
    runners[lanes > 1](jobs, lanes);
}

static size_t copy_streams(uint8_t *out, const struct streams *w, size_t bytes)
{
    memcpy(out, w->out, bytes);
    return bytes;
}

#define SHAKE(bytes, lanes)                                                                        \
    _Static_assert((lanes) <= STREAMS && (lanes) * (bytes) <= OUT_BYTES, "too much output");       \
    static void run_shake_##bytes##_##lanes(void *work)                                            \
    {                                                                                              \
        squeeze(work, bytes, lanes);                                                               \
    }                                                                                              \
    static size_t result_shake_##bytes##_##lanes(uint8_t *out, const void *work)                   \
    {                                                                                              \
        return copy_streams(out, work, (size_t)(lanes) * (bytes));                                 \
    }
#define SHAKE_ROW(bytes, lanes)                                                                    \
    {"shake128-" #bytes "-x" #lanes, NULL,                                                         \
     sizeof(struct streams),         setup_seeds,                                                  \
     run_shake_##bytes##_##lanes,    result_shake_##bytes##_##lanes}

SHAKE(1664, 1)
SHAKE(1664, 2)
SHAKE(3744, 1)
SHAKE(3744, 2)
SHAKE(6656, 1)
SHAKE(6656, 2)
#if KR_KECCAK_LANES >= 3
SHAKE(1664, 3)
SHAKE(3744, 3)
#endif
#if KR_KECCAK_LANES >= 4
SHAKE(1664, 4)
SHAKE(3744, 4)
#endif
#if KR_KECCAK_LANES >= 8
SHAKE(1664, 8)
#endif

const struct kr_kernel KR_COMMON_NAME(keccak_kernels)[] = {
    PERMUTE_ROW(1),     PERMUTE_ROW(2),
#if KR_KECCAK_LANES >= 3
    PERMUTE_ROW(3),
#endif
    SHAKE_ROW(1664, 1), SHAKE_ROW(1664, 2), SHAKE_ROW(3744, 1),
    SHAKE_ROW(3744, 2), SHAKE_ROW(6656, 1), SHAKE_ROW(6656, 2),
#if KR_KECCAK_LANES >= 3
    SHAKE_ROW(1664, 3), SHAKE_ROW(3744, 3),
#endif
#if HAS(4)
    PERMUTE_ROW(4),
#endif
#if KR_KECCAK_LANES == 3 && HAS(5)
    PERMUTE_ROW(5),
#endif
#if KR_KECCAK_LANES >= 4
    SHAKE_ROW(1664, 4), SHAKE_ROW(3744, 4),
#endif
#if KR_KECCAK_LANES >= 8
    PERMUTE_ROW(8),     SHAKE_ROW(1664, 8),
#endif
    {.name = NULL},
};
