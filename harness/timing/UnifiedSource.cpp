// The harness's C++ as one unit, since its standard headers take longer to compile than its code.
// Clang's analyser looks into included sources only under a file name with "UnifiedSource" in it.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "harness/counters/clock.cpp"
#include "harness/counters/counter.cpp"
#include "harness/counters/kperf.cpp"
#include "harness/counters/papi.cpp"
#include "harness/counters/perf.cpp"
#include "harness/counters/selfcounts.cpp"
#include "harness/timing/commands.cpp"
#include "harness/timing/control.cpp"
#include "harness/timing/placement.cpp"
#include "harness/timing/sampler.cpp"
#include "harness/timing/this_system.cpp"
// NOLINTEND(bugprone-suspicious-include)
