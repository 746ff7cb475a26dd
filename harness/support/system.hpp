// What the counters ask of the operating system, behind one seam so that tests can stand in for it.
#ifndef KR_SYSTEM_HPP
#define KR_SYSTEM_HPP

#include <cstdint>
#include <ctime>
#include <functional>
#include <string>
#include <vector>

struct perf_event_attr;

namespace kemrank
{

struct System {
    bool macos = false;
    bool arm = false, papi = false, static_link = false; // how the harness was built
    bool root = false;
    int cpu = -1; // the core that the thread is pinned to, if any

    // A function of a shared library, or with a null library of this process. Null if absent.
    std::function<void *(const char *library, const char *name)> symbol;
    // A text file without its last newline. Empty if it cannot be read.
    std::function<std::string(const std::string &path)> read;
    // The paths in a folder.
    std::function<std::vector<std::string>(const std::string &path)> list;
    // perf_event_open for this thread: a descriptor, or -1 with errno set.
    std::function<int(perf_event_attr &attributes)> open_event;
    // The Linux core that the thread is on now.
    std::function<int()> current_cpu = [] { return -1; };
    int (*get_time)(clockid_t clock, timespec *now) = clock_gettime;

    template <typename Function>
    bool bind(Function *&out, const char *library, const char *name) const
    {
        out = reinterpret_cast<Function *>(symbol(library, name));
        return out != nullptr;
    }

    // Reads one of macOS's settings. False if it is absent.
    template <typename Value> bool read_sysctl(const char *name, Value &value) const
    {
        int (*call)(const char *name, void *out, std::size_t *bytes, void *, std::size_t) = nullptr;
        std::size_t bytes = sizeof value;
        return bind(call, nullptr, "sysctlbyname") && call(name, &value, &bytes, nullptr, 0) == 0;
    }

    // One of its 32-bit settings. 0 if absent.
    std::uint32_t sysctl(const char *name) const
    {
        std::uint32_t value = 0;
        return read_sysctl(name, value) ? value : 0;
    }
};

} // namespace kemrank

#endif
