// The fixed control: a workload that no change to the library touches.
#ifndef KR_CONTROL_HPP
#define KR_CONTROL_HPP

#include "harness/timing/sampler.hpp"

namespace kemrank
{

// Between two runs on a clock, this row tells a slower machine from slower code.
Row fixed_control();

} // namespace kemrank

#endif
