/* One back end's kr_stack_wiper. */
#include "common/ct.h"
#include "common/stack.h"

/* Unoptimised code, and SIMDe, give every vector expression a slot of its own. */
#if !defined(__OPTIMIZE__) || defined(KR_SIMDE)
#define MARGIN (KR_VECTORS ? 68 << 10 : 8 << 10)
#elif KR_X86 == 512 /* whose spills are large, and which few machines can check */
#define MARGIN 4096
#elif !KR_VECTORS /* whose small buffers and spills are the compiler's choice */
#define MARGIN 5120
#elif defined(__clang__) && !KR_WASM /* whose frames around our kernels are the larger */
#define MARGIN 1280
#else
#define MARGIN 768
#endif

/* Bytes to add, for a compiler that needs more. */
#ifndef KR_WIPE_EXTRA
#define KR_WIPE_EXTRA 0
#endif

kr_stack_wiper KR_COMMON_NAME(wipe_stack);

/* Plain stores, since memset may clear by `dc zva`, whose cost the cycle model does not know. */
KR_VARIABLE_FRAME KR_NOINLINE void KR_COMMON_NAME(wipe_stack)(size_t bytes)
{
    typedef uint64_t block __attribute__((vector_size(KR_X86 ? KR_X86 / 8 : 16)));
    enum { RUN = 8 };
    const size_t count = KR_CEIL_DIV(bytes + MARGIN + KR_WIPE_EXTRA, RUN * sizeof(block)) * RUN;
    block area[count];
#ifdef __wasm__
    kr_wipe(area, sizeof area); /* one `memory.fill` */
#else
    for (volatile block *run = area; run < area + count; run += RUN) {
        KR_UNROLL
        for (size_t i = 0; i < RUN; i++)
            run[i] = (block){0};
    }
#endif
}
