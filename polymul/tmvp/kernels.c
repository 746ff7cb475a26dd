/* The Toeplitz multiplier's base products on their own, in batches like those of `toom`.
 *
 * NEON's multiplier has the same instructions inline, between those of its inner splits. The one
 * of `ref` has the same loop, on a larger side. On x86 and Wasm, a back end lists only the side
 * that fills its vectors. */
#include <string.h>

#include "common/kernel.h"
#include "polymul/tmvp/header.h"
#include "polymul/tmvp/ref/leaf.h"

#if KR_NEON
#include TMVP_PATH(saber, leaves)
#elif KR_VECTORS
#include "polymul/tmvp/x86_wasm/leaf.h"
#endif

#ifdef __x86_64__
enum { BATCH = 16, MAX_SIDE = 32 };
#else
enum { BATCH = 8, MAX_SIDE = 16 };
#endif

struct work {
    uint16_t matrices[BATCH][2 * MAX_SIDE], vectors[BATCH][MAX_SIDE], products[BATCH][MAX_SIDE];
};

static void setup(void *work, const uint8_t *random)
{
    memcpy(work, random, sizeof(struct work));
}

KR_INLINE void run(struct work *w, size_t side)
{
    for (size_t i = 0; i < BATCH; i++) {
#if KR_NEON
        if (side == MAX_SIDE)
            leaf_16(w->products[i], w->vectors[i], w->matrices[i]);
        else
            leaf_8(w->products[i], w->vectors[i], w->matrices[i]);
#elif KR_VECTORS
        const kr_u16v vector = swap_pairs(kr_load_u16(w->vectors[i]));
        (void)side;
        kr_store_u16(w->products[i], leaf((const kr_u16v *)w->matrices[i], &vector));
#else
        memset(w->products[i], 0, side * sizeof(uint16_t));
        add_leaf(w->products[i], w->matrices[i], w->vectors[i], side);
#endif
    }
}

#if !KR_X86
static void run_8(void *work)
{
    run(work, 8);
}
#endif

#if KR_X86 != 512 && !KR_WASM
static void run_16(void *work)
{
    run(work, 16);
}
#endif

#if defined(__x86_64__) && KR_X86 != 256
static void run_32(void *work)
{
    run(work, 32);
}
#endif

static size_t result(uint8_t *out, const void *work)
{
    const struct work *w = work;

    memcpy(out, w->products, sizeof w->products);
    return sizeof w->products;
}

const struct kr_kernel KR_RING_NAME(tmvp_kernels)[] = {
#if !KR_X86
    {"toeplitz-8x8", NULL, sizeof(struct work), setup, run_8, result},
#endif
#if KR_X86 != 512 && !KR_WASM
    {"toeplitz-16x16", NULL, sizeof(struct work), setup, run_16, result},
#endif
#if defined(__x86_64__) && KR_X86 != 256
    {"toeplitz-32x32", NULL, sizeof(struct work), setup, run_32, result},
#endif
    {.name = NULL},
};
