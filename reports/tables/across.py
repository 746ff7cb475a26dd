"""Several runs beside each other. Each keeps its own ranking."""

from collections.abc import Iterator, Sequence

from kemrank.reports.rank import notes
from kemrank.reports.rank.ranking import (
    OPERATIONS,
    TIERS,
    Place,
    Standings,
    Tier,
    level_order,
    rank,
)
from kemrank.reports.series import Series, group
from kemrank.reports.tables.rankings import TIER, TIER_TITLES
from kemrank.reports.tables.table import (
    LEVEL,
    OPERATION,
    SET,
    Column,
    Line,
    Table,
    count,
    figure,
    ratio,
)

BESIDE_FIRST = 2
"""How many runs fit in one table beside the first."""

Ranks = dict[str, int]
"""The rank of each contender, the fastest first."""


def legend(series: Series) -> str:
    credit = series.source and f" From {series.source}."
    caveats = "".join(f" {text}" for text in [*series.remarks, *notes.alerts(series)])
    return f"Run {series.number}: {series.name} ({series.conditions}).{credit}{caveats}"


def side_by_side(runs: Sequence[Standings]) -> Iterator[Table]:
    for tier, first, others in _comparable(runs):
        for start in range(0, len(others), BESIDE_FIRST):
            yield _beside(tier, [first, *others[start : start + BESIDE_FIRST]])


def _beside(tier: Tier, runs: list[Standings]) -> Table:
    first = runs[0]
    places = [
        {
            (operation, level, place.entry.set): place
            for (each, level, operation), ranking in run.rankings.items()
            if each == tier
            for place in ranking
        }
        for run in runs
    ]
    keys = list(dict.fromkeys(key for found in places for key in found))
    keys.sort(key=lambda key: (OPERATIONS.index(key[0]), level_order(key[1])))
    lines = []
    for key in keys:
        if not any(key in found for found in places[1:]):
            continue
        line: Line = {TIER: tier, OPERATION: key[0], LEVEL: key[1], SET: key[2]}
        base = places[0].get(key)
        for run, found in zip(runs, places, strict=True):
            series, place = run.series, found.get(key)
            heading = f"run {series.number}: {series.tag} ({series.origin})"
            line[Column("machine", None, heading, "csv")] = series.machine
            line[Column("implementation", None, heading)] = place and place.entry.implementation
            line[Column(series.unit, figure, heading)] = place and place.entry.figure.value
            line[Column("rank", count, heading)] = place and place.rank
            if run is not first and _same_measure(series, first.series):
                line[Column(f"/ run {first.series.number}", ratio, heading)] = (
                    place and base and place.entry.figure.value / base.entry.figure.value
                )
        lines.append(line)
    remarks = [legend(run.series) for run in runs]
    remarks.append("A rank is among all the sets of its run. Only like units are divided.")
    if len({run.series.coins for run in runs} - {""}) > 1:
        remarks.append("The runs differ in --coins, so keygen and encaps do different work.")
    numbers = ", ".join(str(run.series.number) for run in runs)
    title = f"Runs {numbers} side by side: {TIER_TITLES[tier]}"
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
    ends = (f"run {run.series.number} ({run.series.tag})" for run in runs)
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
        present = [run for run in runs if tier in run.tiers]
        if len(present) > 1:
            yield tier, present[0], present[1:]
