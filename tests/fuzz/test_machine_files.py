"""Whatever a machine's files and commands say, its state can be read, stored and advised on."""

import math

import pytest
from hypothesis import strategies as st

from kemrank.cli.hosts import doctor, machine, parallel
from kemrank.cli.hosts.host import Host

CPU = "/sys/devices/system/cpu/cpu0/cpufreq"
SYSTEMS = {
    "Linux": {
        "/proc/cpuinfo": "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd08\nflags\t: fp",
        "/proc/loadavg": "0.08 0.03 0.01 1/150 900",
        "/proc/device-tree/model": "Raspberry Pi 4\0",
        f"{CPU}/scaling_governor": "ondemand",
        f"{CPU}/scaling_cur_freq": "1500000",
        f"{CPU}/cpuinfo_max_freq": "1800000",
        "/sys/class/thermal/thermal_zone0/temp": "48686",
        "vcgencmd get_throttled": "throttled=0x50005",
        "nproc": "4",
    },
    "Darwin": {
        "sysctl -n hw.ncpu": "8",
        "sysctl -n vm.loadavg": "{ 1,52 1,40 1,33 }",
        "sysctl -n kern.hv_vmm_present": "0",
        "ps -Ao pcpu=": " 0.0\n12,5",
        "pmset -g": "In use:\n lowpowermode 1",
        "getconf _NPROCESSORS_ONLN": "8",
    },
}


class Told(Host):
    def __init__(self, facts):
        self.read = facts.get
        self.output = lambda *argv: facts.get(" ".join(argv))


@pytest.mark.parametrize("system", SYSTEMS)
def test_damaged_machine_state(fuzz, system):
    def damaged(text):
        edited = fuzz.damaged_bytes(text.encode()).map(lambda data: data.decode(errors="replace"))
        return edited | fuzz.text | st.sampled_from([text, None])

    @fuzz(
        40, st.fixed_dictionaries({name: damaged(text) for name, text in SYSTEMS[system].items()})
    )
    def check(facts):
        host = Told({"uname -srm": system, **facts})
        state, warnings = machine.machine_state(host)
        advice = doctor.advice(host, {}, "ns")
        assert state["cpu"]
        assert all(isinstance(text, str) for text in [*state.values(), *warnings, *advice])
        found = machine.inspect(host)
        assert math.isfinite((found.load or 0) + (found.celsius or 0))
        assert parallel.core_count(host) >= 1


@pytest.mark.parametrize("said", ["0", "9" * 5000], ids=["none", "too many"])
def test_an_absurd_count_of_cores_gives_one_job(said):
    assert parallel.core_count(Told({"nproc": said})) == 1
