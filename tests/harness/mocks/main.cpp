// The harness's commands, on a mocked system.
//
//   MOCK_SYSTEM  linux, or a Mac: apple, intel or rosetta
//   MOCK_USER    root, or anything else
//   MOCK_PAPI    absent or static, for a build without it; otherwise as in papi.cpp
//   MOCK_CLOCK   works or frozen, for a clock beside a processor of 2 GHz; otherwise the real one
#include "harness/timing/commands.hpp"
#include "harness/timing/this_system.hpp"
#include "tests/harness/mocks/systems.hpp"

namespace
{

kemrank::System settle_on_a_mocked_system()
{
    kemrank::System system = kemrank::settle_on_this_system();
    system.static_link = mock_is("PAPI", "static");
    system.papi &= !system.static_link && !mock_is("PAPI", "absent");
    system.root = mock_is("USER", "root");
    system.macos = !mock_is("SYSTEM", "linux");
    if (!mock_is("CLOCK", ""))
        system.get_time = [](clockid_t /*clock*/, timespec *now) {
            std::uint64_t cycles = 0;
            const bool read = mock_read("CLOCK", &cycles);
            now->tv_sec = static_cast<time_t>(cycles / 2 / 1000000000);
            now->tv_nsec = static_cast<long>(cycles / 2 % 1000000000);
            return read ? 0 : -1;
        };
    (system.macos ? kemrank::mock_macos : kemrank::mock_linux)(system);
    return system;
}

} // namespace

int main(int argc, char **argv)
{
    return kemrank::run_command(argc, argv, settle_on_a_mocked_system);
}
