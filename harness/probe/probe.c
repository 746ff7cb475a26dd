#include "harness/probe/probe.h"

#include <string.h>

#include "harness/support/text.h"
#include "harness/workloads/workload.h"

int kr_probe_main(int argc, char **argv, const char *more_usage)
{
    if (argc == 2 && strcmp(argv[1], "list") == 0)
        return kr_probe_list();
    if (argc == 2 && strcmp(argv[1], "features") == 0)
        return kr_probe_features();
    if (argc == 3 && strcmp(argv[1], "answer") == 0)
        return kr_probe_answer(argv[2]);
    if (argc == 3 && strcmp(argv[1], "compare") == 0)
        return kr_probe_compare(kr_number(argv[2], "CASES", 2, KR_MAX_POOL));
    kr_refuse("usage: %s [--without FEATURE]... list | features | answer ID | compare CASES%s",
              argv[0], more_usage);
}
