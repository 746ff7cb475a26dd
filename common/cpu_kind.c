#include "common/cpu_kind.h"

#ifdef __x86_64__
#include <cpuid.h>
#include <stdatomic.h>
#include <string.h>

/* A virtual machine traps `cpuid`, so its answers are kept. Racing threads store the same words. */
static atomic_uint vendor[3], signature;

static void ask(void)
{
    unsigned a = 0, b = 0, c = 0, d = 0;
    __cpuid(0, a, b, c, d);
    vendor[0] = b;
    vendor[1] = d;
    vendor[2] = c;
    __cpuid(1, a, b, c, d);
    signature = a;
}

struct kr_cpu_kind kr_cpu_kind(void)
{
    if (!signature)
        ask();
    const unsigned letters[3] = {vendor[0], vendor[1], vendor[2]}, word = signature;
    struct kr_cpu_kind kind = {.family = word >> 8 & 15, .model = word >> 4 & 15};
    memcpy(kind.vendor, letters, sizeof letters);
    if (kind.family == 15)
        kind.family += word >> 20 & 255;
    if (kind.family >= 6)
        kind.model |= word >> 12 & 0xF0;
    return kind;
}

#else

struct kr_cpu_kind kr_cpu_kind(void)
{
    return (struct kr_cpu_kind){.family = 0};
}

#endif
