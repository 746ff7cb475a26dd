// The fixed cycle counter of macOS's private kperf framework. It needs root, and includes the
// kernel's time. Fixed counters need no event number, which differs between Apple's cores.
#include <cerrno>
#include <cstring>

#include "harness/counters/counter.hpp"

namespace kemrank
{
namespace
{

constexpr const char *framework = "/System/Library/PrivateFrameworks/kperf.framework/kperf";
constexpr std::uint32_t fixed_class = 1;
constexpr std::uint32_t slots = 32;

class Kperf final : public Counter
{
  public:
    // Instructions come first on Intel's cores, and cycles on Apple's, under Rosetta too.
    explicit Kperf(const System &system)
        : Counter(Unit::cycles),
          index(system.arm || system.sysctl("sysctl.proc_translated") ? 0 : 1)
    {
    }

    ~Kperf() override
    {
        if (steps_done > 2)
            set_thread_counting(0);
        if (steps_done > 1)
            set_counting(0);
        if (steps_done > 0)
            force(0);
    }

    void start(const System &system)
    {
        if (!system.bind(force, framework, "kpc_force_all_ctrs_set") ||
            !system.bind(count, framework, "kpc_get_counter_count") ||
            !system.bind(set_counting, framework, "kpc_set_counting") ||
            !system.bind(set_thread_counting, framework, "kpc_set_thread_counting") ||
            !system.bind(get, framework, "kpc_get_thread_counters"))
            throw Refusal(code::absent, "the kperf framework could not be loaded");

        errno = 0;
        const int forced = force(1);
        if (forced != 0 && !system.root)
            throw Refusal(code::needs_root, "it needs root; add --sudo");
        step("kpc_force_all_ctrs_set", forced);
        // Some counters show only once they are forced.
        if (const std::uint32_t fixed = count(fixed_class); fixed <= index || fixed > slots)
            throw Refusal(code::absent, "the processor shows no fixed cycle counter");
        step("kpc_set_counting", set_counting(fixed_class));
        step("kpc_set_thread_counting", set_thread_counting(fixed_class));
    }

    std::uint64_t read() override
    {
        if (get(0, slots, values) != 0)
            return fail("kpc_get_thread_counters failed");
        return values[index];
    }

  private:
    void step(const char *name, int status)
    {
        const int error = status > 0 ? status : errno;
        if (status != 0 && error == EBUSY)
            throw Refusal(code::busy, "another program, such as Instruments, holds the counters");
        if (status != 0)
            throw Refusal(code::failed,
                          std::string(name) + ": " + (error ? std::strerror(error) : "failed"));
        steps_done++;
    }

    int (*force)(int) = nullptr;
    std::uint32_t (*count)(std::uint32_t classes) = nullptr;
    int (*set_counting)(std::uint32_t classes) = nullptr;
    int (*set_thread_counting)(std::uint32_t classes) = nullptr;
    int (*get)(std::uint32_t thread, std::uint32_t count, std::uint64_t *out) = nullptr;
    std::uint32_t index;
    int steps_done = 0;
    std::uint64_t values[slots] = {};
};

} // namespace

std::unique_ptr<Counter> open_kperf(const System &system)
{
    auto counter = std::make_unique<Kperf>(system);
    counter->start(system);
    return counter;
}

} // namespace kemrank
