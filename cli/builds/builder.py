"""Builds the C sources with Meson and Ninja, in a cache folder per compiler and flags."""

import argparse
import fcntl
import hashlib
import os
import re
import shlex
import shutil
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from kemrank.cli import ui
from kemrank.cli.builds import selection, shelf
from kemrank.cli.builds.ledger import Ledger
from kemrank.cli.builds.toolchain import TRIPLET, Toolchain, split
from kemrank.cli.builds.tools import failure, job_count, running
from kemrank.cli.hosts.host import Host
from kemrank.cli.setup import paths
from kemrank.errors import UsageError
from kemrank.manifest.contents import Contents
from kemrank.reports import files
from kemrank.reports.results import Build

HARNESS = "harness/kemrank-harness"
OPTIMISATION = "-O3"  # Meson's release build
RECIPES = "recipes.txt"  # what the build was last configured with
VARIABLE = "KEMRANK_MESON_OPTIONS"


def _users_options() -> tuple[str, ...]:
    return split(VARIABLE, os.environ.get(VARIABLE, ""))


def project_options() -> dict[str, str]:
    """Those of the user's options for Meson that are written -DNAME=VALUE."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("-D", action="append", nargs="?", const="", default=[])
    settings = parser.parse_known_args(_users_options())[0].D
    options = dict(setting.removeprefix(":").partition("=")[::2] for setting in settings)
    try:
        _ = Contents("", options).users_tuning
    except ValueError as error:
        raise UsageError(
            f"{VARIABLE}: the tuning {options.get('tuning', 'in recipes')}: {error}"
        ) from None
    return options


def _array(words: Sequence[str]) -> str:
    """A list in the syntax of Meson's machine files, which take a backslash literally."""
    if bad := [word for word in words if "'''" in word or word.endswith("'") or "\n" in word]:
        raise UsageError(f"Meson cannot take the argument {bad[0]!r}")
    return "[" + ", ".join(f"'''{word}'''" for word in words) + "]"


class Builder:
    def __init__(
        self,
        toolchain: Toolchain,
        benchmark_source: Path | None = None,
        recipes: Sequence[str] = (),
    ) -> None:
        """A cross build has the model, or with Google Benchmark's source a static harness.

        Builds with recipes share a folder of their own, so a new recipe compiles little."""
        self.recipes = ",".join(recipes)
        self.toolchain, self.extra = toolchain, _users_options()
        self.binaries = {"c": list(toolchain.cc)}
        self.has_emulator = True
        """Whether Meson can run what it builds."""
        identity = [repr(toolchain), str(paths.SOURCES), sys.executable]
        if toolchain.cross:
            self.title, self.cross = "Building for AArch64", TRIPLET
            self.options = ["-Dharness=disabled", "-Dmodel=true"]
            if benchmark_source:
                self.options = ["-Dharness=enabled", "-Dpapi=disabled"]
                self.options.append(f"-Dbenchmark_source={benchmark_source}")
            if not shutil.which(f"{TRIPLET}-ar"):
                self.binaries |= {"ar": ["ar"], "strip": ["strip"]}
            # --constant-time does without it.
            self.has_emulator = bool(shutil.which("qemu-aarch64"))
        else:  # Meson looks for PAPI only once, so another PAPI needs another folder.
            self.title, self.cross, self.options = "Building", "", ["-Dharness=enabled"]
            found = Host().output("pkg-config", "--modversion", "--variable=libdir", "papi")
            identity += [os.environ.get("PKG_CONFIG_PATH", ""), found or ""]
        identity += [*self.options, *self.extra, *["recipes"] * bool(recipes)]
        self._digest = hashlib.sha256("\n".join(identity).encode()).hexdigest()[:12]
        self._top = paths.cache() / "build"
        self._machine_file()  # It refuses some flags.
        for folder in (paths.SOURCES, self._top):
            if os.fsencode(folder).decode(errors="replace") != str(folder):
                raise UsageError(f"Meson cannot work in {folder}, whose name is not UTF-8")

    @property
    def folder(self) -> Path:
        return self._top / f"{self.cross.partition('-')[0] or 'native'}-{self._digest}"

    def build(self, *targets: str) -> None:
        """Brings the targets up to date. Another process that is building here goes first."""
        with self.holding(None, *targets):
            pass

    def program(self, target: str, parts: Collection[str] | None = None) -> Path:
        """Builds the target, and gives a copy of it that no later build changes. With `parts`, it
        holds only those of the library.

        A run starts its program many times, and must time the very bytes that it checked.
        """
        made = target if parts is None else selection.target_of(target)
        with self.holding(parts, made):
            kept = self.folder.with_suffix(".kept")
            return shelf.keep(self.folder / made, Path(target).name, kept)

    @contextmanager
    def holding(self, parts: Collection[str] | None, *targets: str) -> Iterator[list[Path]]:
        """Builds the parts and then the targets, and lets no other build change them for now.

        It gives the parts' objects."""
        with self._locked() as lock:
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
                self._follow_recipes(lock)
                objects = [] if parts is None else self._select(parts, lock)
                if targets:
                    title = self.title if parts is None else "Building the programs"
                    self._compile(title, targets, lock)
            finally:
                ledger.close(changed=self._stamps() != before)
            yield [self.folder / name for name in objects]

    def _follow_recipes(self, lock: int) -> None:
        """Meson takes a changed option into account at Ninja's next start."""
        last = self.folder / RECIPES
        if not self.recipes or (last.exists() and last.read_text() == self.recipes):
            return
        last.unlink(missing_ok=True)
        self._meson(["configure", f"-Drecipes={self.recipes}", str(self.folder)], lock)
        files.write(last, self.recipes)

    def _select(self, parts: Collection[str], lock: int) -> list[str]:
        self._compile(self.title, ["build.ninja"], lock)  # which may change what a part needs
        chosen = selection.Selection(self.folder, parts)
        self._compile(self.title, chosen.objects, lock)
        chosen.write()
        return chosen.objects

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

    def _stamps(self) -> list[int | None]:
        watched = (self.folder / name for name in ("build.ninja", ".ninja_log"))
        return [path.stat().st_mtime_ns if path.exists() else None for path in watched]

    def _machine_file(self) -> str:
        flags = _array(self.toolchain.cflags)
        lines = [
            "[binaries]",
            *(f"{key} = {_array(words)}" for key, words in self.binaries.items()),
        ]
        lines += [] if self.has_emulator else ["[properties]", "skip_sanity_check = true"]
        lines += ["[built-in options]", f"c_args = {flags}", f"c_link_args = {flags}"]
        return "\n".join(lines)

    def _configure(self, lock: int) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        ours = self.folder.with_suffix(".ini")
        files.write(ours, self._machine_file())
        # Later files override earlier ones, and the results name the compiler of ours.
        usual = [f"--cross-file={paths.SOURCES}/cross/{self.cross}.ini"] if self.cross else []
        last = f"--{'cross' if self.cross else 'native'}-file={ours}"
        options = ["-Dtests=false", *self.options, *usual, *self.extra, last]
        options += [f"-Drecipes={self.recipes}"] if self.recipes else []
        self._meson(["setup", *options, str(self.folder), str(paths.SOURCES)], lock)
        files.write(self.folder / RECIPES, self.recipes)

    def _meson(self, arguments: Sequence[str], lock: int) -> None:
        with (
            ui.progress(f"Configuring for {self.toolchain.name}", 1),
            running(["meson", *arguments], lock) as meson,
        ):
            output = "".join(meson.stdout or ())
        if meson.returncode:
            raise failure(f"meson {arguments[0]}", output, self.folder.with_suffix(".log"))

    def _compile(self, title: str, targets: Sequence[str], lock: int) -> None:
        output = []
        with (
            running(["ninja", "-C", str(self.folder), f"-j{job_count()}", *targets], lock) as ninja,
            ui.late_progress(title) as update,
        ):
            for line in ninja.stdout or ():
                if status := re.match(r"\[(\d+)/(\d+)\] ", line):
                    update(int(status[1]), int(status[2]))
                else:
                    output.append(line)
        if ninja.returncode:
            raise failure("the build", "".join(output), self.folder.with_suffix(".log"))

    @property
    def flags(self) -> str:
        flags = shlex.join([OPTIMISATION, *self.toolchain.cflags])
        return f"{flags} (meson {shlex.join(self.extra)})" if self.extra else flags

    @property
    def name(self) -> str:
        return f"{self.toolchain.name} {self.flags}"

    def record(self, binary: Path) -> Build:
        return Build(
            name=self.name,
            compiler=self.toolchain.banner,
            flags=self.flags,
            binary_sha256=hashlib.sha256(binary.read_bytes()).hexdigest(),
        )
