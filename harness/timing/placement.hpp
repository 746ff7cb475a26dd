// Which core the thread should run on, and whether it stayed there.
#ifndef KR_PLACEMENT_HPP
#define KR_PLACEMENT_HPP

#include "harness/support/system.hpp"

namespace kemrank
{

// The fastest of the `allowed` Linux cores, and `current` if it is as fast as any.
int fastest_core(const System &system, const std::vector<int> &allowed, int current);

// Says how the thread has strayed since the last call. Null if it has not, or that does not show.
using Strayed = std::function<const char *()>;

// Sees a move to another core on Linux, and time on an efficiency core from macOS 13.
Strayed watch_placement(const System &system);

} // namespace kemrank

#endif
