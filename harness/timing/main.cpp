#include "harness/timing/commands.hpp"
#include "harness/timing/this_system.hpp"

int main(int argc, char **argv)
{
    return kemrank::run_command(argc, argv, kemrank::settle_on_this_system);
}
