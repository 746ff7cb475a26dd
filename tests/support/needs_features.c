/* Linked into a test, this skips it on a processor that lacks the KR_CPU_ bits FEATURES. It runs
 * before main, whose very first instruction may need them. */
#include <stdlib.h>

#include "common/cpu.h"

enum { SKIPPED = 77 };

__attribute__((constructor)) static void skip_without_features(void)
{
    if (FEATURES & ~kr_cpu_features())
        exit(SKIPPED);
}
