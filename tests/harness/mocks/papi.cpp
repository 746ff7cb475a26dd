// Takes the place of libpapi's functions, under its real header.
//
//   MOCK_PAPI    works, frozen, timer, no-event (a virtual machine), unknown-cpu, other-version,
//                no-start, silent (reads succeed and write nothing), or derived
//   MOCK_PRESET  the native event behind PAPI_TOT_CYC, if not CPU_CYCLES
#if KR_HAVE_PAPI
#include <papi.h>

#include <cstdio>
#include <cstring>

#include "tests/harness/mocks/mock.h"

namespace
{

constexpr int the_set = 7;
bool initialised, added, started;

} // namespace

int PAPI_library_init(int version)
{
    initialised = !mock_is("PAPI", "other-version");
    return initialised ? version : PAPI_EINVAL;
}

int PAPI_create_eventset(int *set)
{
    if (!initialised || *set != PAPI_NULL)
        return PAPI_EINVAL;
    *set = the_set;
    return PAPI_OK;
}

int PAPI_add_event(int set, int event)
{
    if (mock_is("PAPI", "unknown-cpu"))
        return PAPI_ECMP_DISABLED;
    added = set == the_set && event == PAPI_TOT_CYC && !mock_is("PAPI", "no-event");
    return added ? PAPI_OK : PAPI_ENOEVNT;
}

int PAPI_get_event_info(int event, PAPI_event_info_t *info)
{
    const char *name = mock_is("PRESET", "") ? "CPU_CYCLES" : mock_setting("PRESET");
    info->count = 1;
    std::snprintf(info->name[0], sizeof info->name[0], "%s", name);
    std::snprintf(info->derived, sizeof info->derived, "%s",
                  mock_is("PAPI", "derived") ? "DERIVED_POSTFIX" : "NOT_DERIVED");
    return initialised && event == PAPI_TOT_CYC ? PAPI_OK : PAPI_ENOTPRESET;
}

int PAPI_start(int set)
{
    started = set == the_set && added && !mock_is("PAPI", "no-start");
    return started ? PAPI_OK : PAPI_ECNFLCT;
}

int PAPI_read(int set, long long *values)
{
    if (set != the_set || !started || mock_is("PAPI", "silent"))
        return PAPI_OK;
    uint64_t cycles = 0;
    const bool read = mock_read("PAPI", &cycles);
    *values = static_cast<long long>(cycles);
    return read ? PAPI_OK : PAPI_ESYS;
}

int PAPI_stop(int /*set*/, long long * /*values*/)
{
    mock_log("PAPI_stop");
    return started ? PAPI_OK : PAPI_ENOTRUN;
}

int PAPI_cleanup_eventset(int /*set*/)
{
    return PAPI_OK;
}

int PAPI_destroy_eventset(int *set)
{
    *set = PAPI_NULL;
    return PAPI_OK;
}

void PAPI_shutdown()
{
    mock_log("PAPI_shutdown");
}

char *PAPI_strerror(int status)
{
    static char no_event[] = "Event does not exist";
    static char disabled[] = "Component containing event is disabled";
    if (status == PAPI_ENOEVNT)
        return no_event;
    return status == PAPI_ECMP_DISABLED ? disabled : nullptr;
}

const PAPI_component_info_t *PAPI_get_component_info(int /*index*/)
{
    static PAPI_component_info_t info;
    constexpr char reason[] = "Error libpfm4 no default PMU found";
    info.disabled = mock_is("PAPI", "unknown-cpu");
    std::memcpy(info.disabled_reason, reason, sizeof reason);
    return &info;
}
#endif
