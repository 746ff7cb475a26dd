/* Runs a function, and then zeroes the stack that it used.
 *
 * That reaches what kr_wipe cannot name: spilled registers, and the scratch of every callee. C
 * cannot ask how deep a call went, so the caller gives the size of the buffers that it knows, and a
 * margin covers the rest. `kemrank check --constant-time` shows whether that suffices in a build.
 */
#ifndef KR_WIPE_STACK_H
#define KR_WIPE_STACK_H

#include "common/quotient.h"

/* Unoptimised code, and SIMDe, give every vector expression a slot of its own. */
#if defined(__OPTIMIZE__) && !defined(KR_SIMDE)
#define KR_WIPE_MARGIN 768
#else
#define KR_WIPE_MARGIN (KR_VECTORS ? 48 << 10 : 4 << 10)
#endif

/* Bytes to add, for a compiler that needs more. */
#ifndef KR_WIPE_EXTRA
#define KR_WIPE_EXTRA 0
#endif

/* The most by which the frame of kr_zero_stack can start below that of another callee. */
#define KR_WIPE_GAP 192

typedef int kr_secret_work(void *context);

/* Zeroes the general registers that a call need not preserve. A compiler may push any of them, dead
 * or not, to align a frame, which would put a secret back on the stack. */
KR_INLINE void kr_zero_registers(void)
{
#if defined(__x86_64__)
    __asm__ volatile(".irp r, eax, ecx, edx, esi, edi, r8d, r9d, r10d, r11d\n"
                     "xor %%\\r, %%\\r\n"
                     ".endr" ::
                         : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc");
#elif defined(__aarch64__)
    __asm__ volatile(".irp r, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17\n"
                     "mov x\\r, #0\n"
                     ".endr" ::
                         : "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
                           "x12", "x13", "x14", "x15", "x16", "x17");
#endif
}

static KR_NOINLINE int kr_call_below_gap(kr_secret_work *work, void *context)
{
    uint8_t gap[KR_WIPE_GAP];
    __asm__ volatile("" : "+r"(work) : "r"(gap) : "memory"); /* so that `work` is not inlined */
    const int result = work(context);
    kr_zero_registers();
    __asm__ volatile("" : : "r"(gap) : "memory");
    return result;
}

/* Plain stores, since memset may clear by `dc zva`, which the cycle model counts as free. */
static KR_VARIABLE_FRAME KR_NOINLINE void kr_zero_stack(size_t bytes)
{
    typedef uint64_t block __attribute__((vector_size(KR_X86 ? 32 : 16)));
    enum { RUN = 8 };
    const size_t count = KR_CEIL_DIV(bytes, RUN * sizeof(block)) * RUN;
    block area[count];
    for (volatile block *run = area; run < area + count; run += RUN) {
        KR_UNROLL
        for (size_t i = 0; i < RUN; i++)
            run[i] = (block){0};
    }
}

/* Returns work(context). `bytes` is the most that its buffers and its callees' take at one time. */
KR_INLINE int kr_call_and_wipe(kr_secret_work *work, void *context, size_t bytes)
{
    const int result = kr_call_below_gap(work, context);
    kr_zero_stack(KR_WIPE_GAP + bytes + KR_WIPE_MARGIN + KR_WIPE_EXTRA);
    return result;
}

#endif
