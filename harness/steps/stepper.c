#include "harness/steps/stepper.h"

#include <cpuid.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "common/base.h"

enum { TRAP_FLAG = 0x100, INT3 = 0xcc, PAGE_BYTES = 4096 };

static kr_step_observer *volatile observe;
static struct kr_stops planted;
static uint8_t displaced[KR_COUNT(planted.at)];

static volatile uint8_t *code_at(uintptr_t address)
{
    return (volatile uint8_t *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static bool make_writable(uintptr_t address)
{
    static uintptr_t pages[1024]; /* some that already are */
    const uintptr_t page = address / PAGE_BYTES;
    if (pages[page % KR_COUNT(pages)] == page)
        return true;
    /* NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): breakpoints are written into code */
    if (mprotect((void *)code_at(page * PAGE_BYTES), PAGE_BYTES,
                 PROT_READ | PROT_WRITE | PROT_EXEC))
        return false;
    pages[page % KR_COUNT(pages)] = page;
    return true;
}

static void plant(struct kr_stops stops)
{
    for (size_t i = 0; i < stops.count; i++)
        if (!make_writable(stops.at[i]))
            return;
    planted = stops;
    for (size_t i = 0; i < stops.count; i++) {
        displaced[i] = *code_at(stops.at[i]);
        *code_at(stops.at[i]) = INT3;
    }
}

static void uproot(void)
{
    for (; planted.count; planted.count--)
        *code_at(planted.at[planted.count - 1]) = displaced[planted.count - 1];
}

/* The kernel clears the trap flag for a handler, and restores the flags on return. */
static void on_trap(int number, siginfo_t *details, void *context)
{
    (void)number;
    (void)details;
    mcontext_t *registers = &((ucontext_t *)context)->uc_mcontext;
    registers->gregs[REG_RIP] -= planted.count > 0; /* back over the breakpoint */
    registers->gregs[REG_EFL] &= ~TRAP_FLAG;
    uproot();
    if (observe) {
        plant(observe(registers));
        registers->gregs[REG_EFL] |= planted.count ? 0 : TRAP_FLAG;
    }
}

void kr_step_through(void (*run)(void), kr_step_observer *observer)
{
    static uint8_t room[1 << 18];
    const stack_t stack = {.ss_sp = room, .ss_size = sizeof room};
    const struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    if (sigaltstack(&stack, NULL) || sigaction(SIGTRAP, &action, NULL))
        abort();
    observe = observer;
    __asm__ volatile("int3" : : : "memory");
    run();
    observe = NULL;
    __asm__ volatile("int3" : : : "memory"); /* which clears any stops that are left */
}

/* The parts of the area in which XSAVE keeps registers. */
enum part { XMM = 1, YMM_HIGH = 2, MASKS = 5, ZMM_HIGH = 6, ZMM_16_TO_31 = 7 };

static uint64_t saved_word(const mcontext_t *registers, enum part part, size_t index)
{
    enum { LAYOUT_LEAF = 0xd, XMM_OFFSET = 160, PARTS_IN_USE_OFFSET = 512 };
    static unsigned offsets[ZMM_16_TO_31 + 1] = {[XMM] = XMM_OFFSET};
    const uint8_t *area = (const uint8_t *)registers->fpregs;
    if (!(area[PARTS_IN_USE_OFFSET] >> part & 1))
        return 0;
    unsigned unused = 0;
    if (!offsets[part])
        __get_cpuid_count(LAYOUT_LEAF, part, &unused, &offsets[part], &unused, &unused);
    uint64_t word = 0;
    memcpy(&word, area + offsets[part] + index * sizeof word, sizeof word);
    return word;
}

uint64_t kr_step_word(const mcontext_t *registers, unsigned word)
{
    enum { FIRST_MASK = 16, FIRST_VECTOR = 24 };
    static const uint8_t general[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                      REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                      REG_R12, REG_R13, REG_R14, REG_R15};
    if (word < FIRST_MASK)
        return (uint64_t)registers->gregs[general[word]];
    if (word < FIRST_VECTOR)
        return saved_word(registers, MASKS, word - FIRST_MASK);
    const size_t vector = (word - FIRST_VECTOR) / 8, lane = (word - FIRST_VECTOR) % 8;
    if (vector >= 16)
        return saved_word(registers, ZMM_16_TO_31, 8 * (vector - 16) + lane);
    if (lane >= 4)
        return saved_word(registers, ZMM_HIGH, 4 * vector + lane - 4);
    return saved_word(registers, lane < 2 ? XMM : YMM_HIGH, 2 * vector + lane % 2);
}
