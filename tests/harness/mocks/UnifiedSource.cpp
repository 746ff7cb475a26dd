// The mocks' C++ as one unit, like harness/timing/UnifiedSource.cpp.
#undef _FORTIFY_SOURCE // It would inline its own read, in place of that of linux.cpp.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "tests/harness/mocks/linux.cpp"
#include "tests/harness/mocks/macos.cpp"
#include "tests/harness/mocks/main.cpp"
#include "tests/harness/mocks/papi.cpp"
// NOLINTEND(bugprone-suspicious-include)
