// Stands in for harness/timing/this_system.cpp.
//
//   MOCK_SYSTEM  linux, or a Mac: apple, intel or rosetta
//   MOCK_USER    root, or anything else
//   MOCK_CLOCK   works or frozen, for a clock beside a processor of 2 GHz; otherwise the real one
#include "harness/timing/this_system.hpp"
#include "tests/harness/mocks/systems.hpp"

#define settle_on_this_system real_system
// NOLINTNEXTLINE(bugprone-suspicious-include): to wrap it under a new name
#include "harness/timing/this_system.cpp"
#undef settle_on_this_system

kemrank::System kemrank::settle_on_this_system()
{
    System system = real_system();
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
    (system.macos ? mock_macos : mock_linux)(system);
    return system;
}
