/* Digests the jumps and memory accesses of an emulated call. tracer.py mirrors the structures. */
#include <stdint.h>

enum { WINDOW_LOG = 16, WINDOW = 1 << WINDOW_LOG, MOST_WINDOWS = 1 << 20 };

struct event {
    uint64_t pc, is_jump, address;
};

/* Events are digested in windows, so that a second run can keep just the one that differs. */
struct tracer {
    uint64_t pc, events, kept_window;
    uint64_t digests[MOST_WINDOWS];
    struct event kept[WINDOW];
};

/* Each step is a bijection of the digest, so one differing address always changes it. */
static void record(struct tracer *t, uint64_t is_jump, uint64_t address)
{
    const uint64_t window = t->events >> WINDOW_LOG;
    uint64_t *digest = &t->digests[window & (MOST_WINDOWS - 1)];
    const uint64_t mixed = (*digest ^ address ^ t->pc << 32 ^ is_jump << 63) * 0x9e3779b97f4a7c15U;
    *digest = mixed ^ mixed >> 29;
    if (window == t->kept_window)
        t->kept[t->events & (WINDOW - 1)] = (struct event){t->pc, is_jump, address};
    t->events++;
}

/* Unicorn's hooks. */

void tracer_on_instruction(void *uc, uint64_t pc, uint32_t size, struct tracer *t)
{
    (void)uc;
    if (pc != t->pc + size)
        record(t, 1, pc);
    t->pc = pc;
}

void tracer_on_memory(void *uc, int type, uint64_t address, int size, int64_t value,
                      struct tracer *t)
{
    (void)uc, (void)type, (void)size, (void)value;
    record(t, 0, address);
}
