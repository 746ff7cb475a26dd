"""What to do on a machine to get real cycle counts and steady figures."""

from collections.abc import Iterator, Mapping

from kemrank.cli.hosts.host import Host
from kemrank.cli.hosts.machine import Machine, inspect
from kemrank.reports.results import Unit


def advice(host: Host, refused: Mapping[str, str], unit: Unit) -> list[str]:
    """One paragraph per step, most important first. Empty if there is nothing to improve.

    `refused` gives each refused counter's code, as in harness/counters/refusal.hpp.
    """
    machine = inspect(host)
    return [
        *_for_neon(machine),
        *((_for_mac if machine.macos else _for_linux)(machine, refused, unit)),
        *_for_steadiness(machine, unit),
    ]


def _for_neon(machine: Machine) -> Iterator[str]:
    if machine.rosetta:
        yield (
            "This process runs under Rosetta, so it would time translated x86-64 code. Start a "
            "native shell with `arch -arm64 zsh`, and use the Python and Homebrew in /opt/homebrew."
        )
    if machine.narrow_userland:
        yield (
            "This is a 32-bit system, even if `uname -m` says aarch64, and the NEON code needs a "
            "64-bit one. Install one, such as Raspberry Pi OS (64-bit): `getconf LONG_BIT` must "
            "print 64."
        )


def _for_mac(machine: Machine, refused: Mapping[str, str], unit: Unit) -> Iterator[str]:
    kperf = refused.get("kperf")
    if kperf == "needs-root" and not machine.virtual:  # A guest is refused even as root.
        gain = "To count cycles" if unit == "ns" else "To count with kperf"
        yield (
            f"{gain}, use `kemrank run --sudo`, which gives root to the harness alone. Do not run "
            "kemrank itself under sudo: Homebrew refuses that."
        )
    elif kperf == "busy":
        yield "Another program holds kperf's counters. Quit Instruments and other profilers."


def _for_linux(machine: Machine, refused: Mapping[str, str], unit: Unit) -> Iterator[str]:
    perf, papi = refused.get("perf"), refused.get("papi")
    if perf == "paranoid":
        yield (
            "The kernel keeps its cycle counter from ordinary users. Allow it with `sudo sysctl "
            "kernel.perf_event_paranoid=2`, which lasts until a restart, or use `kemrank run "
            "--sudo`."
        )
    elif perf == "forbidden":
        yield (
            "A container or security policy forbids perf_event_open. Run on the host, or start the "
            "container with `--cap-add PERFMON`."
        )
    elif perf == "busy":
        yield "Another program holds the counters. Stop `perf` and other profilers."
    elif perf and not machine.virtual:
        yield (
            "The kernel offers no working cycle counter. `ls /sys/bus/event_source/devices` should "
            "show `cpu` or `armv8_*`; if it does not, update the kernel."
        )

    instead = " Meanwhile perf counts the same cycles." if unit == "cycles" else ""
    if papi == "too-old":
        yield (
            f"PAPI knows the {machine.cpu} only from version 7.2. Get that from "
            "https://icl.utk.edu/papi, run `./configure --prefix=$HOME/papi && make install` in "
            "its src folder, and then `PKG_CONFIG_PATH=$HOME/papi/lib/pkgconfig kemrank run`."
            + instead
        )
    elif papi == "static-build":
        yield "A cross-built harness has no PAPI. To use it, add `--ssh-build board`." + instead
    elif papi == "not-built":
        yield (
            "The harness has no PAPI. Install it with `sudo apt install libpapi-dev` or `sudo dnf "
            "install papi-devel`." + instead
        )


def _for_steadiness(machine: Machine, unit: Unit) -> Iterator[str]:
    if machine.virtual and unit == "ns":
        yield (
            "This virtual machine gives no cycle count, so figures are in ns. For cycles, run on "
            "real hardware, or have the hypervisor pass the performance counters through."
        )
    elif machine.virtual:
        yield "Other guests may disturb this virtual machine. Real hardware is steadier."
    if machine.scaling:
        yield (
            f"The {machine.governor} governor changes the frequency. Hold it with `echo "
            "performance | sudo tee /sys/devices/system/cpu/cpu*/cpufreq/scaling_governor`."
        )
    if machine.turbo and unit == "ns":
        yield (
            "Turbo makes times depend on temperature. Turn it off with `echo 1 | sudo tee "
            "/sys/devices/system/cpu/intel_pstate/no_turbo`, or where that file is absent, `echo 0 "
            "| sudo tee /sys/devices/system/cpu/cpufreq/boost`."
        )
    causes = {*machine.throttling(), *machine.past_throttling()}
    confirm = "After a restart and a run, `vcgencmd get_throttled` should print 0x0."
    if "under-voltage" in causes:
        yield f"The board has had too little voltage. Use a stronger power supply. {confirm}"
    if machine.hot or (causes and "under-voltage" not in causes):
        yield f"The board slows down from 80 °C. Fit a heat sink or a fan. {confirm}"
    if machine.throttling_unread:
        yield (
            "Only `vcgencmd get_throttled` tells of all throttling, and it fails here. Install it "
            "(the package raspi-utils or libraspberrypi-bin), and join the group `video`."
        )
    if machine.low_power:
        yield "Low Power Mode slows the cores. Turn it off in System Settings, under Battery."
    if machine.busy:
        yield f"The load is {machine.load}. Stop other work before timing."
