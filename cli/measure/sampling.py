"""Times checked rows with the harness. docs/measuring.md gives the method."""

import collections
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import Literal, NamedTuple

from kemrank.cli import ui
from kemrank.cli.catalogue import Task
from kemrank.cli.checks.probe import Probe
from kemrank.cli.hosts.child import ChildError, Reply
from kemrank.cli.measure import budget, phases
from kemrank.errors import UsageError
from kemrank.manifest.ring import names_a_ring
from kemrank.reports import calm, stats
from kemrank.reports.results import (
    BROKE_WHEN_TIMED,
    Controls,
    Counter,
    Refusal,
    Row,
    Run,
    Samples,
    Shares,
    Skipped,
    Unit,
)

COUNTERS = ("papi", "perf", "kperf", "selfcounts", "clock")

_PATIENCE = 900.0
"""Seconds for a whole round, or for a password. The harness itself notices a row that hangs."""
_ROW_SECONDS = 0.001
_DISCARD_TOLERANCE = 0.05
_FEWEST_TICKS = 50


@dataclass(frozen=True)
class Sampling:
    counter: str | None = None
    """One of COUNTERS, or None for the best that works."""
    coins: Literal["free", "shake"] = "free"
    sudo: bool = False
    processes: int = 10
    rounds: int = 10
    shares: bool = False
    """Whether to split each KEM operation's time too, and to time expanding its coins."""
    seconds: float | None = None
    """A rough budget of wall time for timing all rows. It scales `processes` and `rounds` up or
    down, within the limits in budget.py."""


class _RowError(Exception):
    """The row of that number cannot go on."""

    def __init__(self, index: int, reason: str) -> None:
        super().__init__(reason)
        self.index = index


class Choice(NamedTuple):
    counter: Counter
    unit: Unit
    codes: dict[str, str]
    """For each refused counter, its code in harness/counters/refusal.hpp. Results leave it out."""


def choose_counter(harness: Probe, sampling: Sampling) -> tuple[Counter, Unit]:
    choice = try_counters(harness, sampling)
    return choice.counter, choice.unit


def try_counters(harness: Probe, sampling: Sampling) -> Choice:
    if sampling.counter not in (None, *COUNTERS):
        raise UsageError(f"unknown counter {sampling.counter!r}; choose from {', '.join(COUNTERS)}")
    arguments = ["counter", sampling.counter or "auto"]
    with _session(_elevated(harness, sampling), arguments, []) as (choice, replies):
        list(replies)  # The harness hands the counters back as it ends.
        refused = choice["refused"]
        counter = Counter(
            name=choice["counter"],
            refused=[Refusal(name=each["name"], reason=each["reason"]) for each in refused],
            read_cost=choice["read_cost"],
        )
        return Choice(counter, choice["unit"], {each["name"]: each["code"] for each in refused})


def sample(
    harness: Probe, run: Run, sampling: Sampling, save: Callable[[], None], symbols: str = ""
) -> None:
    """Times the rows whose check passed, and calls `save` after each process.

    `symbols` is what `nm` prints of the harness. Without it, the shares name no further phases.
    On Ctrl-C, the finished rounds are kept and saved.
    """
    if sampling.processes < 1 or sampling.rounds < 1:
        raise UsageError("timing needs at least one process and one round")
    if sampling.seconds is not None and not 0 < sampling.seconds < math.inf:
        raise UsageError(f"a time budget must be above 0 seconds, not {sampling.seconds:g}")
    if not _passed(run):
        return
    harness = _elevated(harness, sampling)
    timer, start = _Timer(harness, run, sampling), time.monotonic()
    try:
        title = f"Timing {len(_passed(run))} rows on {run.platform}"
        first, processes, rounds = 0, sampling.processes, sampling.rounds
        if sampling.seconds is not None:
            with ui.progress(f"Fitting the rounds into {sampling.seconds:g} s", 1):
                pace = timer.pace(save)
            first = 1
            processes, rounds = budget.fit(sampling.seconds, pace, processes, rounds)
        with ui.progress(title, (processes - first) * rounds) as advance:
            for seed in range(first, processes):
                timer.process(seed, rounds, advance)
                save()
        timer.await_calm(processes, rounds, start, save)
    finally:
        timer.conclude()
        save()
    try:
        _profile(harness, run, sampling, phases.Symbols(symbols))
    finally:
        save()


def _elevated(harness: Probe, sampling: Sampling) -> Probe:
    if not sampling.sudo or harness.host.output("id", "-u") == "0":
        return harness
    sudo = harness.host.sudo([*harness.command, "list"])
    return replace(harness, command=(*sudo.prefix, *harness.command), password=sudo.password)


@contextmanager
def _session(
    harness: Probe, arguments: list[str], tasks: Sequence[str]
) -> Iterator[tuple[Reply, Iterator[Reply]]]:
    """The harness's choice of counter, and its further replies."""
    try:
        with harness.ask(arguments, tasks, patience=_PATIENCE) as replies:
            choice = next(replies, {})
            if "counter" not in choice:
                raise ChildError("named no counter")
            if choice["counter"] is None:
                last = choice["refused"][-1]
                raise UsageError(f"the counter {last['name']} cannot be used: {last['reason']}")
            yield choice, map(_unless_failed, replies)
    except ChildError as error:
        raise UsageError(f"the harness {error}") from None


def _unless_failed(reply: Reply) -> Reply:
    if "failed" in reply:
        raise _RowError(reply["failed"], reply["reason"])
    return reply


def _passed(run: Run) -> list[Row]:
    return [row for row in run.rows if row.check.passed]


def _name(row: Row) -> str:
    return str(Task(row.kind, row.id, row.operation))


def _skip(run: Run, row: Row, reason: str) -> None:
    run.rows[:] = [other for other in run.rows if other is not row]
    run.skipped.append(Skipped(id=row.id, operation=row.operation, reason=reason))
    run.warnings.append(f"{row.id} {row.operation} is left out: {reason}")


def _blank(like: Samples) -> Samples:
    return [[None] * len(process) for process in like]


class _Timer:
    def __init__(self, harness: Probe, run: Run, sampling: Sampling) -> None:
        self.harness, self.run, self.sampling = harness, run, sampling
        self.read_costs: list[float] = []
        self.discards: dict[str, list[str]] = collections.defaultdict(list)

    def pace(self, save: Callable[[], None]) -> budget.Pace:
        """Runs the first process with the fewest rounds, and tells how long its parts took."""
        start = time.monotonic()
        ends: list[float] = []
        self.process(0, budget.MIN_ROUNDS, lambda _: ends.append(time.monotonic()))
        save()
        whole = time.monotonic() - start
        # Replies may arrive together, but a round gives each row about a millisecond.
        least = (len(_passed(self.run)) + 1) * _ROW_SECONDS
        each = max([least, *(after - before for before, after in pairwise(ends))])
        return budget.Pace(overhead=max(whole - budget.MIN_ROUNDS * each, 0), round=each)

    def await_calm(self, done: int, rounds: int, start: float, save: Callable[[], None]) -> None:
        """Adds processes while too few rounds were calm, and the budget has room."""
        if not self._disturbed():
            return
        more = budget.spare(self.sampling.seconds, time.monotonic() - start, done)
        if not more:
            return
        with ui.progress("Too few rounds were calm; timing more", more * rounds) as advance:
            for seed in range(done, done + more):
                self.process(seed, rounds, advance)
                save()
                if not self._disturbed():
                    return

    def _disturbed(self) -> bool:
        controls = self.run.controls
        return controls is not None and not calm.enough(stats.grid(controls.fixed))

    def process(self, seed: int, wanted: int, advance: ui.Advance) -> None:
        """One process's rounds. If a row fails, the process starts again without it."""
        counter, coins = self.run.counter.name, self.sampling.coins
        arguments = ["time", counter, coins, str(wanted), str(seed)]
        shown = 0
        while rows := _passed(self.run):
            twin = self._twin(rows)
            entries = [*rows, twin]
            rounds: list[list[float | str]] = []
            tasks = [*map(_name, entries), "control"]
            try:
                with _session(self.harness, arguments, tasks) as (choice, replies):
                    if choice["unit"] != self.run.unit:
                        raise UsageError(f"{counter} counts {choice['unit']}, not {self.run.unit}")
                    self.read_costs.append(choice["read_cost"])
                    for reply in replies:
                        rounds.append(reply["round"])
                        if len(rounds) > shown:
                            shown += 1
                            advance(1)
                return
            except _RowError as error:
                rounds.clear()
                if error.index >= len(entries):
                    raise UsageError(f"the harness's fixed control {error}") from None
                _skip(self.run, entries[error.index], f"{BROKE_WHEN_TIMED}{error}")
            finally:
                self._keep(rows, twin, rounds)

    def _twin(self, rows: list[Row]) -> Row:
        """The row to enter twice: the same as before, or else one that is likely to be short."""
        controls = self.run.controls
        before = controls and (controls.twin_id, controls.twin_operation)
        return min(
            rows,
            key=lambda row: ((row.id, row.operation) != before, row.operation != "encaps"),
        )

    def _keep(self, rows: list[Row], twin: Row, rounds: list[list[float | str]]) -> None:
        if not rounds:
            return
        controls = self.run.controls
        if not controls or (controls.twin_id, controls.twin_operation) != (twin.id, twin.operation):
            fixed = controls.fixed if controls else []
            controls = self.run.controls = Controls(
                twin_id=twin.id, twin_operation=twin.operation, twin=_blank(fixed), fixed=fixed
            )
        columns = list(zip(*rounds, strict=True))
        targets = [*(row.samples for row in rows), controls.twin, controls.fixed]
        for samples, column in zip(targets, columns, strict=True):
            samples.append([None if isinstance(value, str) else value for value in column])
        for row, column in zip(rows, columns, strict=False):
            self.discards[_name(row)] += [value for value in column if isinstance(value, str)]

    def conclude(self) -> None:
        run = self.run
        if self.read_costs:
            run.counter.read_cost = median(self.read_costs)
        for row in _passed(run):
            if row.samples and not any(map(any, row.samples)):
                reason = _commonest(self.discards[_name(row)])
                _skip(run, row, f"no round gave a valid reading: {reason}")

        rows = _passed(run)
        reasons = [reason for row in rows for reason in self.discards[_name(row)]]
        total = sum(len(process) for row in rows for process in row.samples)
        if len(reasons) > _DISCARD_TOLERANCE * total:
            run.warnings.append(
                f"{len(reasons) / total:.0%} of the samples were discarded, "
                f"most often because {_commonest(reasons)}"
            )


def _commonest(reasons: list[str]) -> str:
    return collections.Counter(reasons).most_common(1)[0][0]


def _shares(reply: Reply, operation: str, symbols: phases.Symbols) -> Shares | None:
    if "shares" not in reply:
        return None
    timed = Shares(**reply["shares"])
    if symbols.anchor is None or reply["ticks"] < _FEWEST_TICKS or not reply["offsets"]:
        return timed
    functions = symbols.count(reply["offsets"])
    return phases.with_phases(timed.hashing, timed.multiplying, functions, operation)


def _profile(harness: Probe, run: Run, sampling: Sampling, symbols: phases.Symbols) -> None:
    """Fills in the stack use and, if wanted, the shares and the coins of each KEM row of ours.

    The products of a user's ring get their stack use too."""
    ours = (row for row in _passed(run) if not row.peer)
    rows = [row for row in ours if row.kind == "kem" or names_a_ring(row.id.set)]
    if not rows:
        return
    parts = "shares" if sampling.shares else "stack"
    arguments = ["profile", run.counter.name, sampling.coins, parts]
    title = "Measuring stacks" + (" and shares of time" if sampling.shares else "")
    with ui.progress(title, len(rows)) as advance:
        while rows:
            try:
                with _session(harness, arguments, [_name(row) for row in rows]) as (_, replies):
                    for reply in replies:
                        row = rows[reply["profiled"]]
                        row.stack_bytes = reply["stack_bytes"] or None
                        row.shares = _shares(reply, row.operation, symbols)
                        if "coins" in reply and (whole := stats.figure(stats.grid(row.samples))):
                            row.coin_time = float(f"{reply['coins'] * whole.value:.4g}")
                        advance(1)
                return
            except _RowError as error:
                row, *rows = rows[error.index :]
                run.warnings.append(f"{row.id} {row.operation} has no profile: it {error}")
                advance(1)
