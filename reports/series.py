"""A run with its statistics: what every table is computed from."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.reports import calm, sets, stats
from kemrank.reports.results import (
    NO_FREE_CORE,
    PREPARED_OPERATIONS,
    Area,
    Features,
    Kind,
    Origin,
    Results,
    Row,
    Run,
    SetInfo,
    Unit,
    listed,
)
from kemrank.reports.stats import Estimate, Grid

FIGURE_RANGE = (1e-12, 1e18)
"""Wider than any timing, and narrow enough that no sum or ratio overflows."""
FEW_PROCESSES = 5

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Entry:
    """A row that passed its check and has a figure."""

    kind: Kind
    set: str
    backend: str
    multiplier: str
    operation: str
    figure: Estimate
    """The time that is printed, and from which ratios and ranks follow."""
    samples: Grid
    row: Row | None = None
    """Without its samples."""
    notes: tuple[str, ...] = ()
    """What the source of a published figure says of this row."""
    is_mean: bool = False
    """Whether a published figure is a mean, and not a median."""
    median: Estimate | None = None
    """Where it is not the figure: for a measured row."""
    parts: tuple["Entry", ...] = ()
    """The rows whose figures add up to this one's, if it is a sum."""

    @property
    def grids(self) -> list[Grid]:
        """The samples behind each term of the figure."""
        return [part.samples for part in self.parts or (self,)]

    @property
    def is_prepared(self) -> bool:
        return self.operation in PREPARED_OPERATIONS

    @property
    def implementation(self) -> str:
        return f"{self.backend}/{self.multiplier}" if self.multiplier else self.backend

    @property
    def id(self) -> Id:
        return Id.of(self.set, self.backend, self.multiplier)


class Problem(NamedTuple):
    """A row without a figure."""

    status: str
    id: Id
    operation: str
    reason: str


class Scheme(NamedTuple):
    family: str
    level: int | None
    submitted_multiplier: str = ""
    info: SetInfo | None = None


@dataclass(eq=False)
class Series:
    """The figures of one platform, machine, build, unit and origin."""

    platform: str
    machine: str
    build: str
    unit: Unit
    origin: Origin
    ntru_levels: sets.NtruLevels
    counter: str = ""
    coins: str = ""
    """As in Run, or empty if unknown."""
    source: str = ""
    """The work to which published figures are credited."""
    stated_origin: str = ""
    """What a CSV file calls its figures, in lower case, if not published. `compare` needs it."""
    commit: str = ""
    """Of the sources that were timed, if known."""
    number: int = 1
    """Its place in a report."""
    tag: str = ""
    """Its platform, with the machine or build where a report has the platform more than once."""
    recipes: dict[str, str] = field(default_factory=dict)
    lanes: dict[str, str] = field(default_factory=dict)
    """These two are as in Run, by id."""
    features: Features = field(default_factory=dict)
    """As in Run, or empty if unknown."""
    schemes: dict[str, Scheme] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    state: dict[str, str] = field(default_factory=dict)
    facts: dict[str, str] = field(default_factory=dict)
    control: Grid | None = None
    """The samples of the fixed workload."""
    complete: bool = True
    crowded: bool = False
    """Whether other work left no core free."""
    area: dict[str, Area] = field(default_factory=dict)
    _ratios: dict[tuple[Entry, Entry], Estimate] = field(default_factory=dict, init=False)
    """Many tables ask for the same ratio, and its bootstrap is most of a report's work."""

    @property
    def name(self) -> str:
        return " on ".join(dict.fromkeys(filter(None, (self.platform, self.machine))))

    @property
    def measure(self) -> str:
        """The unit, and the origin unless the unit names it."""
        return self.unit if self.origin in self.unit else f"{self.unit}, {self.origin}"

    @property
    def conditions(self) -> str:
        counter = self.counter and f"counter {self.counter}"
        return "; ".join(filter(None, (self.measure, counter, self.build)))

    @property
    def disturbed(self) -> bool:
        """Whether the fixed workload shows too few calm rounds."""
        return self.control is not None and not calm.enough(self.control)

    @cached_property
    def steady(self) -> bool:
        """Whether the fixed workload took the same time in most rounds."""
        return self.control is not None and calm.steady(self.control)

    def of_kind(self, kind: Kind) -> list[Entry]:
        """Without the operations of prepared keys."""
        return [entry for entry in self.entries if entry.kind == kind and not entry.is_prepared]

    @property
    def prepared(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_prepared]

    def ratio(self, top: Entry, bottom: Entry) -> Estimate:
        """The quotient of the figures, with an interval if several processes timed both."""
        value = top.figure.value / bottom.figure.value
        if top is bottom or self.origin != "measured":
            return Estimate(value)
        if (top, bottom) not in self._ratios:
            self._ratios[top, bottom] = stats.with_interval(value, top.grids, bottom.grids)
        return self._ratios[top, bottom]


def group(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """The items by key, in order of first appearance."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def from_run(results: Results, run: Run, ntru_levels: sets.NtruLevels = "non-local") -> Series:
    series = Series(run.platform, run.machine, run.build.name, run.unit, run.origin, ntru_levels)
    series.counter, series.coins = run.counter.name, run.coins
    series.state, series.facts = run.state, _facts(results, run)
    series.commit, series.features = results.commit, run.features
    series.area, series.recipes, series.lanes = run.area or {}, run.recipes, run.lanes
    series.complete, series.crowded = results.complete, NO_FREE_CORE in run.warnings
    for name, info in results.sets.items():
        level = sets.level(name, info.level, ntru_levels)
        series.schemes[name] = Scheme(info.family, level, info.submitted_multiplier, info)
    _add_rows(series, run.rows)
    series.problems += [Problem("skipped", s.id, s.operation, s.reason) for s in run.skipped]
    if not results.complete:
        series.warnings.append("Incomplete: the run was interrupted, so rows may be missing.")
    if off := listed(run.features, "off"):
        series.warnings.append(
            f"Our code ran with {off} switched off, though this CPU has "
            f"{'them' if ',' in off else 'it'}. Peers were not affected."
        )
    series.warnings += [*map(_sentence, run.warnings), *_process_warnings(series)]
    if run.controls:
        series.control = _checked_grid(stats.grid(run.controls.fixed), "the fixed workload")
        twin = _checked_grid(stats.grid(run.controls.twin), "the twin control")
        _judge_calm(series, series.control)
        _judge_twin(series, run.controls.twin_id, run.controls.twin_operation, twin)
    return series


def _sentence(text: str) -> str:
    """With a full stop, and a capital unless it starts with an id or an option."""
    text = re.sub(r"^[a-z]+ ", lambda word: word[0].capitalize(), text)
    return text if text.endswith(".") else f"{text}."


def _add_rows(series: Series, rows: list[Row]) -> None:
    # A KEM's operations stand or fall together.
    broken = {row.id for row in rows if row.kind == "kem" and not row.check.passed}
    for row in rows:
        if not row.check.passed or (row.kind == "kem" and row.id in broken):
            reason = "; ".join(row.check.failures) or "the implementation failed its check"
            series.problems.append(Problem("failed", row.id, row.operation, reason))
            continue
        samples = _checked_grid(stats.grid(row.samples), f"{row.id} {row.operation}")
        measured = series.origin == "measured"
        median = stats.median(samples, interval=measured)
        figure = stats.figure(samples) if measured else median
        if figure is None:
            series.problems.append(Problem("skipped", row.id, row.operation, "no usable sample"))
            continue
        series.entries.append(
            Entry(
                row.kind,
                row.id.set,
                row.id.backend,
                row.id.multiplier,
                row.operation,
                figure,
                samples,
                row.model_copy(update={"samples": []}),  # The grid takes a fifth of the memory.
                median=median if measured else None,
            )
        )


def _checked_grid(samples: Grid, name: str) -> Grid:
    low, high = FIGURE_RANGE
    if np.any((samples < low) | (samples > high)):
        raise UsageError(f"{name} has a sample outside {low:g} to {high:g}")
    return samples


def _process_warnings(series: Series) -> list[str]:
    if series.origin != "measured" or not series.entries:
        return []
    fewest = min(stats.processes(entry.samples) for entry in series.entries)
    if fewest == 1:
        return ["Rows timed in only one process have no interval, and tie under 5%."]
    if fewest < FEW_PROCESSES:
        return [f"Rows timed in only {fewest} processes have intervals that are too narrow."]
    return []


def _judge_calm(series: Series, control: Grid) -> None:
    if not (taken := calm.taken(control)):
        return
    finding = f"{calm.rounds(control).sum()} of {taken}"
    series.facts["Calm rounds"] = finding
    if series.disturbed:
        series.warnings.append(
            f"The run was too disturbed to trust its times and ranks: only {finding} rounds were "
            "calm. Stop other work and run it again."
        )


def _judge_twin(series: Series, name: str, operation: str, twin: Grid) -> None:
    first = next((e for e in series.entries if (e.id, e.operation) == (name, operation)), None)
    if not first or not (second := stats.figure(twin)):
        return
    gap = second.value / first.figure.value
    finding = f"two entries of {name} {operation} differ by {abs(gap - 1):.2%}"
    series.facts["Twin control"] = finding
    if not stats.tied(stats.with_interval(gap, [twin], first.grids), series.origin):
        series.warnings.append(f"Unsteady machine: {finding}. Distrust gaps of that size.")


def _lanes(run: Run) -> str:
    """Such as "neon: x1; saber/neon: x3". A back end's most usual come first."""
    said = []
    for backend, ids in group(map(Id, run.lanes), lambda name: name.backend).items():
        by_lanes = group(ids, run.lanes.__getitem__)
        usual = max(by_lanes, key=lambda lanes: len(by_lanes[lanes]))
        said.append(f"{backend}: {usual}")
        said += [f"{i.set}/{backend}: {run.lanes[i]}" for i in ids if run.lanes[i] != usual]
    return "; ".join(dict.fromkeys(said))


def describe_features(features: Features) -> str:
    """Such as "on: sha-ni; switched off: vaes; not in this CPU: vbmi"."""
    titles = {"on": "on", "off": "switched off", "absent": "not in this CPU"}
    named = {title: listed(features, state) for state, title in titles.items()}
    return "; ".join(f"{title}: {names}" for title, names in named.items() if names)


def _facts(results: Results, run: Run) -> dict[str, str]:
    cost = run.counter.read_cost
    facts = {
        "Compiler": run.build.compiler,
        "Flags": run.build.flags,
        "Keccak lanes": _lanes(run),
        "Optional features": describe_features(run.features),
        "Binary SHA-256": run.build.binary_sha256,
        **{f"Counter {each.name}": f"refused: {each.reason}" for each in run.counter.refused},
        "Counter read": "" if cost is None else f"{cost:g} {run.unit}, subtracted",
        "Checks": "; ".join(dict.fromkeys(row.check.method for row in run.rows)),
        "Suite": results.suite,
        "Created": results.created,
        "kemrank": f"{results.version}, commit {results.commit}",
    }
    return {name: value for name, value in (run.state | facts).items() if value}
