#include "harness/timing/placement.hpp"

#include <cstdlib>
#include <utility>

#include "harness/counters/selfcounts.hpp"

namespace kemrank
{
namespace
{

Strayed watch_efficiency_cores(const System &system)
{
    using selfcounts::Counts;
    selfcounts::Call *call = nullptr;
    const std::uint32_t types = system.sysctl("hw.nperflevels");
    if (types < 2 || !system.bind(call, nullptr, selfcounts::symbol))
        return [] { return nullptr; };
    return [call, counts = std::vector<Counts>(types), before = std::uint64_t{0}]() mutable {
        std::uint64_t cycles = 0;
        if (call(selfcounts::per_core_type, counts.data(), counts.size() * sizeof(Counts)) == 0)
            for (std::size_t type = 1; type < counts.size(); type++)
                cycles += counts[type].cycles;
        return cycles != std::exchange(before, cycles) ? "it ran on an efficiency core" : nullptr;
    };
}

} // namespace

int fastest_core(const System &system, const std::vector<int> &allowed, int current)
{
    int best = -1;
    std::pair<long, long> best_speed{-1, -1};
    for (const int cpu : allowed) {
        const auto number = [&](const char *file) {
            const std::string path = "/sys/devices/system/cpu/cpu" + std::to_string(cpu) + file;
            return std::strtol(system.read(path).c_str(), nullptr, 10);
        };
        const std::pair speed{number("/cpu_capacity"), number("/cpufreq/cpuinfo_max_freq")};
        if (speed > best_speed || (speed == best_speed && best != current)) {
            best = cpu;
            best_speed = speed;
        }
    }
    return best;
}

Strayed watch_placement(const System &system)
{
    if (system.macos)
        return watch_efficiency_cores(system);
    // Pinning can fail, and a change of cpuset overrides it.
    return [current_cpu = system.current_cpu, before = system.cpu]() mutable {
        const int cpu = current_cpu();
        return cpu != std::exchange(before, cpu) ? "the thread moved to another core" : nullptr;
    };
}

} // namespace kemrank
