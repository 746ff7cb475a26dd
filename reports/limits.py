"""How much a results file may hold, so that a report stays within a minute and a gigabyte.

The limits bind what is read. docs/results.md states them.
"""

from collections.abc import Iterator

from kemrank.reports.results import Results, Run, Samples

PROCESSES = 100
ROUNDS = 200
RUNS = 100
ROWS = 33_000
FIELDS = 500
"""Also the most sets."""
SAMPLES = 8_000_000
"""Each process counts as if it had as many rounds as the longest of its row."""
WORK = 52_000
"""Rows, runs and samples together, each counted as the rows that take as long to report."""
ROWS_PER_RUN, SAMPLES_PER_ROW = 450, 600
COLUMNS = 32
"""Of a run's multipliers, of its back ends with products or kernels, and of a circuit's units."""
CELLS = 100_000
"""Of the tables that give each of those a column, whether it has a figure or not."""
NAME = 200
"""The letters of an id or an operation, which widen every line of a table."""
REPEATED = 40_000_000
"""The letters of a run's description and warnings, times its rows: results.csv repeats them."""
TEXT = 100_000
ALL_TEXT = 3_000_000
"""The letters of warnings, reasons, notes and the like."""

_MARKS = {",": SAMPLES + 1_000_000, "[": 1_200_000, "{": 200_000, ":": 1_000_000, '"': 4_000_000}
"""Each shows that the parser will make an object."""


class LimitError(ValueError):
    """Input past a stated limit."""


def check_text(text: str) -> None:
    """Before it is parsed, which could take 30 times its size. Raises LimitError."""
    for mark, limit in _MARKS.items():
        _require("the file", text.count(mark), limit, f"of the character {mark!r}")


def check_fields(count: int) -> None:
    """Of one object, before each becomes a fault of its own. Raises LimitError."""
    _require("an object", count, FIELDS, "fields")


def check_size(subject: str, runs: int, rows: int, samples: int = 0) -> None:
    """Raises LimitError."""
    _require(subject, runs, RUNS, "runs")
    _require(subject, rows, ROWS, "rows")
    _require(subject, samples, SAMPLES, "samples")
    work = rows + runs * ROWS_PER_RUN + samples // SAMPLES_PER_ROW
    rates = f"a run counts as {ROWS_PER_RUN} rows and {SAMPLES_PER_ROW} samples as one"
    _require(subject, work, WORK, f"rows, where {rates}")


def check(results: Results) -> None:
    """Raises LimitError."""
    runs, samples = results.runs, 0
    for name, grid in (each for run in runs for each in _grids(run)):
        _require(name, len(grid), PROCESSES, "processes")
        _require(name, rounds := max(map(len, grid), default=0), ROUNDS, "rounds")
        samples += len(grid) * rounds
    rows = sum(len(run.rows) + len(run.skipped) for run in runs)
    check_size("the file", len(runs), rows, samples)
    cells = 0
    for what, lines, columns in (each for run in runs for each in _spreads(run)):
        _require("a run", columns, COLUMNS, what)
        cells += lines * columns
    _require("the file", cells, CELLS, "cells in its tables")
    lengths = list(map(len, _texts(results)))
    _require("a text", max(lengths), TEXT, "letters")
    _require("the file", sum(lengths), ALL_TEXT, "letters of text")
    repeated = sum(len(run.rows) * _description(run) for run in runs)
    _require("results.csv", repeated, REPEATED, "letters of warnings and names of runs")
    for name in (name for run in runs for name in _names(run)):
        _require(f"the name {name[:30]!r}...", len(name), NAME, "letters")


def _require(subject: str, found: int, limit: int, what: str) -> None:
    if found > limit:
        raise LimitError(f"{subject} is over the limit of {limit:,} {what}")


def _grids(run: Run) -> Iterator[tuple[str, Samples]]:
    for row in run.rows:
        yield f"{row.id[:NAME]} {row.operation[:NAME]}", row.samples
    if run.controls:
        yield "the twin control", run.controls.twin
        yield "the fixed workload", run.controls.fixed


def _names(run: Run) -> Iterator[str]:
    for row in run.rows:
        yield from (row.id, row.operation, *(row.activity.busy if row.activity else ()))
    for skipped in run.skipped:
        yield from (skipped.id, skipped.operation)


def _spreads(run: Run) -> Iterator[tuple[str, int, int]]:
    """What heads the columns of a kind of table, and its numbers of lines and columns."""
    lines = {(row.id.set, row.id.backend, row.operation) for row in run.rows if row.id.multiplier}
    yield "multipliers", len(lines), len({row.id.multiplier for row in run.rows} - {""})
    parts = [row for row in run.rows if row.kind != "kem"]
    lines = {(row.id.set, row.id.multiplier, row.operation) for row in parts}
    yield "back ends with products or kernels", len(lines), len({row.id.backend for row in parts})
    busy = [row.activity.busy for row in run.rows if row.activity]
    yield "units", len(busy), len({unit for units in busy for unit in units})


def _description(run: Run) -> int:
    return sum(
        map(len, (run.platform, run.machine, run.build.name, run.counter.name, *run.warnings))
    )


def _texts(results: Results) -> Iterator[str]:
    """What a report prints, but for the names of rows."""
    yield from (results.version, results.commit, results.created, results.suite)
    yield from (info.family for info in results.sets.values())
    for run in results.runs:
        yield from (run.platform, run.machine, run.counter.name, *run.warnings)
        yield from (*run.build.model_dump().values(), *run.state, *run.state.values())
        yield from (name + how for name, how in (*run.recipes.items(), *run.lanes.items()))
        yield from (each.name + each.reason for each in run.counter.refused)
        yield from (each.reason for each in run.skipped)
        yield from (name + area.model_dump_json() for name, area in (run.area or {}).items())
        yield from {row.check.method for row in run.rows}
        for row in run.rows:
            yield from row.check.failures
            if row.peer:
                yield "".join((row.peer.version, row.peer.flags, *row.peer.notes))
