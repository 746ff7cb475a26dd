// Stands in for harness/system.cpp.
//
//   MOCK_SYSTEM  linux, or a Mac: apple, intel or rosetta
//   MOCK_USER    root, or anything else
#include "tests/harness/mocks/systems.hpp"

#define settle_on_this_system real_system
#include "harness/system.cpp" // NOLINT(bugprone-suspicious-include): to wrap it under a new name
#undef settle_on_this_system

kemrank::System kemrank::settle_on_this_system()
{
    System system = real_system();
    system.root = mock_is("USER", "root");
    system.macos = !mock_is("SYSTEM", "linux");
    (system.macos ? mock_macos : mock_linux)(system);
    return system;
}
