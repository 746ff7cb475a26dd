"""Finds Clang for WebAssembly, Node and the browsers, and names the packages that supply them."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kemrank.cli.builds import toolchain
from kemrank.cli.hosts.host import Host
from kemrank.cli.setup.packages import Need
from kemrank.errors import UnavailableError, UsageError

_HOMEBREW = ("/opt/homebrew/opt/llvm/bin/clang", "/usr/local/opt/llvm/bin/clang")
_CLANGS = ("clang-19", *_HOMEBREW, "/opt/wasi-sdk/bin/clang", "clang")
_TARGETS = (
    ("--target=wasm32-wasip1",),
    ("--target=wasm32-wasip1", "--sysroot=/usr/wasm32-wasi"),  # Fedora's
    ("--target=wasm32-wasi",),  # Clang 22 deprecates this name, but Debian 12 has no other.
    ("--target=wasm32-wasi", "--sysroot=/usr/wasm32-wasi"),
)
# It needs the linker, the C library and the compiler's run-time library.
_TRIAL = '#include <stdio.h>\nint main(int n, char **v) { return printf("%f %s", n / 3.0, *v); }'


@dataclass(frozen=True)
class Program:
    name: str
    setting: str
    """The environment variable that names it."""
    commands: tuple[str, ...]
    packages: Mapping[str, Sequence[str]]

    def find(self) -> str | None:
        if chosen := os.environ.get(self.setting):
            if not (path := shutil.which(chosen)):
                raise UsageError(f"{self.setting}: there is no program {chosen!r}")
            return path
        return next(filter(None, map(shutil.which, self.commands)), None)

    @property
    def path(self) -> str:
        if not (path := self.find()):
            raise UnavailableError(f"missing {self.name}; {self.need.hint}")
        return path

    @property
    def need(self) -> Need:
        hint = f"put it on PATH or name it in {self.setting}"
        return Need(self.name, lambda: self.find() is not None, self.packages, hint=hint)

    def version(self) -> str:
        """Such as "Node 20.20.2"."""
        words = (Host().output(self.path, "--version") or "").split()
        numbers = [word.lstrip("v") for word in words if word.lstrip("v")[:1].isdigit()]
        if not numbers:
            raise UnavailableError(f"{self.path} --version failed, so it is no {self.name}")
        return f"{self.name} {numbers[0]}"


NODE = Program(
    "Node",
    "KEMRANK_NODE",
    ("node", "nodejs"),
    {"apt-get": ["nodejs"], "dnf": ["nodejs"], "brew": ["node"]},
)
NPM = Program(
    "npm", "KEMRANK_NPM", ("npm",), {"apt-get": ["npm"], "dnf": ["npm"], "brew": ["node"]}
)
CHROMIUM = Program(
    "Chromium",
    "KEMRANK_CHROMIUM",
    (
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ),
    {"apt-get": ["chromium"], "dnf": ["chromium"], "brew": ["google-chrome"]},
)
FIREFOX = Program(
    "Firefox",
    "KEMRANK_FIREFOX",
    ("firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"),
    {"apt-get": ["firefox-esr"], "dnf": ["firefox"], "brew": ["firefox"]},
)


@dataclass(frozen=True)
class Clang:
    command: tuple[str, ...]
    """With its target."""
    archiver: str


def _link_failure(command: Sequence[str]) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        argv = [*command, "-x", "c", "-", "-o", str(Path(folder, "trial.wasm"))]
        done = subprocess.run(argv, input=_TRIAL, capture_output=True, text=True)
    lines = done.stderr.strip().splitlines() or [f"exit status {done.returncode}"]
    return next((line for line in lines if "error" in line), lines[0]) if done.returncode else None


def _attempts(cc: Sequence[str]) -> Iterator[Clang | str]:
    """The compiler with each target that it may have, or why that does not work."""
    for target in _TARGETS:
        command = (cc[0], *target, *cc[1:])
        if failure := _link_failure(command):
            yield failure
        elif archiver := shutil.which(Host().output(*cc, "-print-prog-name=llvm-ar") or "llvm-ar"):
            yield Clang(command, archiver)
        else:
            yield "it has no llvm-ar"


def _usual_clang() -> Clang | None:
    paths = filter(None, map(shutil.which, _CLANGS))
    attempts = (attempt for path in paths for attempt in _attempts([path]))
    return next((attempt for attempt in attempts if isinstance(attempt, Clang)), None)


CLANG = Need(
    "Clang with wasi-libc",
    lambda: _usual_clang() is not None,
    {
        "apt-get": ["clang-19", "lld-19", "llvm-19", "wasi-libc", "libclang-rt-19-dev-wasm32"],
        "dnf": ["clang", "lld", "llvm", "wasi-libc-devel", "wasi-libc-static"],
        "brew": ["llvm", "lld", "wasi-libc", "wasi-runtimes"],
    },
    hint="install the WASI SDK, and name its clang with --cc",
)


def clang(cc: str | None) -> Clang:
    """The compiler of --cc, or else the first that works."""
    if cc is None:
        if found := _usual_clang():
            return found
        raise UnavailableError(f"missing {CLANG.name}; {CLANG.hint}")
    words = toolchain.split("--cc", cc)
    if not words or not (path := shutil.which(words[0])):
        raise UsageError(f"--cc: there is no compiler {cc!r}")
    failures = []
    for attempt in _attempts([str(Path(path).absolute()), *words[1:]]):
        if isinstance(attempt, Clang):
            return attempt
        failures.append(attempt)
    causes = "; or else ".join(dict.fromkeys(failures))  # A system has only one of the targets.
    raise UsageError(f"--cc: {cc} cannot build for WebAssembly: {causes}")
