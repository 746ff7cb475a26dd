"""A machine's architecture and CPU features, so that only code that it can run gets built.

The built program has the last word, in common/cpu.c and common/cpu_kind.c.
"""

import re

from kemrank import cores
from kemrank.cli.hosts.host import Host
from kemrank.manifest.library import Cpu


def architecture(host: Host) -> str:
    """As Meson names it."""
    machine = (host.output("uname", "-sm") or "unknown").split()[-1]
    if host.output("getconf", "LONG_BIT") == "32":
        return "32-bit"
    return {"arm64": "aarch64", "amd64": "x86_64"}.get(machine, machine)


def features(host: Host) -> set[str]:
    """As /proc/cpuinfo names them. Every AArch64 system that we support has NEON."""
    if cpuinfo := host.read("/proc/cpuinfo"):
        listed = re.search(r"^(?:flags|Features)\s*:(.*)", cpuinfo, re.MULTILINE)
        return {"asimd", *(listed[1].split() if listed else ())}
    intel_mac = host.output("sysctl", "-n", "machdep.cpu.features", "machdep.cpu.leaf7_features")
    # macOS saves AVX-512's registers only after their first use, so common/cpu.c finds none.
    named = (name for name in (intel_mac or "").lower().split() if not name.startswith("avx512"))
    return {*("sha_ni" if name == "sha" else name for name in named), *cores.load("m1").features}


def identity(host: Host) -> Cpu:
    """Of an x86-64 machine."""
    if cpuinfo := host.read("/proc/cpuinfo"):
        names = ("vendor_id", "cpu family", "model")
        lines = (re.search(rf"^{name}\s*:(.*)", cpuinfo, re.MULTILINE) for name in names)
        words = [line[1].strip() for line in lines if line]
    else:
        keys = (f"machdep.cpu.{name}" for name in Cpu._fields)
        words = (host.output("sysctl", "-n", *keys) or "").split()
    match words:
        case [vendor, family, model] if family.isdecimal() and model.isdecimal():
            return Cpu(vendor, int(family), int(model))
    return Cpu()
