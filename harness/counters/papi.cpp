// PAPI's cycle count, in user mode.
#include "harness/counters/counter.hpp"

#if KR_HAVE_PAPI
#include <papi.h>

#include <algorithm>
#include <cctype>
#endif

namespace kemrank
{

#if KR_HAVE_PAPI
namespace
{

// Before 7.2, PAPI knows the events of neither the Raspberry Pi 4's core nor the Pi 5's.
std::string upgrade_hint(const System &system)
{
    if (PAPI_VERSION >= PAPI_VERSION_NUMBER(7, 2, 0, 0))
        return "";
    const std::string cpuinfo = system.read("/proc/cpuinfo");
    for (const auto &[part, core] : {std::pair{"0xd08", "A72"}, std::pair{"0xd0b", "A76"}})
        if (cpuinfo.find(std::string("CPU part\t: ") + part) != std::string::npos)
            return "; this is PAPI " + std::to_string(PAPI_VERSION_MAJOR(PAPI_VERSION)) + "." +
                   std::to_string(PAPI_VERSION_MINOR(PAPI_VERSION)) + ", and the Cortex-" + core +
                   " needs 7.2: get it from https://icl.utk.edu/papi, run `./configure "
                   "--prefix=$HOME/papi && make install` in its src folder, and set "
                   "PKG_CONFIG_PATH=$HOME/papi/lib/pkgconfig";
    return "";
}

std::string explain(int status)
{
    const char *text = PAPI_strerror(status);
    const std::string said = text ? text : "error " + std::to_string(status);
    const PAPI_component_info_t *cpu = PAPI_get_component_info(0);
    if (cpu && cpu->disabled && *cpu->disabled_reason)
        return said + " (" + cpu->disabled_reason + ")";
    return status == PAPI_ENOEVNT ? said + "; PAPI finds no cycle counter here" : said;
}

// Whether a native event is one of the kernel's two clocks, in any of their spellings.
bool is_clock(std::string name)
{
    std::transform(name.begin(), name.end(), name.begin(),
                   [](unsigned char c) { return c == '-' ? '_' : std::toupper(c); });
    name += ':';
    return name.find("TASK_CLOCK:") != std::string::npos ||
           name.find("CPU_CLOCK:") != std::string::npos;
}

// PAPI_CSV_EVENT_FILE can define PAPI_TOT_CYC as any event, so the unit follows the definition.
Unit unit_of_preset()
{
    PAPI_event_info_t info{};
    if (PAPI_get_event_info(PAPI_TOT_CYC, &info) != PAPI_OK)
        throw Refusal(code::failed, "PAPI does not say which event PAPI_TOT_CYC stands for");
    const unsigned terms = std::min<unsigned>(info.count, PAPI_MAX_INFO_TERMS);
    if (std::none_of(info.name, info.name + terms, is_clock))
        return Unit::cycles;
    if (terms > 1 || std::string(info.derived) != "NOT_DERIVED")
        throw Refusal(code::not_cycles,
                      "PAPI_TOT_CYC is computed from a clock, and so is neither cycles nor time");
    return Unit::ns;
}

class Papi final : public Counter
{
  public:
    Papi() : Counter(Unit::cycles) {}

    ~Papi() override
    {
        long long ignored = 0;
        if (events != PAPI_NULL) {
            PAPI_stop(events, &ignored);
            PAPI_cleanup_eventset(events);
            PAPI_destroy_eventset(&events);
        }
        PAPI_shutdown();
    }

    void start(const System &system)
    {
        const auto require = [&](const std::string &step, int status) {
            if (status == PAPI_OK)
                return;
            const std::string said = step + ": " + explain(status), hint = upgrade_hint(system);
            if (!hint.empty())
                throw Refusal(code::too_old, said + hint);
            throw Refusal(status == PAPI_ENOEVNT ? code::absent : code::failed, said);
        };
        const int version = PAPI_library_init(PAPI_VER_CURRENT);
        if (version != PAPI_VER_CURRENT && (version >= 0 || version == PAPI_EINVAL))
            throw Refusal(code::failed,
                          "the PAPI library is not of the version that the harness was built with");
        require("PAPI_library_init", version == PAPI_VER_CURRENT ? PAPI_OK : version);
        require("PAPI_create_eventset", PAPI_create_eventset(&events));
        // PAPI_query_event consults only tables, so adding the event is the first real test.
        require("adding PAPI_TOT_CYC", PAPI_add_event(events, PAPI_TOT_CYC));
        unit = unit_of_preset();
        require("PAPI_start", PAPI_start(events));
    }

    std::uint64_t read() override
    {
        long long value = -1; // PAPI_read can succeed without writing.
        if (PAPI_read(events, &value) != PAPI_OK || value < 0)
            return fail("PAPI_read failed");
        return value;
    }

  private:
    int events = PAPI_NULL;
};

} // namespace
#endif

std::unique_ptr<Counter> open_papi(const System &system)
{
#if KR_HAVE_PAPI
    if (system.papi) {
        auto counter = std::make_unique<Papi>();
        counter->start(system);
        return counter;
    }
#endif
    if (system.static_link)
        throw Refusal(code::static_build, "a static harness is built without PAPI");
    throw Refusal(code::not_built, "the harness was built without PAPI");
}

} // namespace kemrank
