"""The interface of a platform: list, build, check, measure."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

from kemrank.cli import catalogue, ui
from kemrank.cli.builds.builder import VARIABLE, Builder, project_options
from kemrank.cli.builds.selection import parts_of
from kemrank.cli.builds.toolchain import BuildOptions
from kemrank.cli.catalogue import Catalogue, Task
from kemrank.cli.checks.probe import Depth, Probe
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.peers import x25519
from kemrank.cli.peers.own import Own
from kemrank.cli.profiles.profile import Profile
from kemrank.cli.setup.packages import Need
from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.manifest import tuning
from kemrank.manifest.contents import Contents
from kemrank.manifest.library import Cpu
from kemrank.reports.results import Check, Row, Run

__all__ = ["BuildOptions", "Platform"]


class Platform(ABC):
    measures = True
    """False if it can only check."""
    has_counters = True
    """Whether --counter can mean anything here."""
    is_machine = False
    """Whether it runs the harness on a real processor, which `doctor` can examine."""
    profiles = False
    """Whether it can say where a row's time goes."""
    follows_recipes = False
    """Whether it builds the multipliers of `BuildOptions.recipes`."""
    leak_method: Literal["taint", "traces"] | None = None
    """How `check --constant-time` can examine it."""
    runs_public_peers = False
    """Those of --peers."""
    runs_own_code = False
    """A suite file's implementations."""
    has_x25519 = False
    """And its hybrids."""

    def __init__(self, name: str, options: BuildOptions) -> None:
        self.name, self.options = name, options
        self._selected: Sequence[Task] | None = None

    # These build nothing, or next to nothing, so that mistakes are refused at once.

    @abstractmethod
    def needs(self) -> list[Need]:
        """The system packages that `build` and the rest rely on."""

    @abstractmethod
    def cpu(self) -> tuple[str, Collection[str]]:
        """Its architecture and its features, as the manifest names them."""

    def identity(self) -> Cpu:
        """What `kemrank_find` goes by, where the fastest back end depends on the CPU."""
        return Cpu()

    @abstractmethod
    def build_name(self) -> str:
        """The compiler and flags. It fails if they cannot work."""

    @cached_property
    def contents(self) -> Contents:
        recipes = {"recipes": ",".join(self.options.recipes)} if self.options.recipes else {}
        return Contents(self.cpu()[0], project_options() | recipes)

    @cached_property
    def catalogue(self) -> Catalogue:
        if not self.contents.implementations:
            ui.warn(f"{VARIABLE} leaves no implementation for {self.name}")
        return catalogue.of(self.contents, self.cpu()[1], self.identity())

    @property
    def has_features(self) -> bool:
        """Whether our code has optional paths here, which --without can switch off."""
        return self.is_machine and self.contents.architecture == "x86_64"

    def local_builder(self) -> Builder | None:
        """What compiles its C, if that always happens on this machine."""
        return None

    def machine_name(self) -> str:
        """It tells apart machines that share a cache."""
        return self.name

    def methods(self) -> dict[str, str]:
        """How each implementation multiplies."""
        options = self.contents.options
        return {entry.id: entry.method(options) for entry in self.contents.implementations}

    def label(self, run: Run, tasks: Sequence[Task]) -> None:
        """Records what the tasks were built with, where their ids do not say."""
        contents, halves = self.contents, self.catalogue.with_x25519
        ids = {halves.get(task.id, task.id) for task in tasks if task.id != x25519.ID}
        kems = {halves.get(task.id, task.id) for task in tasks if task.kind == "kem"}
        entries = [entry for entry in contents.implementations if entry.id in ids]
        run.recipes = {e.id: e.method(contents.options) for e in entries if e.recipe}
        run.lanes = {e.id: e.lanes for e in entries if e.lanes and e.id in kems}
        given = tuning.from_words(self.options.recipes)
        of_code = (key for key in given if key.table != tuning.PREFERRED)
        if any(tuning.ours().get(key) != given[key] for key in of_code):
            run.build = run.build.model_copy(update={"name": f"{run.build.name} (tuned)"})

    def verify(self, sampling: Sampling) -> None:
        """Fails if it cannot measure in this way."""
        return

    def tools(self) -> dict[str, str]:
        """What `doctor` says of the tools that built it, once they have."""
        return {}

    def fetch_peers(self, names: Collection[str]) -> None:
        """Fails if the tools or the sources of these peers cannot be had."""
        return

    def invite(self, names: Collection[str], owns: Sequence[Own]) -> None:
        """Adds to the catalogue those of the named peers that it can run, and the user's own."""
        raise UsageError(f"{self.name} runs no peers")

    def refusal(self, own: Own) -> str | None:
        """Why invited code does not compile for this platform, if it does not."""
        return f"{self.name} cannot run a suite's own implementations"

    def too_slow(self, task: Task) -> str | None:
        """Why the `quick` suite leaves the task out here, if it does."""
        return None

    # The rest is long work.

    @abstractmethod
    def build(self) -> Probe:
        """Builds the program that both checks and is measured, with `parts` in it."""

    @property
    def parts(self) -> set[str]:
        """Those of the selected tasks, or before a selection of all."""
        tasks = self.catalogue.tasks if self._selected is None else self._selected
        guests = {*self.catalogue.peers, *self.catalogue.own}
        siblings = {self.sibling(task.id.set) for task in tasks if task in guests}
        ours = (self._ours_in(task) for task in tasks if task not in guests)
        return parts_of(ours) | siblings

    def _ours_in(self, task: Task) -> Task:
        """The task that our library must have for this one, which may be a hybrid's."""
        return Task(task.kind, self.catalogue.with_x25519.get(task.id, task.id), task.operation)

    def sibling(self, name: str) -> Id:
        """The implementation from which a peer of the named set takes its sizes."""
        return self.catalogue.default(name).id

    @cached_property
    def probe(self) -> Probe:
        return self.build().without(self.options.without if self.has_features else ())

    def select(self, tasks: Sequence[Task]) -> None:
        """Limits what is built from now on."""
        if tasks != self._selected:
            self._selected = tasks
            vars(self).pop("probe", None)

    def prepare(self, tasks: Sequence[Task]) -> tuple[list[Task], dict[Task, str]]:
        """Builds what the tasks need. It gives those that can run, and why others cannot. A kernel
        that a back end does not have is in neither."""
        self.select(tasks)
        built = self.probe.catalogue()
        for name, info in built.sets.items():
            if info != self.catalogue.sets[name]:
                raise UsageError(f"{name} is built as {info}, which is not what family.toml says")
        offered = {*built.tasks, *self.catalogue.peers, *self.catalogue.own}
        offered |= {task for task in tasks if self._ours_in(task) in offered}
        backends = {task.id.backend for task in built.tasks}
        missing = self.missing(tasks) | {
            task: f"the program finds that this CPU cannot run {task.id.backend}"
            for task in tasks
            if task not in offered and not (task.is_kernel and task.id.backend in backends)
        }
        return [task for task in tasks if task in offered and task not in missing], missing

    def missing(self, tasks: Sequence[Task]) -> dict[Task, str]:
        """Builds the peers among the tasks, and says why any cannot be had."""
        return {}

    def check(
        self, tasks: Sequence[Task], depth: Depth, acvp: Path | None = None
    ) -> dict[Task, Check]:
        probe = self.probe
        with ui.progress(f"Checking on {self.name}", len(tasks)) as advance:
            return probe.check(tasks, depth, acvp, advance)

    def start(self, sampling: Sampling) -> Run:
        """A run without rows. It fails here, before any timing, if it cannot be made."""
        raise UsageError(f"{self.name} cannot measure")

    def measure(
        self, run: Run, tasks: Sequence[Task], sampling: Sampling, save: Callable[[], None]
    ) -> None:
        """Checks the tasks and times those that pass. `run` holds whatever has finished whenever
        it calls `save`, returns or is interrupted."""
        raise UsageError(f"{self.name} cannot measure")

    def profile(self, task: Task, row: Row, figure: float) -> Profile:
        """Of a row that it has just measured."""
        raise UsageError(f"{self.name} has no profiles")
