// The monotonic clock. It counts time, whatever its ticks are, and so never gives cycles.
#include <ctime>

#include "harness/counters/counter.hpp"

namespace kemrank
{
namespace
{

class Clock final : public Counter
{
  public:
    explicit Clock(const System &system) : Counter(Unit::ns), get_time(system.get_time) {}

    std::uint64_t read() override
    {
        // The plain monotonic clock is slewed on Linux, and rounds to microseconds on macOS.
        timespec now{};
        if (get_time(CLOCK_MONOTONIC_RAW, &now) != 0)
            return fail("the clock could not be read");
        return static_cast<std::uint64_t>(now.tv_sec) * 1000000000U + now.tv_nsec;
    }

  private:
    decltype(System::get_time) get_time;
};

} // namespace

std::unique_ptr<Counter> open_clock(const System &system)
{
    return std::make_unique<Clock>(system);
}

} // namespace kemrank
