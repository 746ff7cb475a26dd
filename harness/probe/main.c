#include "harness/probe/probe.h"
#include "harness/support/text.h"

int main(int argc, char **argv)
{
    kr_print_whole_lines();
    return kr_probe_main(argc, argv, "");
}
