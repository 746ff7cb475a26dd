"""A machine's architecture and CPU features, so that only code that it can run gets built.

The built program has the last word, in common/cpu.c.
"""

import re

from kemrank import cores
from kemrank.cli.hosts.host import Host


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
    return {*(intel_mac or "").lower().split(), *cores.load("m1").features}
