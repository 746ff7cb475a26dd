/* NTRU's kernels against their definitions, for the set and back end that ID names. */
#include <kemrank.h>

#include "tests/ntru/cases.h"

enum { SKIPPED = 77 };

int main(void)
{
    if (!kemrank_find(ID)) {
        puts("this CPU cannot run " ID);
        return SKIPPED;
    }
    test_sampling();
    test_packing();
    test_arithmetic();
    return 0;
}
