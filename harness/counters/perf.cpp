// Linux's perf_event_open, counting this thread's cycles in user mode.
#include "harness/counters/counter.hpp"

#ifdef __linux__
#include <linux/perf_event.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#endif

namespace kemrank
{

#ifdef __linux__
namespace
{

class Perf final : public Counter
{
  public:
    Perf(int descriptor, Unit unit) : Counter(unit), descriptor(descriptor) {}
    ~Perf() override { close(descriptor); }

    std::uint64_t read() override
    {
        struct {
            std::uint64_t value, enabled, running;
        } record{};
        if (::read(descriptor, &record, sizeof record) != sizeof record)
            return fail("the event is not scheduled; another program may hold the counters");
        const std::uint64_t missed = record.enabled - record.running;
        if (missed != std::exchange(missed_before, missed))
            return fail("the event was multiplexed");
        return record.value;
    }

    Code fault_code() const override { return code::busy; }

  private:
    int descriptor;
    std::uint64_t missed_before = 0;
};

// Whether a list such as "0-3,6" holds `cpu`.
bool holds(const std::string &list, int cpu)
{
    for (const char *at = list.c_str(); *at;) {
        char *end = nullptr;
        const long low = std::strtol(at, &end, 10);
        if (end == at)
            break;
        const long high = *end == '-' ? std::strtol(end + 1, &end, 10) : low;
        if (low <= cpu && cpu <= high)
            return true;
        at = *end ? end + 1 : end;
    }
    return false;
}

// Each type of core has its own PMU, and an event opened on another's never counts.
void aim_at_own_core(perf_event_attr &attributes, const System &system)
{
    const std::string prefix = "event=";
    for (const std::string &pmu : system.list("/sys/bus/event_source/devices")) {
        if (!holds(system.read(pmu + "/cpus"), system.cpu))
            continue;
        for (const char *name : {"cpu_cycles", "cpu-cycles", "cycles"}) {
            const std::string event = system.read(pmu + "/events/" + name);
            if (event.rfind(prefix, 0) == 0 && event.find(',') == std::string::npos) {
                attributes.type = std::strtoul(system.read(pmu + "/type").c_str(), nullptr, 10);
                attributes.config = std::strtoull(event.c_str() + prefix.size(), nullptr, 0);
                return;
            }
        }
    }
}

Refusal perf_refusal(int error, const System &system)
{
    const std::string said = std::string("perf_event_open: ") + std::strerror(error);
    if (error == ENOENT || error == ENODEV || error == EOPNOTSUPP)
        return {code::absent,
                said + "; the kernel offers no cycle counter, as in most virtual machines"};
    if (error == ENOSYS)
        return {code::absent, said + "; this kernel or emulator has no perf events"};
    if (error != EACCES && error != EPERM)
        return {error == EBUSY ? code::busy : code::failed, said};
    const std::string level = system.read("/proc/sys/kernel/perf_event_paranoid");
    if (std::strtol(level.c_str(), nullptr, 10) > 2)
        return {code::paranoid,
                said + "; kernel.perf_event_paranoid is " + level + ", and must be 2 or less"};
    return {code::forbidden, said + "; a container or security policy forbids it"};
}

} // namespace

std::unique_ptr<Counter> open_perf(const System &system)
{
    perf_event_attr attributes{};
    attributes.size = sizeof attributes;
    attributes.type = PERF_TYPE_HARDWARE;
    attributes.config = PERF_COUNT_HW_CPU_CYCLES;
    attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    attributes.pinned = 1;
    attributes.exclude_kernel = 1;
    attributes.exclude_hv = 1;
    attributes.exclude_guest = 1; // Apple's PMU refuses an event without this.
    aim_at_own_core(attributes, system);
    const int descriptor = system.open_event(attributes);
    if (descriptor < 0)
        throw perf_refusal(errno, system);
    // The unit follows the event that was opened. The kernel's software events count no cycles.
    return std::make_unique<Perf>(descriptor,
                                  attributes.type == PERF_TYPE_SOFTWARE ? Unit::ns : Unit::cycles);
}
#else
std::unique_ptr<Counter> open_perf(const System & /*system*/)
{
    throw Refusal(code::other_system, "it needs Linux");
}
#endif

} // namespace kemrank
