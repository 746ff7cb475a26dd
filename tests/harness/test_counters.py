"""Each counter against its mock, and the choice among them."""

import errno

import pytest

from kemrank.cli.hosts import doctor
from kemrank.cli.measure.sampling import COUNTERS, Sampling, choose_counter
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


@pytest.mark.parametrize(
    ("mode", "reason"),
    [
        ("no-event", "adding PAPI_TOT_CYC: Event does not exist; PAPI finds no cycle counter"),
        ("unknown-cpu", "is disabled (Error libpfm4 no default PMU found)"),
        ("other-version", "not of the version that the harness was built with"),
        ("no-start", "PAPI_start: error -8"),
        ("silent", "PAPI_read failed"),
        ("frozen", "does not advance"),
        ("timer", "too slowly to be counting cycles"),
    ],
)
def test_papi_is_refused_with_its_reason(mocked, papi_version, mode, reason):
    said = refusal(mocked(system="linux", papi=mode), "papi")
    assert reason in said
    assert "7.2" not in said
    assert mocked.log[-1] == "PAPI_shutdown"


@pytest.mark.parametrize(("part", "core"), [("0xd08", "Cortex-A72"), ("0xd0b", "Cortex-A76")])
def test_an_old_papi_on_a_pi_says_how_to_get_a_new_one(mocked, papi_version, fake_host, part, core):
    cpuinfo = {"/proc/cpuinfo": f"CPU implementer\t: 0x41\nCPU part\t: {part}"}
    mocked.write(cpuinfo)
    counter = choose(mocked(system="linux", papi="unknown-cpu"))
    advice = " ".join(doctor.advice(fake_host(cpuinfo), counter, "cycles"))
    assert counter.name == "perf"
    for text in reasons(counter)["papi"], advice:
        told = all(word in text for word in (core, "7.2", "./configure", "PKG_CONFIG_PATH"))
        assert told == (papi_version < (7, 2)), text


@pytest.mark.parametrize(
    ("mode", "paranoid", "reason", "advice"),
    [
        (errno.ENOENT, 2, "offers no cycle counter", "update the kernel"),
        (errno.ENOSYS, 2, "has no perf events", "update the kernel"),
        (errno.EACCES, 3, "perf_event_paranoid is 3", "sysctl kernel.perf_event_paranoid=2"),
        (errno.EPERM, 2, "security policy", "--cap-add PERFMON"),
        (errno.EMFILE, 2, "Too many open files", ""),
        ("multiplexed", 2, "multiplexed", "other profilers"),
        ("unscheduled", 2, "not scheduled", "other profilers"),
        ("frozen", 2, "does not advance", "update the kernel"),
        ("timer", 2, "too slowly", "update the kernel"),
    ],
)
def test_perf_is_refused_with_its_reason(mocked, fake_host, mode, paranoid, reason, advice):
    mocked.write({PARANOID: paranoid})
    harness = mocked(system="linux", papi="no-event", perf=mode)
    counter = choose(harness)
    assert reason in reasons(counter)["perf"]
    assert reason in refusal(harness, "perf")
    assert advice in " ".join(doctor.advice(fake_host({}), counter, "ns"))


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
    if any(words in said for words in ("paranoid", "security policy", "no perf events")):
        pytest.skip(said)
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


@pytest.mark.parametrize(
    ("settings", "reason", "undone", "advice"),
    [
        ({"user": "me"}, "needs root; add --sudo", [], "kemrank run --sudo"),
        ({"kperf": "busy"}, "Instruments", [], "Quit Instruments"),
        ({"kperf": "guest"}, "kpc_force_all_ctrs_set: Operation not permitted", [], ""),
        ({"kperf": "absent"}, "could not be loaded", [], ""),
        ({"fixed": 0}, "no fixed cycle counter", ["force"], ""),
        ({"fixed": 33}, "no fixed cycle counter", ["force"], ""),
        ({"kperf": "no-threads"}, "kpc_set_thread_counting", ["counting", "force"], ""),
        ({"kperf": "timer"}, "too slowly", ["thread counting", "counting", "force"], ""),
        ({"kperf": "frozen"}, "does not advance", ["thread counting", "counting", "force"], ""),
    ],
)
def test_kperf_is_refused_with_its_reason(mocked, fake_host, settings, reason, undone, advice):
    mocked.log_file.touch()
    harness = mocked(**{"user": "root", **settings})
    counter = choose(harness)
    assert [line[:-2] for line in mocked.log if line.endswith(" 0")] == undone
    assert not [line for line in mocked.log if "out of order" in line]
    assert reason in reasons(counter)["kperf"]
    assert reason in refusal(harness, "kperf")
    mac = fake_host({"uname -srm": "Darwin 24.0.0 arm64"})
    assert advice in " ".join(doctor.advice(mac, counter, "cycles"))


@pytest.mark.parametrize(
    ("mode", "reason"),
    [("absent", "has no thread_selfcounts"), ("unsupported", "supported"), ("frozen", "advance")],
)
def test_selfcounts_is_refused_with_its_reason(mocked, mode, reason):
    assert reason in refusal(mocked(selfcounts=mode), "selfcounts")


def test_a_counter_of_another_system_is_refused(mocked):
    assert "needs Linux" in refusal(mocked(), "perf")
    assert "only on macOS" in refusal(mocked(system="linux"), "kperf")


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
