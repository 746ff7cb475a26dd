#include "harness/probe/probe.h"
#include "harness/support/text.h"

int main(int argc, char **argv)
{
    kr_print_whole_lines();
    const int taken = kr_probe_hide_features(argc - 1, argv + 1);
    argv[taken] = argv[0];
    return kr_probe_main(argc - taken, argv + taken, "");
}
