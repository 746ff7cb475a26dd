"""Machine state and doctor's advice, on hosts made of files and command outputs."""

from contextlib import nullcontext

import pytest
import synthetic

from kemrank.cli.checks.probe import Probe
from kemrank.cli.hosts import doctor, machine
from kemrank.cli.hosts.host import Host
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.platforms import native
from kemrank.cli.platforms.base import BuildOptions
from kemrank.errors import UsageError
from kemrank.reports import output
from kemrank.reports.rank import ranking
from kemrank.reports.read import store
from kemrank.reports.series import from_run

CPUS = "/sys/devices/system/cpu"
GOVERNOR = f"{CPUS}/cpu0/cpufreq/scaling_governor"
THERMAL = "/sys/class/thermal/thermal_zone0/temp"
THROTTLED = "vcgencmd get_throttled"
PS = "ps -Ao pcpu="


def arm_cores(*parts, maker="0x41"):
    return "\n".join(
        f"processor\t: {number}\nmodel name\t: ARMv7 Processor rev 3 (v7l)\n"
        f"CPU implementer\t: {maker}\nCPU part\t: {part}\n"
        for number, part in enumerate(parts)
    )


PI = {
    "uname -srm": "Linux 6.6.31+rpt-rpi-v8 aarch64",
    "getconf LONG_BIT": "64",
    "systemd-detect-virt --version": "systemd 252",
    "/proc/cpuinfo": arm_cores(*["0xd08"] * 4),
    "/proc/device-tree/model": "Raspberry Pi 4 Model B Rev 1.4\0",
    "/proc/loadavg": "0.08 0.03 0.01 1/150 900",
    GOVERNOR: "performance",
    f"{CPUS}/cpu0/cpufreq/scaling_cur_freq": "1500000",
    f"{CPUS}/cpu0/cpufreq/cpuinfo_max_freq": "1800000",
    THERMAL: "48686",
    THROTTLED: "throttled=0x0",
}
MAC = {
    "uname -srm": "Darwin 23.5.0 arm64",
    "sysctl -n machdep.cpu.brand_string": "Apple M1",
    "sysctl -n hw.model": "MacBookAir10,1",
    "sysctl -n hw.ncpu": "8",
    "sysctl -n kern.hv_vmm_present": "0",
    "sysctl -n sysctl.proc_translated": "0",
    "sysctl -n vm.loadavg": "{ 1,52 1,40 1,33 }",
    "pmset -g": "Currently in use:\n sleep                1\n lowpowermode         0",
}
PC = {
    "uname -srm": "Linux 6.1.0 x86_64",
    "/proc/cpuinfo": "processor\t: 0\nmodel name\t: Intel(R)  Xeon(R) CPU\nflags\t\t: fpu avx2",
}
VM = PC | {"/proc/cpuinfo": PC["/proc/cpuinfo"] + " hypervisor"}


def counter(name, **refused):
    return refused, "ns" if name == "clock" else "cycles"


def assert_lines(found, wanted):
    assert len(found) == len(wanted), found
    assert all(words in line for line, words in zip(found, wanted, strict=True)), found


def test_the_state_of_a_sound_pi(fake_host):
    assert machine.machine_state(fake_host(PI))[0] == {
        "system": "Linux 6.6.31+rpt-rpi-v8 aarch64",
        "cpu": "Cortex-A72",
        "board": "Raspberry Pi 4 Model B Rev 1.4",
        "virtualisation": "none",
        "governor": "performance",
        "frequency": "1500 of 1800 MHz",
        "temperature": "48.7 °C",
        "throttling": "none",
        "load": "0.08",
    }


def test_the_state_of_a_sound_mac(fake_host):
    assert machine.machine_state(fake_host(MAC))[0] == {
        "system": "Darwin 23.5.0 arm64",
        "cpu": "Apple M1",
        "board": "MacBookAir10,1",
        "virtualisation": "none",
        "load": "1.52",
    }


def test_nothing_is_learnt_past_the_host(fake_host):
    assert machine.machine_state(fake_host({})) == ({"cpu": "unknown CPU"}, [])


def test_this_machine_has_a_state():
    assert {"system", "cpu", "load"} <= machine.machine_state(Host())[0].keys()


@pytest.mark.parametrize(
    ("cpuinfo", "name"),
    [
        (arm_cores("0xd05", "0xd05", "0xd0b"), "Cortex-A55 + Cortex-A76"),
        (arm_cores("0x022", "0x023", maker="0x61"), "Apple silicon"),
        (arm_cores("0xfff"), "Arm core 0x41:0xfff"),
        (PC["/proc/cpuinfo"], "Intel(R) Xeon(R) CPU"),
    ],
)
def test_cpu_names(fake_host, cpuinfo, name):
    assert machine.cpu_name(fake_host({"/proc/cpuinfo": cpuinfo})) == name


BARE_PI = PI | {THROTTLED: None}
UNREAD = "throttling could not be read"


def sensors(alarm):
    hwmon = "/sys/class/hwmon/hwmon"
    return {
        f"{hwmon}0/name": "cpu_thermal",
        f"{hwmon}1/name": "rp1_adc",
        f"{hwmon}1/in0_lcrit_alarm": "1",
        f"{hwmon}3/name": "rpi_volt",
        f"{hwmon}3/in0_lcrit_alarm": alarm,
    }


LOADED_MAC = MAC | {"sysctl -n vm.loadavg": "{ 9.70 4.10 2.00 }"}
CASES = {
    "sound Pi": (PI, [], []),
    "sound Mac": (MAC, [], []),
    "ondemand": (PI | {GOVERNOR: "ondemand"}, ["ondemand governor"], ["echo performance | sudo"]),
    "32 bits": (PI | {"getconf LONG_BIT": "32"}, ["32-bit"], ["Raspberry Pi OS (64-bit)"]),
    "weak supply": (
        PI | {THROTTLED: "throttled=0x50005"},
        ["being slowed down: under-voltage, throttled"],
        ["stronger power supply"],
    ),
    "was hot": (
        PI | {THROTTLED: "throttled=0x60000"},
        ["since it started: frequency capped, throttled"],
        ["heat sink"],
    ),
    "no vcgencmd": (BARE_PI | sensors("0"), [UNREAD], ["group `video`"]),
    "no vcgencmd, and a file that forgets": (
        BARE_PI | {"/sys/devices/platform/soc/soc:firmware/get_throttled": "0"},
        [UNREAD],
        ["group `video`"],
    ),
    "no vcgencmd, warm": (
        BARE_PI | {THERMAL: "77000"},
        ["may start throttling", UNREAD],
        ["heat sink", "group `video`"],
    ),
    "no vcgencmd, a hot Pi 5": (
        BARE_PI | {THERMAL: "86000", "/proc/device-tree/model": "Raspberry Pi 5 Model B Rev 1.0\0"},
        ["being slowed down: at or above 80 °C", UNREAD],
        ["heat sink", "group `video`"],
    ),
    "no vcgencmd, weak supply": (
        BARE_PI | sensors("1"),
        ["being slowed down: under-voltage", UNREAD],
        ["stronger power supply", "group `video`"],
    ),
    "a hot board that is no Pi": (
        BARE_PI | {THERMAL: "86000", "/proc/device-tree/model": "Radxa ROCK 5B\0"},
        [],
        [],
    ),
    "warm": (PI | {THERMAL: "77000"}, ["may start throttling"], ["heat sink"]),
    "a warm PC is no Pi": (PC | {THERMAL: "77000"}, [], []),
    "busy": (PI | {"/proc/loadavg": "5.9 3 1 7/150 9"}, ["no core free"], ["Stop other work"]),
    "just built": (PI | {"/proc/loadavg": "5.9 3 1 1/150 9"}, [], []),
    "busy Mac": (LOADED_MAC | {PS: " 0.0\n650,3\n99,8"}, ["no core free"], ["Stop other work"]),
    "a Mac that has just built": (LOADED_MAC | {PS: " 0.0\n12.5\n 3.1"}, [], []),
    "Rosetta": (MAC | {"sysctl -n sysctl.proc_translated": "1"}, ["Rosetta"], ["arch -arm64"]),
    "low power": (MAC | {"pmset -g": "In use:\n lowpowermode  1"}, ["Low Power"], ["Turn it off"]),
    "x86 guest": (VM, ["virtual machine"], ["Other guests"]),
    "Arm guest": (PI | {"systemd-detect-virt --vm": "kvm"}, ["virtual machine"], ["Other guests"]),
}


@pytest.mark.parametrize(("facts", "warnings", "advice"), CASES.values(), ids=CASES)
def test_each_trouble_gets_its_warning_and_its_advice(fake_host, facts, warnings, advice):
    host = fake_host(facts)
    assert_lines(machine.machine_state(host)[1], warnings)
    assert_lines(doctor.advice(host, *counter("perf")), advice)


@pytest.fixture
def measure(fake_host, new_run, monkeypatch):
    """Gives the run of a board whose facts change while it is being timed."""

    def on(before, after, ending=None):
        facts, run = dict(before), new_run([])

        def sample(*_):
            assert run.state["cpu"] == "Cortex-A72"  # What a killed run would have saved.
            facts.update(after)
            run.warnings.append("from the sampler")
            if ending:
                raise ending

        monkeypatch.setattr(native, "sample", sample)
        board = native.Native("native", BuildOptions())
        board.probe = Probe(("harness",), fake_host(facts))
        with pytest.raises(ending) if ending else nullcontext():
            board.measure(run, [], Sampling(), lambda: None)
        assert run.warnings.pop() == "from the sampler"
        return run

    return on


@pytest.mark.parametrize("ending", [None, KeyboardInterrupt, UsageError])
def test_a_run_records_both_readings_of_what_changed(measure, fake_host, ending):
    run = measure(PI, {THERMAL: "82100", THROTTLED: "throttled=0x20002"}, ending)
    assert run.state == machine.machine_state(fake_host(PI))[0] | {
        "temperature": "82.1 °C",
        "temperature at the start": "48.7 °C",
        "throttling": "frequency capped, frequency capped since boot",
        "throttling at the start": "none",
    }
    assert run.warnings == ["the board was slowed down during the run: frequency capped"]


def bits(mask):
    return {THROTTLED: f"throttled={mask:#x}"}


CHANGES = {
    "steady": ({}, {}, []),
    "a spell in the middle": ({}, bits(0x50000), ["during the run: under-voltage, throttled"]),
    "a spell at the start": (bits(0x40004), bits(0x40000), ["during the run: throttled"]),
    "a spell long ago": (bits(0x40000), {}, ["since it started: throttled"]),
    "a new cause": (bits(0x40000), bits(0x50000), ["during the run: under-voltage"]),
    "no first reading": ({THROTTLED: None}, bits(0x40000), ["since it started: throttled"]),
    "warm, then throttled": ({THERMAL: "77000"}, bits(0x20002), ["during the run"]),
    "hot, and no vcgencmd": (BARE_PI, {THERMAL: "86000"}, ["during the run: at or above", UNREAD]),
    "governor mended": ({GOVERNOR: "ondemand"}, {GOVERNOR: "performance"}, ["ondemand"]),
    "governor spoilt": ({}, {GOVERNOR: "powersave"}, ["powersave"]),
    "other work began": ({}, {"/proc/loadavg": "5.9 3 1 7/150 9"}, ["no core free"]),
}


@pytest.mark.parametrize(("before", "after", "warnings"), CHANGES.values(), ids=CHANGES)
def test_a_run_warns_once_of_what_held_at_any_time(measure, before, after, warnings):
    assert_lines(measure(PI | before, after).warnings, warnings)


def test_a_reading_that_fails_after_a_run_keeps_the_first(measure):
    assert measure(PI, {THERMAL: None}).state == measure(PI, {}).state


def test_throttling_that_could_not_be_read_is_never_recorded_as_none(measure):
    assert measure(PI, {THROTTLED: None}).state["throttling"] == "could not be read"
    weak = measure(BARE_PI | sensors("1"), {})
    assert weak.state["throttling"] == "under-voltage; the rest could not be read"


def test_a_board_that_is_lost_keeps_its_first_state(fake_host, new_run, monkeypatch):
    def lost(*_):
        raise UsageError("lost the connection")

    with machine.recording(fake_host(PI | {GOVERNOR: "ondemand"}), run := new_run([])):
        monkeypatch.setattr(fake_host, "output", lost)
    assert run.state["governor"] == "ondemand"
    assert_lines(run.warnings, ["ondemand"])


def test_a_pis_state_reaches_its_report(measure):
    run = measure(PI | {f"{CPUS}/cpufreq/boost": "1"}, bits(0x50000))
    run.rows = [synthetic.row("saber/neon/ntt", 1000)]
    results = store.parse(synthetic.results(run).model_dump_json().encode(), "results.json")
    report = output.render(ranking.rank_all([from_run(results, results.runs[0])]), "html")
    wanted = ["virtualisation", "governor", "turbo", "throttling at the start", "during the run"]
    assert [words for words in wanted if words not in report] == []


COUNTING = {
    "a Pi as it comes": (
        PI | {GOVERNOR: "ondemand"},
        counter("clock", papi="too-old", perf="paranoid"),
        ["sudo sysctl kernel.perf_event_paranoid=2", "PKG_CONFIG_PATH", "scaling_governor"],
    ),
    "no PAPI": (
        PI,
        counter("perf", papi="not-built"),
        ["libpapi-dev` or `sudo dnf install papi-devel`. Meanwhile perf counts the same cycles"],
    ),
    "cross-built": (
        PI,
        counter("perf", papi="static-build"),
        ["--ssh-build board"],
    ),
    "a guest": (VM, counter("clock", perf="absent"), ["gives no cycle count"]),
    "turbo on a clock": (PC | {f"{CPUS}/intel_pstate/no_turbo": "0"}, counter("clock"), ["Turbo"]),
    "turbo on cycles": (PC | {f"{CPUS}/cpufreq/boost": "1"}, counter("perf"), []),
    "a Mac without root": (MAC, counter("selfcounts", kperf="needs-root"), ["kemrank run --sudo"]),
    "a Mac guest": (
        MAC | {"sysctl -n kern.hv_vmm_present": "1"},
        counter("clock", kperf="needs-root"),
        ["gives no cycle count"],
    ),
}


@pytest.mark.parametrize(("facts", "choice", "advice"), COUNTING.values(), ids=COUNTING)
def test_advice_on_counting_cycles(fake_host, facts, choice, advice):
    assert_lines(doctor.advice(fake_host(facts), *choice), advice)
