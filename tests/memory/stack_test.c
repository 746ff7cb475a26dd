/* Each operation runs on a thread with 128 KiB of stack, which is musl's default. It also keeps
 * within the 96 KiB that docs/library.md promises.
 *
 * Usage: test-memory-stack [EXCHANGES [PATTERN...]] */
#include <pthread.h>

#include "tests/memory/exchange.h"
#include "tests/memory/fault.h"
#include "tests/memory/planted.h"
#include "tests/support/fence.h"

enum { STACK_BYTES = 128 << 10, PROMISED_BYTES = 96 << 10, PAINT = 0x5a };
enum { GUARD_BYTES = 1 << 20 }; /* too wide for a frame to step over */

static uint8_t *stack;
static unsigned long exchanges;
static size_t deepest;

static void *run(void *argument)
{
    static struct exchange exchange;
    const kemrank_kem *kem = argument;
    on_fault_say("%s overflows its stack\n", kem->id);
    for (unsigned long seed = 0; seed < exchanges; seed++) {
        complete(&exchange, kem, seed);
        repeat_prepared(&exchange, kem);
    }

    const volatile uint8_t *lowest = stack;
    while (*lowest == PAINT)
        lowest++;
    const size_t used = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest;
    EXPECT(used <= PROMISED_BYTES, "%s takes more stack than promised: %zu bytes", kem->id, used);
    deepest = used > deepest ? used : deepest;
    return NULL;
}

static void check(const kemrank_kem *kem)
{
    pthread_attr_t attributes;
    pthread_t thread;
    memset(stack, PAINT, STACK_BYTES);
    EXPECT(!pthread_attr_init(&attributes) &&
               !pthread_attr_setstack(&attributes, stack, STACK_BYTES) &&
               !pthread_create(&thread, &attributes, run, (void *)kem) &&
               !pthread_join(thread, NULL),
           "no thread");
    pthread_attr_destroy(&attributes);
}

static size_t planted_bytes;

static void take_stack(uint8_t *ss, const uint8_t *ct, size_t ct_bytes)
{
    volatile uint8_t frame[planted_bytes];
    (void)ct, (void)ct_bytes;
    frame[0] = 0;
    ss[0] ^= frame[0];
}

int main(int argc, char **argv)
{
    exchanges = choose(argc, argv, 1);
    stack = test_fence(GUARD_BYTES + STACK_BYTES).start + GUARD_BYTES;
    EXPECT(mprotect(stack - GUARD_BYTES, GUARD_BYTES, PROT_NONE) == 0, "mprotect failed");

    planted_bytes = STACK_BYTES;
    expect_caught(check, plant(next_chosen(NULL), take_stack), "overflows its stack");
    planted_bytes = PROMISED_BYTES;
    expect_caught(check, plant(next_chosen(NULL), take_stack), "more stack than promised");

    FOR_EACH_CHOSEN (kem)
        check(kem);
    printf("%zu bytes is the deepest stack\n", deepest);
    return 0;
}
