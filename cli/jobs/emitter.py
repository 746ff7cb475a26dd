"""`tune --emit`: writes each winner as standalone C, once that has passed its own self-test."""

import re
import subprocess
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from kemrank.cli import ui
from kemrank.cli.builds.builder import Builder
from kemrank.cli.builds.tools import run_step
from kemrank.cli.emit import folder, package, sources
from kemrank.cli.emit.package import SELF_TEST, Multiplier
from kemrank.cli.hosts import cpu
from kemrank.cli.hosts.host import Host
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import Platform
from kemrank.cli.platforms.native import Native
from kemrank.cli.platforms.qemu import EMULATOR, Qemu
from kemrank.cli.setup import paths
from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.manifest import tuning
from kemrank.manifest.ring import names_a_ring
from kemrank.reports.results import Run


def _local(platform: Platform) -> Platform:
    """What builds the platform's code on this machine. A board's compiler may not be here."""
    if platform.local_builder():
        return platform
    options, architecture = replace(platform.options, cc=None), platform.cpu()[0]
    if architecture == cpu.architecture(Host()):
        return Native("native", options)
    if architecture == "aarch64":
        return Qemu("qemu", options)
    raise UsageError(f"--emit: this machine cannot build for {architecture}; tune on the board")


def _prefix(platform: Platform, name: str) -> str:
    """What starts the names in C. A user's ring has a polynomial for its name."""
    ring = platform.contents.library.sets[name].ring
    return f"ring{ring.n}_{ring.q}" if names_a_ring(name) else re.sub(r"\W", "_", name)


def _multiplier(platform: Platform, name: str, winner: Id) -> Multiplier:
    contents = platform.contents
    entry = next(each for each in contents.implementations if each.id == winner)
    backend = contents.library.backends[entry.backend.borrows or entry.backend.name]
    method = entry.method(contents.options)
    return Multiplier(name, winner, entry.set.ring, backend, entry.symbol, method)


def _self_test(builder: Builder, texts: dict[str, str], flags: Sequence[str], runs: bool) -> str:
    """Builds the files as a user would, away from ours. It gives what failed, if anything did."""
    cross = builder.toolchain.cross
    with TemporaryDirectory(dir=paths.cache()) as scratch:
        (Path(scratch) / folder.SOURCES).mkdir()
        for name, text in texts.items():
            Path(scratch, name).write_text(text, encoding="utf-8")
        command = [*builder.toolchain.cc, *flags, *["-static"] * cross, "-o", SELF_TEST]
        command += [name for name in texts if name.endswith(".c")]
        run_step("building the emitted code", command, Path(scratch), paths.cache() / "emit.log")
        if not runs:
            return ""
        program = [*(EMULATOR if cross else ()), f"./{SELF_TEST}"]
        done = subprocess.run(program, cwd=scratch, capture_output=True, text=True)
    if not done.returncode:
        return ""
    return done.stdout.partition("\n")[0] or f"exit status {done.returncode}"


class Emitter:
    def __init__(self, top: Path, platform: Platform, sets: Collection[str]) -> None:
        """Make it before the search, since it refuses whatever would stop `emit`."""
        self.names = {name: _prefix(platform, name) for name in sets}
        self.folders = {name: top / self.names[name] if len(sets) > 1 else top for name in sets}
        for name, path in self.folders.items():
            folder.verify(path, package.top_files(self.names[name]))
        self.local = _local(platform)
        registry.prepare([self.local])

    def emit(self, choices: tuning.Tuning, run: Run) -> bool:
        """Each set's default. It tells whether any failed its self-test, and so was not written."""
        options = replace(self.local.options, recipes=tuple(tuning.words(choices)))
        platform, failed = type(self.local)(self.local.name, options), False
        builder = platform.local_builder()
        assert builder
        winners = [
            Id.of(key.subject, key.backend, multiplier)
            for key, multiplier in choices.items()
            if key.table == tuning.DEFAULTS
        ]
        origin = f"Its search chose this multiplier on {run.machine}, with {run.build.name}."
        for winner in winners:
            multiplier = _multiplier(platform, self.names[winner.set], winner)
            found = sources.gather(builder, winner, multiplier.table)
            texts = package.texts(multiplier, found, origin)
            runs = set(multiplier.backend.needs) <= set(platform.cpu()[1])
            with ui.progress(f"Testing {winner} on its own", 1):
                fault = _self_test(builder, texts, found.flags, runs)
            if fault:
                ui.warn(f"{winner} is not emitted, since its self-test says: {fault}")
                failed = True
                continue
            if not runs:
                ui.warn(f"this CPU cannot run the self-test of {winner}; use `make check` there")
            folder.write(self.folders[winner.set], texts)
            print(f"Emitted {winner}: {self.folders[winner.set]}")
        return failed
