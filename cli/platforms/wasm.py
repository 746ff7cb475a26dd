"""The WebAssembly build in Node or a headless browser. KEMs run through the npm package."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from kemrank.cli.catalogue import Task
from kemrank.cli.checks.probe import Depth, Probe
from kemrank.cli.hosts import machine
from kemrank.cli.hosts.child import ChildError, Reply
from kemrank.cli.measure.sampling import Sampling, sample
from kemrank.cli.peers.names import NPM
from kemrank.cli.peers.own import Own
from kemrank.cli.platforms.base import Platform
from kemrank.cli.setup import paths
from kemrank.cli.setup.packages import Need
from kemrank.cli.wasm import peers, tools
from kemrank.cli.wasm.browser import BrowserProbe, Browsers
from kemrank.cli.wasm.build import ARCHITECTURE, WasmBuilder
from kemrank.errors import UnavailableError, UsageError
from kemrank.ids import Id
from kemrank.reports.results import Check, Counter, Row, Run

ENGINES = {"wasm:node": tools.NODE, "wasm:chromium": tools.CHROMIUM, "wasm:firefox": tools.FIREFOX}
COUNTER = "clock"


class Wasm(Platform):
    runs_public_peers = True
    party: peers.NpmPeers | None = None

    @property
    def program(self) -> tools.Program:
        return ENGINES[self.name]

    def needs(self) -> list[Need]:
        return [self.program.need, *([] if self.options.cc else [tools.CLANG])]

    @cached_property
    def builder(self) -> WasmBuilder:
        return WasmBuilder(self.options.cc, self.options.cflags)

    def cpu(self) -> tuple[str, Collection[str]]:
        return ARCHITECTURE, ()

    def build_name(self) -> str:
        return self.builder.name

    def sibling(self, name: str) -> Id:
        """As harness/commands.js chooses it."""
        entries = self.catalogue.implementations
        return next(each.id for each in entries if (each.set, each.backend) == (name, "ref"))

    @cached_property
    def _scratch(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="wasm-", dir=paths.cache())

    @property
    def folder(self) -> Path:
        """A private copy of all that the engine loads, which a later build cannot change."""
        _ = self.probe
        return Path(self._scratch.name)

    def build(self) -> Probe:
        folder = Path(self._scratch.name)
        self.builder.stage(folder, self.parts)
        if self.program is tools.NODE:
            return Probe((self.program.path, str(folder / "harness" / "node.js")))
        return BrowserProbe((self.name,), browsers=Browsers(self.program, folder))

    def _one_engine(self) -> AbstractContextManager[None]:
        """Spares a series of commands the start of a browser each."""
        probe = self.probe
        return probe.browsers.kept_open() if isinstance(probe, BrowserProbe) else nullcontext()

    @cached_property
    def engine(self) -> Reply:
        try:
            with self.probe.ask(["engine"]) as replies:
                found = next(replies, None)
        except ChildError as error:
            raise UnavailableError(f"{self.name}: the harness {error}") from None
        if not found:
            raise UnavailableError(f"{self.name}: {self.program.path} did not run the harness")
        return found

    def prepare(self, tasks: Sequence[Task]) -> tuple[list[Task], dict[Task, str]]:
        self.select(tasks)
        with self._one_engine():
            if not self.engine["simd"]:
                raise UnavailableError(f"{self.program.version()} has no WebAssembly SIMD here")
            return super().prepare(tasks)

    def invite(self, names: Collection[str], owns: Sequence[Own]) -> None:
        """Adds the npm peers. A suite's own implementations are C, and do not run here."""
        if set(NPM).intersection(names):
            self.select([])  # The harness lists the peers, and needs none of ours for that.
            peers.stage(self.folder, bundle=self.program is not tools.NODE)
            self.party = peers.NpmPeers(self.probe, self.folder, self.catalogue.sets, names)
            self.catalogue = replace(self.catalogue, peers=self.party.tasks)

    def check(
        self, tasks: Sequence[Task], depth: Depth, acvp: Path | None = None
    ) -> dict[Task, Check]:
        with self._one_engine():
            return super().check(tasks, depth, acvp)

    def verify(self, sampling: Sampling) -> None:
        if sampling.counter not in (None, COUNTER):
            raise UsageError(f"{self.name} has only the counter {COUNTER}, not {sampling.counter}")
        if sampling.coins != "free":
            raise UsageError(f"{self.name} times the npm package, which has no --coins shake")

    def start(self, sampling: Sampling) -> Run:
        version, build = self.program.version(), self.builder.record_staged(self.folder)
        build.name += f" in {version}"  # The engine is the second compiler.
        return Run(
            platform=self.name,
            machine=machine.cpu_name(self.probe.host),
            build=build,
            unit="ns",
            origin="measured",
            counter=Counter(name=COUNTER),
            state={
                "engine": version + (f", V8 {v8}" if (v8 := self.engine.get("v8")) else ""),
                "clock step": f"{1000 * self.engine['step']:.2g} µs",
                "batch": f"{self.engine['batch']:.2g} ms",
            },
        )

    def measure(
        self, run: Run, tasks: Sequence[Task], sampling: Sampling, save: Callable[[], None]
    ) -> None:
        run.rows = self._checked_rows(tasks)
        with machine.recording(self.probe.host, run):
            sample(self.probe, run, replace(sampling, sudo=False, shares=False), save)

    def _checked_rows(self, tasks: Sequence[Task]) -> list[Row]:
        guests = self.party.guests if self.party else {}
        with self._one_engine():
            checks = self.check([task for task in tasks if task.id not in guests], Depth.QUICK)
            rows = [
                Row(kind=t.kind, id=t.id, operation=t.operation, check=checks[t]) for t in checks
            ]
            if self.party:
                rows += self.party.rows(self.probe, [task for task in tasks if task.id in guests])
        return rows
