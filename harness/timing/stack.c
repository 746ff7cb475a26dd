#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness/timing/profile.h"
#include "harness/workloads/workload.h"

#define STACK_BYTES ((size_t)2 << 20)
#define PAGE_BYTES ((size_t)1 << 16) /* a multiple of every system's page */
#define PAINT 0x5a

struct trial {
    void *workload;
    const uint8_t *bottom;
    size_t bytes;
};

/* Looks at the paint before returning, since a thread's exit uses the stack too. */
static void *run_trial(void *argument)
{
    struct trial *trial = argument;
    if (kr_workload_run(trial->workload))
        return NULL;
    const volatile uint8_t *lowest = trial->bottom;
    while (*lowest == PAINT)
        lowest++;
    const uintptr_t top = (uintptr_t)__builtin_frame_address(0);
    if (lowest != trial->bottom && top > (uintptr_t)lowest)
        trial->bytes = top - (uintptr_t)lowest;
    return NULL;
}

size_t kr_stack_bytes(void *workload)
{
    /* A first call may enter the dynamic linker, whose stack is not the library's. */
    if (kr_workload_run(workload))
        return 0;
    uint8_t *stack = aligned_alloc(PAGE_BYTES, STACK_BYTES);
    struct trial trial = {workload, stack, 0};
    pthread_attr_t attributes;
    pthread_t thread;
    if (stack && pthread_attr_init(&attributes) == 0) {
        memset(stack, PAINT, STACK_BYTES);
        if (pthread_attr_setstack(&attributes, stack, STACK_BYTES) == 0 &&
            pthread_create(&thread, &attributes, run_trial, &trial) == 0)
            pthread_join(thread, NULL);
        pthread_attr_destroy(&attributes);
    }
    free(stack);
    return trial.bytes;
}
