"""The interface of a platform: build, check, measure."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from kemrank.cli import ui
from kemrank.cli.catalogue import Catalogue, Task
from kemrank.cli.checks.probe import Depth, Probe
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.setup.packages import Need
from kemrank.errors import UsageError
from kemrank.reports.results import Check, Run


@dataclass(frozen=True)
class BuildOptions:
    cc: str | None = None
    cflags: str = ""
    ssh_build: Literal["auto", "board", "here"] = "auto"
    """Where a remote board's harness is built."""


class Platform(ABC):
    measures = True
    """False if it can only check."""

    def __init__(self, name: str, options: BuildOptions) -> None:
        self.name, self.options = name, options

    @abstractmethod
    def needs(self) -> list[Need]:
        """The system packages that `build` and the rest rely on."""

    @abstractmethod
    def build(self) -> Probe:
        """Builds the program that both checks and is measured."""

    @cached_property
    def probe(self) -> Probe:
        return self.build()

    @cached_property
    def catalogue(self) -> Catalogue:
        return self.probe.catalogue()

    def check(
        self, tasks: Sequence[Task], depth: Depth, acvp: Path | None = None
    ) -> dict[Task, Check]:
        probe = self.probe
        with ui.progress(f"Checking on {self.name}", len(tasks)) as advance:
            return probe.check(tasks, depth, acvp, advance)

    def too_slow(self, task: Task) -> str | None:
        """Why the `quick` suite leaves the task out here, if it does."""
        return None

    def missing(self, tasks: Sequence[Task]) -> dict[Task, str]:
        """Builds what the selected tasks still need, and says why any cannot be had."""
        return {}

    def start(self, sampling: Sampling) -> Run:
        """A run without rows. It fails here, before any timing, if it cannot be made."""
        raise UsageError(f"{self.name} cannot measure")

    def measure(
        self, run: Run, tasks: Sequence[Task], sampling: Sampling, save: Callable[[], None]
    ) -> None:
        """Checks the tasks and times those that pass. `run` holds whatever has finished whenever
        it calls `save`, returns or is interrupted."""
        raise UsageError(f"{self.name} cannot measure")
