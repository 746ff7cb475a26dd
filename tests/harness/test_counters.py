"""Each counter against its mock, and the choice among them."""

import errno
import re

import pytest

from kemrank.cli.hosts import doctor
from kemrank.cli.measure.sampling import COUNTERS, Sampling, choose_counter, try_counters
from kemrank.cli.setup import paths
from kemrank.errors import UsageError

READ_CYCLES = 200000
PMUS = "/sys/bus/event_source/devices"
PARANOID = "/proc/sys/kernel/perf_event_paranoid"


def choose(harness, name=None):
    counter, unit = choose_counter(harness, Sampling(counter=name))
    assert (unit == "ns") == (counter.name == "clock")
    return counter


def reasons(counter):
    return {refusal.name: refusal.reason for refusal in counter.refused}


def codes(harness):
    return try_counters(harness, Sampling()).codes


def refusal(harness, name):
    with pytest.raises(UsageError, match=f"the counter {name} cannot be used: ") as caught:
        choose(harness, name)
    return str(caught.value)


@pytest.mark.parametrize(
    ("settings", "refused", "chosen"),
    [
        ({"system": "linux"}, [], "papi"),
        ({"system": "linux", "papi": "no-event"}, ["papi"], "perf"),
        ({"system": "linux", "papi": "frozen", "perf": errno.ENOENT}, ["papi", "perf"], "clock"),
        ({"user": "root"}, [], "kperf"),
        ({}, ["kperf"], "selfcounts"),
        ({"selfcounts": "unsupported"}, ["kperf", "selfcounts"], "clock"),
    ],
)
def test_counters_fall_through_in_order(request, mocked, settings, refused, chosen):
    if chosen == "papi":
        request.getfixturevalue("papi_version")
    counter = choose(mocked(**settings))
    assert (list(reasons(counter)), counter.name) == (refused, chosen)
    assert all(reasons(counter).values())
    assert chosen == "clock" or counter.read_cost == READ_CYCLES


PAPI_REFUSALS = [
    ("no-event", "absent", "adding PAPI_TOT_CYC: Event does not exist; PAPI finds no cycle"),
    ("unknown-cpu", "failed", "is disabled (Error libpfm4 no default PMU found)"),
    ("other-version", "failed", "not of the version that the harness was built with"),
    ("no-start", "failed", "PAPI_start: error -8"),
    ("silent", "failed", "PAPI_read failed"),
    ("frozen", "stuck", "does not advance"),
    ("timer", "not-cycles", "too slowly to be counting cycles"),
]


@pytest.mark.parametrize(("mode", "code", "reason"), PAPI_REFUSALS)
def test_papi_is_refused_with_its_reason(mocked, papi_version, mode, code, reason):
    harness = mocked(system="linux", papi=mode)
    assert codes(harness) == {"papi": code}
    said = refusal(harness, "papi")
    assert reason in said
    assert "7.2" not in said
    assert mocked.log[-1] == "PAPI_shutdown"


PAPI_BUILDS = [("absent", "not-built", "libpapi-dev"), ("static", "static-build", "--ssh-build")]


@pytest.mark.parametrize(("mode", "code", "advice"), PAPI_BUILDS)
def test_a_harness_without_papi_says_how_to_get_it(mocked, fake_host, mode, code, advice):
    found = codes(mocked(system="linux", papi=mode))
    assert found == {"papi": code}
    assert advice in " ".join(doctor.advice(fake_host({}), found, "cycles"))


@pytest.mark.parametrize(("part", "core"), [("0xd08", "Cortex-A72"), ("0xd0b", "Cortex-A76")])
def test_an_old_papi_on_a_pi_says_how_to_get_a_new_one(mocked, papi_version, fake_host, part, core):
    cpuinfo = {"/proc/cpuinfo": f"CPU implementer\t: 0x41\nCPU part\t: {part}"}
    mocked.write(cpuinfo)
    counter, unit, found = try_counters(mocked(system="linux", papi="unknown-cpu"), Sampling())
    advice = " ".join(doctor.advice(fake_host(cpuinfo), found, unit))
    assert found == {"papi": "too-old" if papi_version < (7, 2) else "failed"}
    assert counter.name == "perf"
    for text in reasons(counter)["papi"], advice:
        told = all(word in text for word in (core, "7.2", "./configure", "PKG_CONFIG_PATH"))
        assert told == (papi_version < (7, 2)), text


PERF_REFUSALS = [
    (errno.ENOENT, 2, "absent", "offers no cycle counter", "update the kernel"),
    (errno.ENOSYS, 2, "absent", "has no perf events", "update the kernel"),
    (errno.EACCES, 3, "paranoid", "paranoid is 3", "sysctl kernel.perf_event_paranoid=2"),
    (errno.EPERM, 2, "forbidden", "security policy", "--cap-add PERFMON"),
    (errno.EMFILE, 2, "failed", "Too many open files", ""),
    (errno.EBUSY, 2, "busy", "busy", "other profilers"),
    ("multiplexed", 2, "busy", "multiplexed", "other profilers"),
    ("unscheduled", 2, "busy", "not scheduled", "other profilers"),
    ("frozen", 2, "stuck", "does not advance", "update the kernel"),
    ("timer", 2, "not-cycles", "too slowly", "update the kernel"),
]


@pytest.mark.parametrize(("mode", "paranoid", "code", "reason", "advice"), PERF_REFUSALS)
def test_perf_is_refused_with_its_reason(mocked, fake_host, mode, paranoid, code, reason, advice):
    mocked.write({PARANOID: paranoid})
    harness = mocked(system="linux", papi="no-event", perf=mode)
    counter, unit, found = try_counters(harness, Sampling())
    assert found["perf"] == code
    assert reason in reasons(counter)["perf"]
    assert reason in refusal(harness, "perf")
    assert advice in " ".join(doctor.advice(fake_host({}), found, unit))


def test_perf_counts_user_cycles_without_sharing_the_counter(mocked):
    choose(mocked(system="linux"), "perf")
    assert mocked.log == ["core 1", "perf type=0 config=0 user pinned"]


def test_perf_takes_the_pmu_of_the_big_cores(mocked):
    capacities = enumerate([446, 446, 446, 1024])
    mocked.write({f"/sys/devices/system/cpu/cpu{n}/cpu_capacity": size for n, size in capacities})
    for pmu, cpus, number in ("armv8_cortex_a55", "0-2,4", 8), ("armv8_cortex_a76", "3,5-7", 9):
        files = {"cpus": cpus, "type": number, "events/cpu_cycles": "event=0x0011"}
        mocked.write({f"{PMUS}/{pmu}/{name}": text for name, text in files.items()})
    choose(mocked(system="linux"), "perf")
    assert mocked.log == ["core 3", "perf type=9 config=0x11 user pinned"]


def test_perf_reads_the_real_kernels_task_clock_and_never_calls_it_cycles(mocked):
    harness = mocked(system="linux", papi="no-event", perf="task-clock")
    said = reasons(choose(harness))["perf"]
    if codes(harness)["perf"] in ("paranoid", "forbidden", "absent"):
        pytest.skip(said)
    assert codes(harness)["perf"] == "not-cycles"
    assert "counts time and not cycles" in said
    assert choose_counter(harness, Sampling("perf"))[1] == "ns"


@pytest.mark.parametrize(
    ("event", "unit"),
    [
        ("perf::TASK-CLOCK", "ns"),
        ("cpu-clock:u=1", "ns"),
        ("perf::PERF_COUNT_SW_CPU_CLOCK", "ns"),
        ("CPU_CLK_THREAD_UNHALTED:THREAD_P", "cycles"),
        ("CPU_CLOCKS_UNHALTED", "cycles"),
    ],
)
def test_papis_unit_follows_the_event_behind_its_preset(mocked, papi_version, event, unit):
    harness = mocked(system="linux", preset=event)
    assert choose_counter(harness, Sampling("papi"))[1] == unit
    assert choose(harness).name == {"ns": "perf", "cycles": "papi"}[unit]


def test_papi_is_refused_if_it_scales_a_clock_to_cycles(mocked, papi_version):
    harness = mocked(system="linux", preset="perf::TASK-CLOCK", papi="derived")
    assert codes(harness) == {"papi": "not-cycles"}
    assert "computed from a clock" in refusal(harness, "papi")


def test_without_any_counter_nothing_is_timed(mocked):
    with pytest.raises(UsageError, match=r"clock cannot be used: .* does not advance"):
        choose(mocked(selfcounts="frozen", clock="frozen"))


@pytest.mark.parametrize(
    "settings",
    [{"chip": "m1"}, {"chip": "m4"}, {"system": "intel"}, {"system": "rosetta"}, {"fixed": 3}],
    ids=str,
)
def test_kperf_reads_cycles_and_undoes_its_steps_in_reverse(mocked, settings):
    assert choose(mocked(user="root", **settings), "kperf").read_cost == READ_CYCLES
    steps = ["force", "counting", "thread counting"]
    assert mocked.log == [f"{step} 1" for step in steps] + [f"{step} 0" for step in steps[::-1]]


STEPS = ["thread counting", "counting", "force"]
KPERF_REFUSALS = [
    ({"user": "me"}, "needs-root", "needs root; add --sudo", [], "kemrank run --sudo"),
    ({"kperf": "busy"}, "busy", "Instruments", [], "Quit Instruments"),
    ({"kperf": "guest"}, "failed", "kpc_force_all_ctrs_set: Operation not permitted", [], ""),
    ({"kperf": "absent"}, "absent", "could not be loaded", [], ""),
    ({"fixed": 0}, "absent", "no fixed cycle counter", STEPS[2:], ""),
    ({"fixed": 33}, "absent", "no fixed cycle counter", STEPS[2:], ""),
    ({"kperf": "no-threads"}, "failed", "kpc_set_thread_counting", STEPS[1:], ""),
    ({"kperf": "timer"}, "not-cycles", "too slowly", STEPS, ""),
    ({"kperf": "frozen"}, "stuck", "does not advance", STEPS, ""),
]


@pytest.mark.parametrize(("settings", "code", "reason", "undone", "advice"), KPERF_REFUSALS)
def test_kperf_is_refused_with_its_reason(
    mocked, fake_host, settings, code, reason, undone, advice
):
    mocked.log_file.touch()
    harness = mocked(**{"user": "root", **settings})
    counter, unit, found = try_counters(harness, Sampling())
    assert found == {"kperf": code}
    assert [line[:-2] for line in mocked.log if line.endswith(" 0")] == undone
    assert not [line for line in mocked.log if "out of order" in line]
    assert reason in reasons(counter)["kperf"]
    assert reason in refusal(harness, "kperf")
    mac = fake_host({"uname -srm": "Darwin 24.0.0 arm64"})
    assert advice in " ".join(doctor.advice(mac, found, unit))


@pytest.mark.parametrize(
    ("mode", "code", "reason"),
    [
        ("absent", "absent", "has no thread_selfcounts"),
        ("unsupported", "failed", "supported"),
        ("frozen", "stuck", "advance"),
    ],
)
def test_selfcounts_is_refused_with_its_reason(mocked, mode, code, reason):
    assert codes(mocked(selfcounts=mode))["selfcounts"] == code
    assert reason in refusal(mocked(selfcounts=mode), "selfcounts")


NAMED = [
    ("apple", "perf", "other-system", "it needs Linux"),
    ("linux", "kperf", "other-system", "it exists only on macOS"),
    ("apple", "rdtsc", "unknown-name", "there is no such counter"),
]


@pytest.mark.parametrize(("system", "name", "code", "reason"), NAMED)
def test_a_counter_that_this_system_lacks_is_refused(mocked, system, name, code, reason):
    with mocked(system=system).ask(["counter", name], []) as replies:
        choice = next(replies)
    assert choice == {"refused": [{"name": name, "code": code, "reason": reason}], "counter": None}


def test_every_code_has_a_case():
    header = (paths.SOURCES / "harness/counters/refusal.hpp").read_text()
    met = {case[1] for case in (*PAPI_REFUSALS, *PAPI_BUILDS, *KPERF_REFUSALS)}
    met |= {case[2] for case in (*PERF_REFUSALS, *NAMED)} | {"too-old"}
    assert set(re.findall(r'Code \w+\{"(.+)"\}', header)) == met


def test_results_keep_a_refusal_as_format_1_has_it(mocked):
    stored = choose(mocked()).model_dump()["refused"]
    assert stored == [{"name": "kperf", "reason": "it needs root; add --sudo"}]


def test_an_unknown_counter_gets_the_choices(mocked):
    with pytest.raises(UsageError, match=", ".join(COUNTERS)):
        choose(mocked(), "rdtsc")


def test_the_real_harness_names_a_counter_and_every_refusal(native_harness):
    counter = choose(native_harness)
    tried = [*reasons(counter), counter.name]
    orders = (["papi", "perf", "clock"], ["kperf", "selfcounts", "clock"])
    assert any(tried == order[: len(tried)] for order in orders)
    for name, reason in reasons(counter).items():
        assert reason in refusal(native_harness, name)
