// Linux's files and perf_event_open.
//
//   MOCK_ROOT  the folder that stands for /
//   MOCK_PERF  an error number, or: works, frozen, timer, multiplexed, unscheduled, or task-clock
//              for the real kernel's software event
#include "harness/timing/placement.hpp"
#include "tests/harness/mocks/systems.hpp"

#ifdef __linux__
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace
{

constexpr int event_descriptor = 900;

int open_event(const perf_event_attr &wanted)
{
    const bool user_only = wanted.exclude_kernel && wanted.exclude_hv && !wanted.exclude_user;
    mock_log("perf type=%u config=%#llx%s%s", wanted.type, wanted.config, user_only ? " user" : "",
             wanted.pinned ? " pinned" : "");
    errno = static_cast<int>(std::strtol(mock_setting("PERF"), nullptr, 10));
    return errno ? -1 : event_descriptor;
}

} // namespace

extern "C" ssize_t read(int descriptor, void *out, size_t bytes)
{
    if (descriptor != event_descriptor)
        return syscall(SYS_read, descriptor, out, bytes);
    std::uint64_t cycles = 0;
    if (!mock_read("PERF", &cycles) || mock_is("PERF", "unscheduled"))
        return 0;
    mock_processor.unscheduled += mock_is("PERF", "multiplexed");
    const std::uint64_t record[] = {cycles, cycles + mock_processor.unscheduled, cycles};
    if (bytes < sizeof record)
        return -1;
    std::memcpy(out, record, sizeof record);
    return sizeof record;
}
#endif

void kemrank::mock_linux(System &system)
{
    const std::string root = mock_setting("ROOT");
    system.read = [root, real = system.read](const std::string &path) { return real(root + path); };
    system.list = [root, real = system.list](const std::string &path) {
        std::vector<std::string> paths = real(root + path);
        for (std::string &each : paths)
            each.erase(0, root.size());
        return paths;
    };
    system.cpu = mock_processor.core = fastest_core(system, {0, 1, 2, 3}, 1);
    system.current_cpu = [] { return mock_processor.core; };
    mock_log("core %d", system.cpu);
#ifdef __linux__
    system.open_event = [real = system.open_event](perf_event_attr &wanted) {
        if (!mock_is("PERF", "task-clock"))
            return open_event(wanted);
        wanted.type = PERF_TYPE_SOFTWARE;
        wanted.config = PERF_COUNT_SW_TASK_CLOCK;
        return real(wanted);
    };
#endif
}
