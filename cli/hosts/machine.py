"""The state of a machine, as far as it bears on timing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from kemrank.cli.hosts.host import Host
from kemrank.errors import UsageError
from kemrank.reports.results import Run

_CPUS = "/sys/devices/system/cpu"
_ARM_CORES = {
    (0x41, 0xD03): "Cortex-A53",
    (0x41, 0xD05): "Cortex-A55",
    (0x41, 0xD08): "Cortex-A72",
    (0x41, 0xD0A): "Cortex-A75",
    (0x41, 0xD0B): "Cortex-A76",
    (0x41, 0xD0C): "Neoverse N1",
    (0x41, 0xD40): "Neoverse V1",
    (0x41, 0xD4F): "Neoverse V2",
}
_APPLE = 0x61
_THROTTLE_BITS = ("under-voltage", "frequency capped", "throttled", "soft temperature limit")
_SINCE_BOOT = 16
_THROTTLING_CELSIUS = 80
_HOT_CELSIUS = 75
"""Near enough for a run to warm a Raspberry Pi until it throttles."""
_MOST_SENSORS = 16


@dataclass(frozen=True)
class Machine:
    """None stands for what does not show."""

    system: str | None
    cpu: str
    macos: bool = False
    board: str | None = None
    virtualisation: str | None = None
    governor: str | None = None
    megahertz: tuple[int, int] | None = None
    """The current and the highest frequency."""
    turbo: bool | None = None
    celsius: float | None = None
    throttle_bits: int | None = None
    """A Raspberry Pi's, from its firmware."""
    voltage_alarm: bool = False
    """Its kernel's. This tells only of the last two seconds."""
    load: float | None = None
    runnable: int | None = None
    """The threads that want a core at this moment, the one that asks included."""
    cores: int | None = None
    low_power: bool = False
    rosetta: bool = False
    narrow_userland: bool = False
    """32-bit programs, whatever the kernel is."""

    @property
    def virtual(self) -> bool:
        return self.virtualisation not in (None, "none")

    @property
    def scaling(self) -> bool:
        return self.governor not in (None, "performance")

    @property
    def is_pi(self) -> bool:
        return _is_pi(self.board) or self.throttle_bits is not None

    @property
    def throttling_unread(self) -> bool:
        return self.is_pi and self.throttle_bits is None

    @property
    def hot(self) -> bool:
        return (self.celsius or 0) >= _HOT_CELSIUS and self.is_pi

    @property
    def busy(self) -> bool:
        """Whether other work leaves no core free. The load alone would remember our own build."""
        cores = self.cores or 1
        return (self.load or 0) > cores + 0.5 and (self.runnable is None or self.runnable > cores)

    def throttling(self) -> list[str]:
        """What slows it now. Without the firmware's word, the sensors show two of the causes."""
        if not self.throttling_unread:
            return _causes(self.throttle_bits or 0)
        signs = {
            "under-voltage": self.voltage_alarm,
            f"at or above {_THROTTLING_CELSIUS} °C": (self.celsius or 0) >= _THROTTLING_CELSIUS,
        }
        return [name for name, shows in signs.items() if shows]

    def past_throttling(self) -> list[str]:
        return _causes((self.throttle_bits or 0) >> _SINCE_BOOT)


def _is_pi(board: str | None) -> bool:
    return (board or "").startswith("Raspberry Pi")


def _causes(bits: int) -> list[str]:
    return [name for bit, name in enumerate(_THROTTLE_BITS) if bits >> bit & 1]


def cpu_name(host: Host) -> str:
    cpuinfo = host.read("/proc/cpuinfo")
    if cpuinfo is None:
        brand = _sysctl(host, "machdep.cpu.brand_string")
        return brand or host.output("uname", "-m") or "unknown CPU"
    # A 32-bit Arm kernel also has a "model name", which says only "ARMv7 Processor".
    cores = zip(_fields(cpuinfo, "CPU implementer"), _fields(cpuinfo, "CPU part"), strict=False)
    numbers = (map(_hexadecimal, core) for core in cores)
    names = [_arm_core(maker, part) for maker, part in numbers if maker and part is not None]
    names = names or [" ".join(name.split()) for name in _fields(cpuinfo, "model name")]
    return " + ".join(dict.fromkeys(names)) or host.output("uname", "-m") or "unknown CPU"


def inspect(host: Host) -> Machine:
    system = host.output("uname", "-srm")
    return _mac(host, system) if (system or "").startswith("Darwin") else _linux(host, system)


def machine_state(host: Host) -> tuple[dict[str, str], list[str]]:
    """The state to record with results, and warnings about it."""
    machine = inspect(host)
    return _state(machine), _warnings(machine)


@contextmanager
def recording(host: Host, run: Run) -> Iterator[None]:
    """Puts the state before and after a block into the run. Throttling shows only once warm."""
    before, earlier = inspect(host), list(run.warnings)
    first, warned = _state(before), _warnings(before)
    run.state |= first
    run.warnings += warned
    try:
        yield
    finally:
        with suppress(UsageError):  # A board that is lost by now keeps its earlier state.
            after = inspect(host)
            for key, value in _state(after).items():
                run.state[key] = value
                if first.get(key, value) != value:
                    run.state[f"{key} at the start"] = first[key]
            later = run.warnings[len(earlier) + len(warned) :]
            run.warnings[:] = [*earlier, *_warnings(before, after), *later]


def _state(machine: Machine) -> dict[str, str]:
    state = {
        "system": machine.system,
        "cpu": machine.cpu,
        "board": machine.board,
        "virtualisation": machine.virtualisation,
        "governor": machine.governor,
        "frequency": "{} of {} MHz".format(*machine.megahertz) if machine.megahertz else None,
        "turbo": None if machine.turbo is None else "on" if machine.turbo else "off",
        "temperature": None if machine.celsius is None else f"{machine.celsius:.1f} °C",
        "throttling": _throttling(machine) if machine.is_pi else None,
        "load": None if machine.load is None else f"{machine.load:.2f}",
        "low power mode": "on" if machine.low_power else None,
        "rosetta": "yes" if machine.rosetta else None,
        "userland": "32-bit" if machine.narrow_userland else None,
    }
    return {key: value for key, value in state.items() if value}


def _warnings(*readings: Machine) -> list[str]:
    """About one reading, or about those from both ends of a run."""
    first = readings[0]
    slowed = [name for each in readings for name in each.throttling()]
    if first.throttle_bits is not None:  # A spell between the readings leaves only its mark.
        marks = readings[-1].past_throttling()
        slowed += [name for name in marks if name not in first.past_throttling()]
    now = ", ".join(dict.fromkeys(slowed))
    past = ", ".join(first.past_throttling() or readings[-1].past_throttling())
    when = "is being slowed down" if len(readings) == 1 else "was slowed down during the run"
    governor = next((each.governor for each in readings if each.scaling), None)
    hot = any(each.hot for each in readings)
    candidates = [
        (first.rosetta, "this runs under Rosetta, so it times translated x86-64 code, not NEON"),
        (first.narrow_userland, "this is a 32-bit system, which builds only the ref back end"),
        (first.virtual, "this is a virtual machine, so other guests may disturb the timing"),
        (bool(governor), f"the {governor} governor changes the frequency during a run"),
        (bool(now), f"the board {when}: {now}"),
        (bool(past) and not now, f"the board has been slowed down since it started: {past}"),
        (hot and not now, "the board is so warm that it may start throttling"),
        (readings[-1].throttling_unread, "throttling could not be read, so some may be missed"),
        (any(each.busy for each in readings), "other work leaves no core free"),
        (any(each.low_power for each in readings), "Low Power Mode holds the frequency down"),
    ]
    return [warning for applies, warning in candidates if applies]


def _throttling(machine: Machine) -> str:
    past = [f"{name} since boot" for name in machine.past_throttling()]
    found = ", ".join(machine.throttling() + past)
    if machine.throttling_unread:
        return f"{found}; the rest could not be read" if found else "could not be read"
    return found or "none"


def _mac(host: Host, system: str | None) -> Machine:
    guest = _sysctl(host, "kern.hv_vmm_present")
    cores = _number(_sysctl(host, "hw.ncpu"))
    power = host.output("pmset", "-g") or ""
    # macOS gives no count of runnable threads, so the live processes' use of the cores stands in.
    percents = [_number(word) or 0 for word in (host.output("ps", "-Ao", "pcpu=") or "").split()]
    return Machine(
        system=system,
        cpu=cpu_name(host),
        macos=True,
        board=_sysctl(host, "hw.model"),
        virtualisation={"0": "none", "1": "hypervisor"}.get(guest or ""),
        load=_number(_sysctl(host, "vm.loadavg")),
        runnable=1 + round(sum(percents) / 100) if percents else None,
        cores=int(cores) if cores else None,
        low_power=bool(re.search(r"^\s*(low)?powermode\s+1\b", power, re.MULTILINE)),
        rosetta=_sysctl(host, "sysctl.proc_translated") == "1",
    )


def _linux(host: Host, system: str | None) -> Machine:
    cpuinfo = host.read("/proc/cpuinfo") or ""
    current, highest = (
        _number(host.read(f"{_CPUS}/cpu0/cpufreq/{name}"))
        for name in ("scaling_cur_freq", "cpuinfo_max_freq")
    )
    millidegrees = _number(host.read("/sys/class/thermal/thermal_zone0/temp"))
    loads = host.read("/proc/loadavg") or ""
    runnable = re.search(r"\b([0-9]{1,9})/", loads)
    board = (host.read("/proc/device-tree/model") or "").rstrip("\0") or None
    bits = _hexadecimal((host.output("vcgencmd", "get_throttled") or "").removeprefix("throttled="))
    return Machine(
        system=system,
        cpu=cpu_name(host),
        board=board,
        virtualisation=_virtualisation(host, cpuinfo),
        governor=host.read(f"{_CPUS}/cpu0/cpufreq/scaling_governor"),
        megahertz=(round(current / 1000), round(highest / 1000)) if current and highest else None,
        turbo=_turbo(host),
        celsius=None if millidegrees is None else round(millidegrees / 1000, 1),
        throttle_bits=bits,
        voltage_alarm=bits is None and _is_pi(board) and _voltage_alarm(host),
        load=_number(loads),
        runnable=int(runnable[1]) if runnable else None,
        cores=len(_fields(cpuinfo, "processor")) or None,
        narrow_userland=host.output("getconf", "LONG_BIT") == "32",
    )


def _virtualisation(host: Host, cpuinfo: str) -> str | None:
    # systemd-detect-virt fails where it finds none, which looks the same as its absence.
    if named := host.output("systemd-detect-virt", "--vm") or host.read("/sys/hypervisor/type"):
        return named
    if flags := _fields(cpuinfo, "flags"):
        return "hypervisor" if "hypervisor" in flags[0].split() else "none"
    return "none" if host.output("systemd-detect-virt", "--version") else None


def _turbo(host: Host) -> bool | None:
    if (forbidden := host.read(f"{_CPUS}/intel_pstate/no_turbo")) is not None:
        return forbidden == "0"
    boost = host.read(f"{_CPUS}/cpufreq/boost")
    return None if boost is None else boost == "1"


def _voltage_alarm(host: Host) -> bool:
    """Sensors are numbered as their drivers load."""
    for sensor in (f"/sys/class/hwmon/hwmon{number}" for number in range(_MOST_SENSORS)):
        if host.read(f"{sensor}/name") == "rpi_volt":
            return host.read(f"{sensor}/in0_lcrit_alarm") == "1"
    return False


def _hexadecimal(text: str) -> int | None:
    found = re.fullmatch(r"(?:0x)?([0-9a-fA-F]{1,16})", text.strip())
    return int(found[1], 16) if found else None


def _arm_core(maker: int, part: int) -> str:
    if maker == _APPLE:
        return "Apple silicon"
    return _ARM_CORES.get((maker, part), f"Arm core {maker:#x}:{part:#x}")


def _fields(cpuinfo: str, name: str) -> list[str]:
    return re.findall(rf"^{name}[ \t]*: *(\S.*)$", cpuinfo, re.MULTILINE)


def _sysctl(host: Host, name: str) -> str | None:
    return host.output("sysctl", "-n", name)


def _number(text: str | None) -> float | None:
    """The first number in the text, in any locale."""
    found = re.search(r"-?[0-9]+(?:[.,][0-9]+)?", text or "")
    return float(found[0].replace(",", ".")) if found and len(found[0]) < 20 else None
