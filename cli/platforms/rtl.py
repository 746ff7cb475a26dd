"""The coprocessor of hardware/, simulated by Verilator and driven over its bus."""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from statistics import median_low

from kemrank.cli import ui
from kemrank.cli.catalogue import Catalogue, Task
from kemrank.cli.checks.probe import Depth, Probe, verdict
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.platforms.base import Platform
from kemrank.cli.platforms.coprocessor import (
    VERILATOR,
    Circuit,
    CircuitProbe,
    catalogue_of,
    workshop,
)
from kemrank.cli.setup import packages
from kemrank.errors import UsageError
from kemrank.hardware import driver, images, simulator, synthesis
from kemrank.hardware.driver import Outcome
from kemrank.hardware.interface import BUTTERFLIES, SEED_BYTES, backend
from kemrank.hardware.simulator import CircuitError
from kemrank.ids import Id
from kemrank.reports.results import Activity, Build, Counter, Row, Run
from kemrank.reports.series import group

BACKENDS = {backend(count): count for count in BUTTERFLIES}
KEYS = 9
"""The cycles depend on the public key's rejection sampling, so a row is the median of several."""


class Rtl(Platform):
    def needs(self) -> list[packages.Need]:
        return [packages.COMPILERS, VERILATOR]

    def cpu(self) -> tuple[str, Collection[str]]:
        return "coprocessor", ()

    def build_name(self) -> str:
        return f"Verilator {self.options.cc or ''} {self.options.cflags}".strip()

    @cached_property
    def catalogue(self) -> Catalogue:
        return catalogue_of(BACKENDS)

    def methods(self) -> dict[str, str]:
        entries = self.catalogue.implementations
        return {each.id: f"{BACKENDS[each.backend]} butterflies" for each in entries}

    @property
    def circuits(self) -> Mapping[str, Circuit]:
        assert isinstance(self.probe, CircuitProbe)
        return self.probe.circuits

    def build(self) -> Probe:
        if self.options.cc or self.options.cflags:
            ui.warn(f"a compiler and its flags change nothing on {self.name}")
        rom, wanted = images.link(images.assemble_all()), {Id(part).backend for part in self.parts}
        circuits = {
            name: Circuit(n, simulator.build(workshop(), n), images.images(n, rom))
            for name, n in BACKENDS.items()
            if name in wanted
        }
        return CircuitProbe((self.name,), circuits=circuits)

    def verify(self, sampling: Sampling) -> None:
        if sampling.counter is not None:
            raise UsageError(f"{self.name} counts the circuit's own cycles, so leave out --counter")
        if sampling.coins != "free":
            raise UsageError(f"{self.name} takes its coins from the host, so has no --coins shake")

    def start(self, sampling: Sampling) -> Run:
        version = workshop().answer("verilator", "--version")
        digest = hashlib.sha256()
        for circuit in self.circuits.values():
            digest.update(circuit.program.read_bytes() + "".join(circuit.images.values()).encode())
        areas = {
            name: synthesis.cached(workshop(), each.butterflies)
            for name, each in self.circuits.items()
        }
        run = Run(
            platform=self.name,
            machine="Kyber coprocessor",
            build=Build(
                name=" ".join(version.split()[:2]),
                compiler=version,
                flags="",
                binary_sha256=digest.hexdigest(),
            ),
            unit="simulated-cycles",
            origin="simulated",
            counter=Counter(name="start-to-done"),
            area={name: area for name, area in areas.items() if area},
        )
        if not all(areas.values()):
            run.warnings.append("the area is missing; run `kemrank synth` first to include it")
        return run

    def measure(
        self, run: Run, tasks: Sequence[Task], sampling: Sampling, save: Callable[[], None]
    ) -> None:
        checks = self.check(tasks, Depth.QUICK)
        with ui.progress("Simulating the coprocessor", len(tasks)) as advance:
            for identifier, own in group(tasks, lambda task: task.id).items():
                name, circuit = identifier.set, self.circuits[identifier.backend]
                check, outcomes = checks[own[0]], {}
                try:
                    outcomes = exchanges(circuit, name) if check.passed else {}
                except CircuitError as error:
                    check = verdict(check.method, check.cases, [f"while timed, it {error}"])
                for task in own:
                    row = Row(kind=task.kind, id=task.id, operation=task.operation, check=check)
                    if found := outcomes.get(task.operation):
                        row.samples = [[float(outcome.cycles) for outcome in found]]
                        row.activity = _activity(found)
                    run.rows.append(row)
                save()
                advance(len(own))


def exchanges(circuit: Circuit, name: str) -> dict[str, list[Outcome]]:
    """Each operation's outcomes for the same fixed coins, so that runs repeat."""
    outcomes: dict[str, list[Outcome]] = {operation: [] for operation in driver.INPUTS}
    with circuit.power_on() as bus:

        def perform(operation: str, *inputs: bytes) -> dict[str, bytes]:
            outcomes[operation].append(driver.perform(bus, name, operation, *inputs))
            return outcomes[operation][-1].outputs

        for index in range(KEYS):
            coins = hashlib.shake_256(bytes([index])).digest(3 * SEED_BYTES)
            keys = perform("keygen", coins[SEED_BYTES:])
            sent = perform("encaps", keys["pk"], coins[:SEED_BYTES])
            if perform("decaps", sent["ct"], keys["sk"])["ss"] != sent["ss"] or not any(sent["ss"]):
                raise CircuitError("gave no shared secret")
    return outcomes


def _activity(outcomes: Sequence[Outcome]) -> Activity:
    """That of the call with the median cycles."""
    middle = median_low(outcome.cycles for outcome in outcomes)
    usual = next(outcome for outcome in outcomes if outcome.cycles == middle)
    return Activity(
        busy={unit.name.lower(): round(count / middle, 4) for unit, count in usual.busy.items()},
        words_written=usual.words_written,
        words_read=usual.words_read,
        bus_cycles=usual.bus_cycles,
    )
