// The kperf framework, thread_selfcounts and sysctlbyname, as XNU's source describes them.
//
//   MOCK_KPERF       works, frozen, absent, busy, guest, or no-threads
//   MOCK_SELFCOUNTS  works, frozen, absent, unsupported, or monterey for no counts per core type
//   MOCK_CHIP        m1 or m4
//   MOCK_FIXED       the number of fixed counters once they are forced, if not 2
#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <map>

#include "tests/harness/mocks/systems.hpp"

namespace
{

constexpr std::uint32_t fixed_class = 1, configurable_class = 2;
constexpr std::uint64_t instructions_per_cycle = 3;
std::uint32_t counting, thread_counting; // classes
bool forced, counts_cycles;              // the latter of the first configurable counter

int refuse(int error)
{
    errno = error;
    return -1;
}

// The order is force, configure, count, count per thread, read; and the reverse to stop.
int out_of_order(const char *call)
{
    mock_log("out of order: %s", call);
    return refuse(EINVAL);
}

int force(int on)
{
    mock_log("force %d", on);
    if (!mock_is("USER", "root") || mock_is("KPERF", "guest"))
        return refuse(EPERM);
    if (mock_is("KPERF", "busy"))
        return refuse(EBUSY);
    if (counting || forced == (on != 0))
        return out_of_order("force");
    forced = on;
    return 0;
}

// Fewer counters show before they are forced.
std::uint32_t counter_count(std::uint32_t classes)
{
    std::uint32_t fixed = forced ? 2 : 0;
    if (forced && !mock_is("FIXED", ""))
        fixed = std::strtoul(mock_setting("FIXED"), nullptr, 10);
    const std::uint32_t configurable = forced ? 8 : 6;
    return (classes & fixed_class ? fixed : 0) + (classes & configurable_class ? configurable : 0);
}

// An M4 has another number for its cycle event, and refuses the M1's.
int set_config(std::uint32_t classes, const std::uint64_t *words)
{
    mock_log("config %u", classes);
    if (!forced || counting)
        return out_of_order("config");
    const std::uint64_t cycle_event = mock_is("CHIP", "m4") ? 0x11 : 0x02;
    counts_cycles = classes & configurable_class && (words[0] & 0xffff) == cycle_event;
    return counts_cycles ? 0 : refuse(EINVAL);
}

int set_counting(std::uint32_t classes)
{
    mock_log("counting %u", classes);
    if (!forced || thread_counting || (classes & configurable_class && !counts_cycles))
        return out_of_order("counting");
    counting = classes;
    return 0;
}

int set_thread_counting(std::uint32_t classes)
{
    mock_log("thread counting %u", classes);
    if (!counting || classes & ~counting)
        return out_of_order("thread counting");
    if (mock_is("KPERF", "no-threads"))
        return refuse(EINVAL);
    thread_counting = classes;
    return 0;
}

int thread_counters(std::uint32_t thread, std::uint32_t count, std::uint64_t *out)
{
    if (!(thread_counting & fixed_class))
        return out_of_order("read");
    std::uint64_t cycles = 0;
    if (thread || count < counter_count(thread_counting) || !mock_read("KPERF", &cycles))
        return refuse(EINVAL);
    std::fill_n(out, counter_count(thread_counting), 0);
    const bool intel = mock_is("SYSTEM", "intel");
    out[intel] = cycles;
    out[!intel] = instructions_per_cycle * cycles;
    if (thread_counting & configurable_class)
        out[counter_count(fixed_class)] = cycles;
    return 0;
}

int selfcounts(std::uint32_t kind, void *out, std::size_t bytes)
{
    std::uint64_t counts[4] = {};
    if (mock_is("SELFCOUNTS", "unsupported") || (kind == 2 && mock_is("SELFCOUNTS", "monterey")))
        return refuse(ENOTSUP);
    if (bytes != 2 * sizeof *counts * kind)
        return refuse(EINVAL);
    if (kind == 2)
        counts[1] = mock_processor.cycles;
    else if (!mock_read("SELFCOUNTS", &counts[1]))
        return refuse(EINVAL);
    counts[0] = instructions_per_cycle * counts[1];
    counts[3] = mock_processor.efficiency_cycles;
    std::memcpy(out, counts, bytes);
    return 0;
}

int sysctl(const char *name, void *out, std::size_t * /*bytes*/, void * /*in*/, std::size_t /*n*/)
{
    if (!std::strcmp(name, "hw.cpufrequency")) {
        if (mock_is("SYSTEM", "apple"))
            return refuse(ENOENT);
        *static_cast<std::uint64_t *>(out) = 2400000000;
        return 0;
    }
    if (mock_is("SYSTEM", "intel"))
        return refuse(ENOENT);
    const std::map<std::string, std::uint32_t> values = {
        {"hw.nperflevels", 2}, {"sysctl.proc_translated", mock_is("SYSTEM", "rosetta")}};
    *static_cast<std::uint32_t *>(out) = values.at(name);
    return 0;
}

template <typename Function> void *address(Function *function)
{
    return reinterpret_cast<void *>(function);
}

void *find_symbol(const char *library, const char *name)
{
    std::map<std::string, void *> symbols;
    if (!library)
        symbols = {
            {"sysctlbyname", address(sysctl)},
            {"thread_selfcounts", mock_is("SELFCOUNTS", "absent") ? nullptr : address(selfcounts)},
        };
    else if (!std::strcmp(library, "/System/Library/PrivateFrameworks/kperf.framework/kperf") &&
             !mock_is("KPERF", "absent"))
        symbols = {
            {"kpc_force_all_ctrs_set", address(force)},
            {"kpc_get_counter_count", address(counter_count)},
            {"kpc_set_config", address(set_config)},
            {"kpc_set_counting", address(set_counting)},
            {"kpc_set_thread_counting", address(set_thread_counting)},
            {"kpc_get_thread_counters", address(thread_counters)},
        };
    return symbols[name];
}

} // namespace

void kemrank::mock_macos(System &system)
{
    system.arm = mock_is("SYSTEM", "apple");
    system.symbol = find_symbol;
}
