"""Joins hardware/ to the command: the packages that it needs, its cache, and a probe's face."""

import shutil
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from kemrank.cli import ui
from kemrank.cli.builds.tools import run_step
from kemrank.cli.catalogue import Catalogue, Implementation, describe, kem_tasks
from kemrank.cli.checks.probe import Probe
from kemrank.cli.hosts.child import Reply
from kemrank.cli.hosts.host import Host
from kemrank.cli.setup import paths
from kemrank.cli.setup.packages import Need
from kemrank.hardware import driver, simulator
from kemrank.hardware.images import Images
from kemrank.hardware.interface import SETS
from kemrank.hardware.tools import Workshop
from kemrank.ids import Id
from kemrank.manifest import library

MULTIPLIER = "ntt"


def _need(program: str) -> Need:
    packages = {manager: [program] for manager in ("apt-get", "dnf", "brew")}
    return Need(program.capitalize(), lambda: shutil.which(program) is not None, packages)


VERILATOR, YOSYS = _need("verilator"), _need("yosys")


def workshop() -> Workshop:
    cache = paths.cache() / "rtl"
    cache.mkdir(exist_ok=True)
    return Workshop(cache, Host().output, run_step, lambda work: ui.progress(work, 1))


def catalogue_of(backends: Collection[str]) -> Catalogue:
    sets = {name: describe(library.load().sets[name]) for name in SETS}
    entries = [Implementation(name, each, MULTIPLIER, True) for name in sets for each in backends]
    tasks = kem_tasks(entry.id for entry in entries)
    return Catalogue(sets, entries, [], tasks, variants=tuple(backends))


@dataclass(frozen=True)
class Circuit:
    butterflies: int
    program: Path
    images: Images

    def power_on(self, seed: int = 1) -> AbstractContextManager[simulator.Bus]:
        return simulator.power_on(workshop(), self.program, self.images, seed)


@dataclass(frozen=True)
class CircuitProbe(Probe):
    """Answers as kemrank-probe does, so that the same checks apply."""

    circuits: Mapping[str, Circuit] = field(default_factory=dict)
    """By back end."""

    def catalogue(self) -> Catalogue:
        return catalogue_of(self.circuits)

    def collect(
        self, arguments: list[str], lines: list[str], cancel: Event
    ) -> tuple[list[Reply], str | None]:
        """Serves the requests of `answer ID`, which harness/probe/answer.c describes."""
        identifier = Id(arguments[1])
        answers: list[Reply] = []
        latest: dict[str, bytes] = {}
        try:
            with self.circuits[identifier.backend].power_on() as bus:
                for operation, *words in map(str.split, lines):
                    if cancel.is_set():
                        return answers, "cancelled"
                    given = zip(driver.INPUTS[operation], words, strict=True)
                    inputs = [latest[key] if x == "-" else bytes.fromhex(x) for key, x in given]
                    outcome = driver.perform(bus, identifier.set, operation, *inputs)
                    latest |= outcome.outputs
                    outputs = {key: value.hex() for key, value in outcome.outputs.items()}
                    answers.append({"status": int(outcome.refused), **outputs})
        except simulator.CircuitError as error:
            return answers, str(error)
        return answers, None
