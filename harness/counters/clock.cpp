// The monotonic clock. It counts time, whatever its ticks are, and so never gives cycles.
#include <ctime>

#include "harness/counter.hpp"

namespace kemrank
{
namespace
{

class Clock final : public Counter
{
  public:
    Clock() : Counter(Unit::ns) {}

    std::uint64_t read() override
    {
        // The plain monotonic clock is slewed on Linux, and rounds to microseconds on macOS.
        timespec now{};
        if (clock_gettime(CLOCK_MONOTONIC_RAW, &now) != 0)
            return fail("the clock could not be read");
        return static_cast<std::uint64_t>(now.tv_sec) * 1000000000U + now.tv_nsec;
    }
};

} // namespace

std::unique_ptr<Counter> open_clock(const System & /*system*/)
{
    return std::make_unique<Clock>();
}

} // namespace kemrank
