#include "tests/saber/main.h"
#include "common/cpu.h"

enum { SKIPPED = 77 };

int main(void)
{
    if (FEATURES & ~kr_cpu_features())
        return SKIPPED;
    run_test();
    return 0;
}
