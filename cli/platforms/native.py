"""This machine, timed by the harness."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

from kemrank.cli.builds import selection, toolchain
from kemrank.cli.builds.builder import HARNESS, Builder
from kemrank.cli.catalogue import Task
from kemrank.cli.checks.probe import Depth, Probe
from kemrank.cli.hosts import cpu, machine
from kemrank.cli.hosts.host import Host
from kemrank.cli.measure.sampling import Sampling, choose_counter, sample
from kemrank.cli.peers import native
from kemrank.cli.peers.own import Own
from kemrank.cli.peers.party import Party
from kemrank.cli.platforms.base import Platform
from kemrank.cli.profiles import sampled
from kemrank.cli.profiles.profile import Profile
from kemrank.cli.setup import packages
from kemrank.manifest.library import Cpu
from kemrank.manifest.ring import names_a_ring
from kemrank.reports.results import Build, Row, Run, listed


class Native(Platform):
    is_machine = profiles = follows_recipes = runs_public_peers = runs_own_code = True
    has_x25519 = True
    leak_method: Literal["taint"] | None = "taint"
    party: Party | None = None
    built: Build
    program = ""
    """The harness's path on the machine that built it."""

    @property
    def host(self) -> Host:
        return Host()

    def needs(self) -> list[packages.Need]:
        return packages.HARNESS

    def cpu(self) -> tuple[str, Collection[str]]:
        return cpu.architecture(self.host), cpu.features(self.host)

    def identity(self) -> Cpu:
        return cpu.identity(self.host) if self.contents.challengers else Cpu()

    @cached_property
    def builder(self) -> Builder:
        compiler = toolchain.native(self.options.cc, self.options.cflags)
        return Builder(compiler, recipes=self.options.recipes)

    def local_builder(self) -> Builder | None:
        return self.builder

    def build_name(self) -> str:
        return self.builder.name

    def machine_name(self) -> str:
        return machine.cpu_name(self.host)

    def verify(self, sampling: Sampling) -> None:
        """Only the harness can try a counter or sudo, and it needs none of the library for that."""
        if sampling.counter or sampling.sudo:
            self.select([])
            choose_counter(self.probe, sampling)

    def tools(self) -> dict[str, str]:
        return {"compiler": self.built.compiler}

    def fetch_peers(self, names: Collection[str]) -> None:
        native.fetch(names)

    def invite(self, names: Collection[str], owns: Sequence[Own]) -> None:
        self.party = Party(self.builder.toolchain, self.catalogue, names, owns)
        self.catalogue = self.party.catalogue

    def refusal(self, own: Own) -> str | None:
        return self.party.unbuilt.get(own.id) if self.party else None

    def build(self) -> Probe:
        binary = self.builder.program(HARNESS, self.parts)
        self.built, self.program = self.builder.record(binary), str(binary)
        return Probe((str(binary),))

    @property
    def binary(self) -> Path:
        return Path(self.probe.command[0])

    def missing(self, tasks: Sequence[Task]) -> dict[Task, str]:
        if not self.party:
            return {}
        self.probe = self.party.join(self.probe, tasks)
        self.catalogue = self.party.catalogue
        return self.party.missing(tasks)

    def start(self, sampling: Sampling) -> Run:
        counter, unit = choose_counter(self.probe, sampling)
        features, build = self.probe.features() if self.has_features else {}, self.built
        if off := listed(features, "off"):  # So that every table and line of CSV says it.
            build = build.model_copy(update={"name": f"{build.name} (without {off})"})
        return Run(
            platform=self.name,
            machine=machine.cpu_name(self.probe.host),
            build=build,
            unit=unit,
            origin="measured",
            counter=counter,
            coins=sampling.coins,
            features=features,
        )

    def measure(
        self, run: Run, tasks: Sequence[Task], sampling: Sampling, save: Callable[[], None]
    ) -> None:
        peers = self.party.guests if self.party else {}
        checks = self.check([task for task in tasks if task.id not in peers], Depth.QUICK)
        run.rows = [
            Row(kind=t.kind, id=t.id, operation=t.operation, check=checks[t]) for t in checks
        ]
        for row in (row for row in run.rows if names_a_ring(row.id.set)):
            row.code_bytes = self._code_bytes(row.id)
        if self.party:
            run.rows += self.party.rows([task for task in tasks if task.id in peers])
        with machine.recording(self.probe.host, run):
            sample(self.probe, run, sampling, save, self.symbols() if sampling.shares else "")

    def _code_bytes(self, name: str) -> int | None:
        """Of the functions of a ring's multiplier, if `nm` gives their sizes, as for ELF."""
        objects = selection.Selection(self.builder.folder, [name]).own_objects
        listing = Host().output("nm", "-P", "-t", "d", *map(str, objects)) or ""
        return sum(map(int, re.findall(r"(?m)^\S+ [tT] \d+ (\d+)", listing))) or None

    def symbols(self) -> str:
        """What `nm` prints of the harness; nothing if its kernels may have been inlined away."""
        return "" if "-flto" in self.built.flags else self._list_symbols() or ""

    def _list_symbols(self) -> str | None:
        return self.probe.host.output("nm", self.program)

    def profile(self, task: Task, row: Row, figure: float) -> Profile:
        return sampled.by_function(self.probe, task, figure) or sampled.by_phase(row)
