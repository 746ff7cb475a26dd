"""Builds the C sources with Meson and Ninja, in a cache folder per compiler and flags."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from kemrank.cli import paths, ui
from kemrank.cli.host import Host
from kemrank.cli.toolchain import TRIPLET, Toolchain, split
from kemrank.errors import UsageError
from kemrank.reports.results import Build

# Meson would add these to the build without the results recording them.
HIDDEN_FLAGS = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS")
HARNESS = "harness/kemrank-harness"
OPTIMISATION = "-O3"  # Meson's release build


def tool_environment() -> dict[str, str]:
    """Meson and Ninja are installed beside this Python."""
    variables = {name: value for name, value in os.environ.items() if name not in HIDDEN_FLAGS}
    path = os.pathsep.join([str(Path(sys.executable).parent), variables.get("PATH", os.defpath)])
    return {**variables, "PATH": path, "NINJA_STATUS": "[%f/%t] "}


def _array(words: Sequence[str]) -> str:
    """A list in the syntax of Meson's machine files, which take a backslash literally."""
    if bad := [word for word in words if "'''" in word or word.endswith("'") or "\n" in word]:
        raise UsageError(f"Meson cannot take the argument {bad[0]!r}")
    return "[" + ", ".join(f"'''{word}'''" for word in words) + "]"


def _machine_file(toolchain: Toolchain) -> str:
    lines = ["[binaries]", f"c = {_array(toolchain.cc)}"]
    if toolchain.cross and not shutil.which(f"{TRIPLET}-ar"):
        lines += ["ar = 'ar'", "strip = 'strip'"]
    flags = _array(toolchain.cflags)
    return "\n".join([*lines, "[built-in options]", f"c_args = {flags}", f"c_link_args = {flags}"])


def failure(step: str, output: str, log: Path) -> UsageError:
    log.write_text(output)
    telling = re.compile(r"error\b|undefined reference|multiple definition", re.IGNORECASE)
    causes = [line for line in output.splitlines() if telling.search(line)]
    cause = causes[0].strip() if causes else "no message"
    return UsageError(f"{step} failed: {cause} (all of the output is in {log})")


class Builder:
    def __init__(self, toolchain: Toolchain, benchmark_source: Path | None = None) -> None:
        """A cross build has the model, or with Google Benchmark's source a static harness."""
        self.toolchain = toolchain
        self.options = ["-Dharness=enabled"]
        identity = [repr(toolchain), str(paths.SOURCES), sys.executable]
        if toolchain.cross:
            cross_file = paths.SOURCES / "cross" / f"{TRIPLET}.ini"
            if benchmark_source:
                self.options += ["-Dpapi=disabled", f"-Dbenchmark_source={benchmark_source}"]
            else:
                self.options = ["-Dharness=disabled", "-Dmodel=true"]
            self.options.append(f"--cross-file={cross_file}")
        else:  # Meson looks for PAPI only once, so another PAPI needs another folder.
            found = Host().output("pkg-config", "--modversion", "--variable=libdir", "papi")
            identity += [os.environ.get("PKG_CONFIG_PATH", ""), found or ""]
        self.extra = split("KEMRANK_MESON_OPTIONS", os.environ.get("KEMRANK_MESON_OPTIONS", ""))
        self.options += self.extra
        digest = hashlib.sha256("\n".join(identity + self.options).encode()).hexdigest()[:12]
        kind = "aarch64" if toolchain.cross else "native"
        self.folder = paths.cache() / "build" / f"{kind}-{digest}"

    def build(self, *targets: str) -> None:
        """Brings the targets up to date. Another process that is building here goes first."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder.with_suffix(".lock"))
        try:
            lock.acquire(timeout=0)
        except Timeout:
            ui.note("Waiting for another kemrank to finish building ...")
            lock.acquire()
        try:
            if not (self.folder / "build.ninja").exists():
                self._configure()
            self._compile(targets)
        finally:
            lock.release()

    def _configure(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        machine_file = self.folder.with_suffix(".ini")
        machine_file.write_text(_machine_file(self.toolchain), encoding="utf-8")
        kind = "cross" if self.toolchain.cross else "native"
        command = ["meson", "setup", *self.options, f"--{kind}-file={machine_file}"]
        with ui.progress(f"Configuring for {self.toolchain.name}", 1):
            done = subprocess.run(
                [*command, str(self.folder), str(paths.SOURCES)],
                env=tool_environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
        if done.returncode:
            raise failure("meson setup", done.stdout, self.folder.with_suffix(".log"))

    def _compile(self, targets: Sequence[str]) -> None:
        title = "Building for AArch64" if self.toolchain.cross else "Building"
        output = []
        with (
            subprocess.Popen(
                ["ninja", "-C", str(self.folder), *targets],
                env=tool_environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
            ) as ninja,
            ui.late_progress(title) as update,
        ):
            for line in ninja.stdout or ():
                if status := re.match(r"\[(\d+)/(\d+)\] ", line):
                    update(int(status[1]), int(status[2]))
                else:
                    output.append(line)
        if ninja.returncode:
            raise failure("the build", "".join(output), self.folder.with_suffix(".log"))

    def record(self, binary: Path) -> Build:
        flags = shlex.join([OPTIMISATION, *self.toolchain.cflags])
        if self.extra:
            flags += f" (meson {shlex.join(self.extra)})"
        return Build(
            name=f"{self.toolchain.name} {flags}",
            compiler=self.toolchain.banner,
            flags=flags,
            binary_sha256=hashlib.sha256(binary.read_bytes()).hexdigest(),
        )
