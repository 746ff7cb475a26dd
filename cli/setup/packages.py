"""System packages: what is needed, whether it is there, and how to install it."""

from __future__ import annotations

import fcntl
import importlib.util
import os
import platform
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from kemrank.cli.setup import paths, program
from kemrank.errors import UnavailableError

MANAGERS = {"Linux": ("apt-get", "dnf"), "Darwin": ("brew",)}
CROSS_GCC = "aarch64-linux-gnu-gcc"


@dataclass(frozen=True)
class Need:
    name: str
    present: Callable[[], bool]
    packages: Mapping[str, Sequence[str]]
    """By package manager. One that is not listed cannot supply it."""
    optional: bool = False
    hint: str = "install it and run this again"


def is_arm_linux() -> bool:
    """Whether programs here are AArch64 Linux's. A 32-bit Raspberry Pi OS has a 64-bit kernel."""
    return (platform.system(), platform.machine()) == ("Linux", "aarch64") and sys.maxsize > 2**32


def is_arm_board() -> bool:
    """Whether the processor is Arm, even under a 32-bit system. It gets no cross compiler."""
    return platform.machine().startswith(("aarch64", "arm"))


def _succeeds(*command: str, source: str = "") -> bool:
    try:
        return subprocess.run(command, input=source.encode(), capture_output=True).returncode == 0
    except OSError:
        return False


def _has_header(compiler: str, language: str, header: str) -> bool:
    return _succeeds(compiler, "-x", language, "-E", "-", source=f"#include <{header}>\n")


def _has_library(name: str, language: str, header: str) -> bool:
    return _succeeds("pkg-config", "--exists", name) or _has_header("c++", language, header)


VENV = Need(
    "Python's venv module",
    lambda: importlib.util.find_spec("ensurepip") is not None,
    {"apt-get": ["python3-venv"]},
)
COMPILERS = Need(
    "C and C++ compilers",
    lambda: _has_header("cc", "c", "stdio.h") and _has_header("c++", "c++", "cstddef"),
    {"apt-get": ["gcc", "g++", "libc6-dev"], "dnf": ["gcc", "gcc-c++"]},
    hint="install them (on macOS: xcode-select --install) and run this again",
)
PKG_CONFIG = Need(
    "pkg-config",
    lambda: shutil.which("pkg-config") is not None,
    {"apt-get": ["pkg-config"], "dnf": ["pkgconf-pkg-config"], "brew": ["pkgconf"]},
)
BENCHMARK = Need(
    "Google Benchmark",
    lambda: _has_library("benchmark", "c++", "benchmark/benchmark.h"),
    {
        "apt-get": ["libbenchmark-dev"],
        "dnf": ["google-benchmark-devel"],
        "brew": ["google-benchmark"],
    },
)
PAPI = Need(
    "PAPI",
    lambda: _has_library("papi", "c", "papi.h"),
    {"apt-get": ["libpapi-dev"], "dnf": ["papi-devel"]},
    optional=True,
)
HARNESS = [COMPILERS, PKG_CONFIG, BENCHMARK, PAPI]
SSH = Need(
    "ssh",
    lambda: shutil.which("ssh") is not None,
    {"apt-get": ["openssh-client"], "dnf": ["openssh-clients"]},
)
CROSS_CXX = Need(
    "the cross compiler aarch64-linux-gnu-g++",
    lambda: _has_header("aarch64-linux-gnu-g++", "c++", "cstddef"),
    {"apt-get": ["g++-aarch64-linux-gnu"]},
)
QEMU = Need(
    "qemu-aarch64",
    lambda: shutil.which("qemu-aarch64") is not None,
    {"apt-get": ["qemu-user"], "dnf": ["qemu-user"]},
    hint="QEMU's user mode exists only on Linux",
)


def aarch64_compiler() -> Need:
    """What builds for AArch64 Linux. An Arm board never gets a cross compiler."""
    if is_arm_linux():
        return COMPILERS
    return Need(
        f"the cross compiler {CROSS_GCC}",
        lambda: _has_header(CROSS_GCC, "c", "sys/auxv.h"),
        {} if is_arm_board() else {"apt-get": ["gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross"]},
        hint="put one with its C library on PATH, or use a 64-bit Debian or Ubuntu",
    )


def manager() -> str | None:
    return next(filter(shutil.which, MANAGERS.get(platform.system(), ())), None)


def obtainable(need: Need) -> bool:
    return manager() in need.packages or need.present()


def _commands(tool: str, needs: Sequence[Need]) -> list[list[str]]:
    names = [name for need in needs for name in need.packages[tool]]
    if tool == "brew":
        return [["brew", "install", *names]]
    prefix = ["sudo"] if os.geteuid() != 0 else []
    if tool == "dnf":
        return [[*prefix, "dnf", "install", "-y", *names]]
    # A board that has just started is often busy with its own updates.
    patient = "-oDPkg::Lock::Timeout=300"
    install = ["apt-get", patient, "install", "-qq", "-y", "--no-install-recommends", *names]
    quiet = ["env", "DEBIAN_FRONTEND=noninteractive"]
    return [[*prefix, "apt-get", "update", "-qq"], [*prefix, *quiet, *install]]


def _agreed(question: str) -> bool:
    if not program.can_ask():
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _shown(commands: Sequence[Sequence[str]]) -> str:
    return " && ".join(map(shlex.join, commands))


def _try_to_install(tool: str, needs: Sequence[Need]) -> None:
    names, commands = ", ".join(need.name for need in needs), _commands(tool, needs)
    if tool == "brew" and os.geteuid() == 0:
        return  # It refuses root.
    allowed = commands[0][0] != "sudo" or _succeeds("sudo", "-n", "true")
    question = f"Missing {names}. Run `{_shown(commands)}`?"
    if not allowed and not (shutil.which("sudo") and _agreed(question)):
        return
    print(f"Installing {names} ...", file=sys.stderr)
    with (paths.cache() / "packages.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # a package manager refuses to run twice at once
        for command in commands:  # one stale package list need not stop the install
            subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def _missing(needs: Iterable[Need]) -> list[Need]:
    return [need for need in {need.name: need for need in needs}.values() if not need.present()]


def offer(needs: Iterable[Need]) -> None:
    """Installs what is missing and can be had. An optional package is tried once per cache."""
    tool = manager()
    missing = [need for need in _missing(needs) if tool in need.packages]
    if required := [need for need in missing if not need.optional]:
        _try_to_install(str(tool), required)
        if _missing(required):
            return
    for need in missing:
        tried = paths.cache() / f"without-{need.name}"
        if need.optional and not tried.exists():
            _try_to_install(str(tool), [need])
            if not need.present():
                shown = _shown(_commands(str(tool), [need]))
                print(f"warning: going on without {need.name}; for it: {shown}", file=sys.stderr)
                tried.touch()


def require(needs: Iterable[Need]) -> None:
    """Fails, with the way to get them, unless the needs that are not optional are met."""
    tool = manager()
    missing = _missing(need for need in needs if not need.optional)
    for need in missing:
        if tool not in need.packages:
            no_brew = platform.system() == "Darwin" and not tool and "brew" in need.packages
            hint = (
                "install Homebrew, put `brew` on PATH and run this again" if no_brew else need.hint
            )
            raise UnavailableError(f"missing {need.name}; {hint}")
    if missing:
        names = ", ".join(need.name for need in missing)
        how = "run without sudo" if tool == "brew" and os.geteuid() == 0 else "run"
        raise UnavailableError(f"missing {names}; {how}: {_shown(_commands(str(tool), missing))}")


def ensure(needs: Sequence[Need]) -> None:
    offer(needs)
    require(needs)
