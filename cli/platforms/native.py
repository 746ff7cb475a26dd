"""This machine, timed by the harness."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from kemrank.cli.builds import toolchain
from kemrank.cli.builds.builder import HARNESS, Builder
from kemrank.cli.catalogue import Task
from kemrank.cli.checks.probe import Depth, Probe
from kemrank.cli.hosts import machine
from kemrank.cli.measure.sampling import Sampling, choose_counter, sample
from kemrank.cli.peers.own import Own
from kemrank.cli.peers.party import Party
from kemrank.cli.platforms.base import Platform
from kemrank.cli.setup import packages
from kemrank.reports.results import Build, Row, Run


class Native(Platform):
    party: Party | None = None

    def needs(self) -> list[packages.Need]:
        return packages.HARNESS

    @cached_property
    def builder(self) -> Builder:
        return Builder(toolchain.native(self.options.cc, self.options.cflags))

    @cached_property
    def binary(self) -> Path:
        return self.builder.program(HARNESS)

    def build(self) -> Probe:
        return Probe((str(self.binary),))

    def invite(self, pinned: bool, owns: Sequence[Own]) -> None:
        """Adds peers to what the harness can run."""
        self.party = Party(self.builder.toolchain, self.probe, self.catalogue, pinned, owns)
        self.probe, self.catalogue = self.party.probe, self.party.catalogue

    def missing(self, tasks: Sequence[Task]) -> dict[Task, str]:
        return self.party.missing(tasks) if self.party else {}

    def record(self) -> Build:
        return self.builder.record(self.binary)

    def start(self, sampling: Sampling) -> Run:
        counter, unit = choose_counter(self.probe, sampling)
        return Run(
            platform=self.name,
            machine=machine.cpu_name(self.probe.host),
            build=self.record(),
            unit=unit,
            origin="measured",
            counter=counter,
            coins=sampling.coins,
        )

    def measure(
        self, run: Run, tasks: Sequence[Task], sampling: Sampling, save: Callable[[], None]
    ) -> None:
        peers = self.party.guests if self.party else {}
        checks = self.check([task for task in tasks if task.id not in peers], Depth.QUICK)
        run.rows = [
            Row(kind=t.kind, id=t.id, operation=t.operation, check=checks[t]) for t in checks
        ]
        if self.party:
            run.rows += self.party.rows([task for task in tasks if task.id in peers])
        with machine.recording(self.probe.host, run):
            sample(self.probe, run, sampling, save)
