"""Builds the C sources with Meson and Ninja, in a cache folder per compiler and flags."""

import fcntl
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from kemrank.cli import ui
from kemrank.cli.builds.ledger import Ledger
from kemrank.cli.builds.toolchain import TRIPLET, Toolchain, split
from kemrank.cli.hosts.host import Host
from kemrank.cli.setup import paths
from kemrank.errors import UsageError
from kemrank.reports import files
from kemrank.reports.results import Build

# Meson would add these to the build without the results recording them.
HIDDEN_FLAGS = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS")
HARNESS = "harness/kemrank-harness"
OPTIMISATION = "-O3"  # Meson's release build
_KEPT = 8
_NO_ROOM = re.compile("No space left on device|quota exceeded")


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
    if toolchain.cross and not shutil.which("qemu-aarch64"):  # --constant-time does without it
        lines += ["[properties]", "skip_sanity_check = true"]
    flags = _array(toolchain.cflags)
    return "\n".join([*lines, "[built-in options]", f"c_args = {flags}", f"c_link_args = {flags}"])


def failure(step: str, output: str, log: Path) -> UsageError:
    try:
        log.write_text(output, errors="replace")
    except OSError as error:
        return UsageError(f"{step} failed, and so did writing {log}: {error.strerror}")
    lines = output.splitlines()
    telling = re.compile(r"(?<!-W)error\b|undefined reference|multiple definition", re.IGNORECASE)
    causes = [line for line in lines if _NO_ROOM.search(line)] or list(
        filter(telling.search, lines)
    )
    cause = causes[0].strip() if causes else "no message"
    return UsageError(f"{step} failed: {cause} (all of the output is in {log})")


def run_step(
    step: str, command: Sequence[str], folder: Path, log: Path, env: Mapping[str, str] | None = None
) -> None:
    """Runs a tool in the folder, and raises its `failure` if it fails."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise failure(step, done.stdout, log)


@contextmanager
def _tool(command: Sequence[str], lock: int) -> Iterator[subprocess.Popen[str]]:
    """A build tool, which has ended on leaving the context. Ninja deletes what it had begun."""
    with subprocess.Popen(
        command,
        env=tool_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        pass_fds=[lock],
    ) as tool:
        try:
            yield tool
        except BaseException:
            tool.terminate()
            tool.communicate()
            raise


def _keep(program: Path, shelf: Path) -> Path:
    """A copy in a folder that is named after its contents. Those longest unused make room."""
    data = program.read_bytes()
    copy = shelf / hashlib.sha256(data).hexdigest()[:16] / program.name
    if not copy.is_file() or copy.read_bytes() != data:
        files.write(copy, data)
    copy.chmod(program.stat().st_mode)
    os.utime(copy.parent)
    for old in sorted(shelf.iterdir(), key=lambda each: each.stat().st_mtime_ns)[:-_KEPT]:
        shutil.rmtree(old, ignore_errors=True)
    return copy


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
        with self._locked() as lock:
            self._update(targets, lock)

    def program(self, target: str) -> Path:
        """Builds the target, and gives a copy of it that no later build changes.

        A run starts its program many times, and must time the very bytes that it checked.
        """
        with self._locked() as lock:
            self._update([target], lock)
            return _keep(self.folder / target, self.folder.with_suffix(".kept"))

    @contextmanager
    def _locked(self) -> Iterator[int]:
        """The lock's descriptor. Tools inherit it, so any that outlive a killed run hold it on."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with self.folder.with_suffix(".lock").open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                ui.note("Waiting for another kemrank to finish building ...")
                fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                yield lock.fileno()
            finally:
                fcntl.flock(lock, fcntl.LOCK_UN)

    def _update(self, targets: Sequence[str], lock: int) -> None:
        ledger = Ledger(self.folder)
        if not ledger.mend():
            if self.folder.exists():
                ui.note("The last build did not finish, or is damaged; starting again ...")
            ledger.open()
            ledger.forget()
            self._configure(lock)
            ledger.close(changed=True)
        ledger.open()
        before = self._stamps()
        try:
            self._compile(targets, lock)
        finally:
            ledger.close(changed=self._stamps() != before)

    def _stamps(self) -> list[int | None]:
        watched = (self.folder / name for name in ("build.ninja", ".ninja_log"))
        return [path.stat().st_mtime_ns if path.exists() else None for path in watched]

    def _configure(self, lock: int) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        machine_file = self.folder.with_suffix(".ini")
        files.write(machine_file, _machine_file(self.toolchain))
        kind = "cross" if self.toolchain.cross else "native"
        command = ["meson", "setup", *self.options, f"--{kind}-file={machine_file}"]
        with (
            ui.progress(f"Configuring for {self.toolchain.name}", 1),
            _tool([*command, str(self.folder), str(paths.SOURCES)], lock) as meson,
        ):
            output = "".join(meson.stdout or ())
        if meson.returncode:
            raise failure("meson setup", output, self.folder.with_suffix(".log"))

    def _compile(self, targets: Sequence[str], lock: int) -> None:
        title = "Building for AArch64" if self.toolchain.cross else "Building"
        output = []
        with (
            _tool(["ninja", "-C", str(self.folder), *targets], lock) as ninja,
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
