"""Several runs beside each other. Each keeps its own ranking."""

import math
from collections.abc import Iterator, Sequence

import pandas as pd

from kemrank.reports.rank import frames, notes, pairing
from kemrank.reports.rank.ranking import OPERATIONS, TIERS, Place, Standings, Tier, rank
from kemrank.reports.read import papers
from kemrank.reports.series import Series, group
from kemrank.reports.tables import pivot
from kemrank.reports.tables.rankings import TIER, TIER_TITLES
from kemrank.reports.tables.styles import count, figure, ratio
from kemrank.reports.tables.table import LEVEL, OPERATION, SET, Column, Line, Table

BESIDE_FIRST = 2
"""How many runs fit in one table beside the first."""

Ranks = dict[str, int]
"""The rank of each contender, the fastest first."""


def tag(series: Series) -> str:
    """The run's shortest name."""
    return papers.credited(series, series.tag)


def title(series: Series) -> str:
    """Its authors, platform and machine, with the build where that sets it apart."""
    by_build = bool(series.build and series.tag.endswith(f", {series.build}"))
    return papers.credited(series, series.name) + f", {series.build}" * by_build


def short_legend(series: Series) -> str:
    """For a report in which the run's own section says the rest."""
    more = " Its section has caveats." * bool(series.remarks or notes.alerts(series))
    return f"Run {series.number}: {title(series)} ({series.conditions}).{more}"


def legend(series: Series) -> str:
    credit = series.source and f" From {series.source}."
    caveats = "".join(f" {text}" for text in [*series.remarks, *notes.alerts(series)])
    return f"Run {series.number}: {series.name} ({series.conditions}).{credit}{caveats}"


def side_by_side(runs: Sequence[Standings]) -> Iterator[Table]:
    for tier, first, others in _comparable(runs):
        for start in range(0, len(others), BESIDE_FIRST):
            yield _beside(tier, [first, *others[start : start + BESIDE_FIRST]])


def _beside(tier: Tier, runs: list[Standings]) -> Table:
    first, keys = runs[0].series, ["operation", "level", "set"]
    places = pd.concat([run.places.assign(run=index) for index, run in enumerate(runs)])
    places = frames.gathered(places[places["tier"] == tier].reset_index(drop=True), *keys)
    line, time = frames.numbers(places, *keys), places["figure"].astype(float)
    places = places.assign(
        machine=None,  # Filled in below, also on the lines that a run lacks.
        over_first=time / time.where(places["run"] == 0).groupby(line).transform("first"),
        by_operation=places["operation"].map(OPERATIONS.index),
        by_level=places["level"].map(lambda level: level or math.inf),
    )
    places = places[places["run"].groupby(line).transform("max") > 0]
    places = places.sort_values(["by_operation", "by_level"])
    spread: pivot.Spread = {}
    machines: Line = {}
    for index, series in enumerate(run.series for run in runs):
        heading = f"run {series.number}: {tag(series)} ({series.origin})"
        fields = {
            "machine": Column("machine", only="csv"),
            "implementation": Column("implementation"),
            "figure": Column(series.unit, figure),
            "rank": Column("rank", count),
        }
        if index and _same_measure(series, first):
            fields["over_first"] = Column(f"/ run {first.number}", ratio)
        spread |= {(name, index): each._replace(group=heading) for name, each in fields.items()}
        machines[spread["machine", index]] = series.machine
    left = {"tier": TIER, "operation": OPERATION, "level": LEVEL, "set": SET}
    lines = [line | machines for line in pivot.wide(places, left, "run", spread)]
    remarks = [legend(run.series) for run in runs]
    remarks.append("A rank is among all the sets of its run. Only like units are divided.")
    if len({run.series.coins for run in runs} - {""}) > 1:
        remarks.append("The runs differ in --coins, so keygen and encaps do different work.")
    names = [f"{run.series.number} ({tag(run.series)})" for run in runs]
    title = f"Runs {', '.join(names[:-1])} and {names[-1]} side by side: {TIER_TITLES[tier]}"
    return Table(title, lines, None, remarks, OPERATION)


def _same_measure(one: Series, other: Series) -> bool:
    return one.unit == other.unit and len({one.coins, other.coins} - {""}) <= 1


def changes(runs: Sequence[Standings]) -> Iterator[Table]:
    for tier, first, others in _comparable(runs):
        for other in others:
            yield _changes(tier, first, other)


def _changes(tier: Tier, first: Standings, other: Standings) -> Table:
    runs = (first, other)
    lines: list[Line] = []
    for key, places in first.rankings.items():
        each, level, operation = key
        shared = {p.entry.set for p in places} & {p.entry.set for p in other.rankings.get(key, [])}
        if each != tier or not level or len(shared) < 2:
            continue
        before, after = (
            _ranks(rank(run.series, [p.entry for p in run.rankings[key] if p.entry.set in shared]))
            for run in runs
        )
        lines.append(
            {
                TIER: tier,
                Column("from run", only="csv"): first.series.number,
                Column("to run", only="csv"): other.series.number,
                LEVEL: level,
                OPERATION: operation,
                Column("change"): verdict(before, after),
                Column("order before"): order(before),
                Column("order after"): order(after),
            }
        )
    remarks = [legend(run.series) for run in runs]
    remarks.append("Only the sets in both runs are ranked here; < is faster than, = is a tie.")
    ends = (f"run {run.series.number} ({tag(run.series)})" for run in runs)
    title = f"From {' to '.join(ends)}: {TIER_TITLES[tier]}"
    return Table(title, lines, None, remarks, LEVEL)


def _ranks(places: list[Place]) -> Ranks:
    return {place.entry.set: place.rank or 0 for place in places}


def order(ranks: Ranks) -> str:
    return " < ".join(" = ".join(sorted(tie)) for tie in group(ranks, ranks.get).values())


def verdict(before: Ranks, after: Ranks) -> str:
    if order(before) == order(after):
        return "same"
    if not any(before[name] == after[name] == 1 for name in before):
        return "new winner"
    moved = [new for _, new in sorted((before[name], after[name]) for name in before)]
    return "ties differ" if moved == sorted(moved) else "new order"


def _comparable(runs: Sequence[Standings]) -> Iterator[tuple[Tier, Standings, list[Standings]]]:
    for tier in TIERS:
        for first, *others in pairing.groups([run for run in runs if tier in run.tiers]):
            yield tier, first, others
