"""The screenful that `run` prints when a platform finishes."""

from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from kemrank.reports.rank import notes
from kemrank.reports.rank.ranking import Standings, by_speed, tier_of
from kemrank.reports.render import text
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.series import Series, group
from kemrank.reports.tables import index, rankings, strategies
from kemrank.reports.tables.strategies import Pair
from kemrank.reports.tables.table import SET, Column, Line, Table, count, short, three_digits

PART_TABLES = ("multipliers", "kernels", "keccak")
TIES = {"measured": "Rows tie within 1% or noise.", "modelled": "Modelled rows tie under 5%."}


def summarise(standings: Standings, earlier: Sequence[Standings] = ()) -> str:
    """Leaves out the notes that the summaries of the `earlier` runs have just given."""
    said = {note for run in earlier if run.tiers for note in _legend(run)}
    series = standings.series
    lines = text.wrap(f"== {series.name}: {series.conditions}")
    if standings.tiers:
        lines += _ranking(standings, said) + text.paragraphs(_family_lines(standings))
        if others := [name for name, _ in index.of_run(standings, PART_TABLES)]:
            lines += text.wrap(f"The report also has tables of {', '.join(others)}.")
    else:
        for _, table in index.of_run(standings, PART_TABLES):
            lines += ["", table.title, *text.grid(table, compact=True)]
    for _, table in index.of_run(standings, ["coprocessor"]):
        lines += ["", *text.grid(table, compact=True), *text.paragraphs(table.notes)]
    lines += _peers(series)
    if not series.entries:
        lines.append("No row has a figure.")
    if alerts := notes.alerts(series):
        lines += text.warnings([" ".join(alerts)])
    return "\n".join(lines)


def _legend(standings: Standings) -> list[str]:
    series, names = standings.series, standings.places(standings.tiers[0], KEM_OPERATIONS)
    return [
        "# is the rank within level L.",
        TIES.get(series.origin, "Only equal figures tie."),
        *notes.levels(series, names),
        *notes.unequal_work(series, names),
    ]


def _ranking(standings: Standings, said: set[str]) -> list[str]:
    series, tier = standings.series, standings.tiers[0]
    places = standings.places(tier, KEM_OPERATIONS)
    marks: dict[str, str] = {}
    lines: list[Line] = []
    previous: int | None = -1
    for name, row in places.items():
        level = standings.level(name)
        main = rankings.usual({op: place.entry.implementation for op, place in row.items()})
        line: Line = {
            Column("L", count): None if level == previous else level,
            SET: name,
            Column("code"): main,
            Column("coins", count): rankings.coin_bytes(series, name),
        }
        previous = level
        for operation in KEM_OPERATIONS:
            place, mark = row.get(operation), None
            if place and place.entry.implementation != main:
                letter = ascii_lowercase[len(marks) % len(ascii_lowercase)]
                mark = marks.setdefault(place.entry.implementation, letter)
            relative = place and place.ratio
            line[Column("#", count, operation)] = place and place.rank
            line[Column("time", short, operation)] = place and place.entry.figure.value
            line[Column("ratio", three_digits, operation)] = relative and relative.value
            line[Column("", None, operation)] = mark
        lines.append(line)
    remarks = [f"{mark}: {name}." for name, mark in marks.items()]
    remarks += [note for note in _legend(standings) if note not in said]
    remarks += notes.drift(standings, tier, KEM_OPERATIONS)
    if missing := dict.fromkeys(name for _, name, _ in standings.entrants if name not in places):
        remarks.append(f"Only in the report's ref ranking: {', '.join(missing)}.")
    return text.grid(Table("", lines), compact=True) + text.wrap(" ".join(remarks), indent="")


def _peers(series: Series) -> list[str]:
    kems = series.of_kind("kem")
    ours = group(filter(tier_of, kems), lambda entry: (entry.set, entry.operation))
    lines: list[Line] = []
    for entries in group((e for e in kems if not tier_of(e)), lambda entry: entry.id).values():
        line: Line = {SET: entries[0].set, Column("peer"): entries[0].backend}
        by_operation = {entry.operation: entry for entry in entries}
        for operation in KEM_OPERATIONS:
            entry = by_operation.get(operation)
            rivals = ours.get((entries[0].set, operation))
            ratio = series.ratio(by_speed(series, rivals)[0], entry) if entry and rivals else None
            line[Column("time", short, operation)] = entry.figure.value if entry else None
            line[Column("ours", three_digits, operation)] = ratio.value if ratio else None
        lines.append(line)
    if not lines:
        return []
    legend = "`ours` is our fastest time over the peer's."
    remarks = text.paragraphs([legend, *notes.peers(series)])
    return ["", *text.grid(Table("", lines), compact=True), *remarks]


def _family_lines(standings: Standings) -> list[str]:
    """For each family, the range of its speed-ups and of Toom-Cook over the NTT."""
    series, tier = standings.series, standings.tiers[0]
    ranked = {
        (entry.set, entry.backend, entry.operation)
        for (each, _, _), entry in standings.entrants.items()
        if each == tier
    }

    def by_family(pairs: list[Pair]) -> dict[str, list[Pair]]:
        kept = (p for p in pairs if (p.bottom.set, p.bottom.backend, p.bottom.operation) in ranked)
        return group(kept, lambda pair: series.schemes[pair.top.set].family)

    gains = by_family(strategies.speedups(standings))
    duels = by_family(strategies.toom_over_ntt(series))
    lines = []
    for family in dict.fromkeys([*gains, *duels]):
        findings = []
        if pairs := gains.get(family):
            backends = _either(pair.bottom.backend for pair in pairs)
            tuned = _either(pair.bottom.multiplier for pair in pairs)
            ref = _either(pair.top.multiplier for pair in pairs)
            findings.append(f"{backends}/{tuned} is {_span(pairs)} as fast as ref/{ref}")
        if pairs := duels.get(family):
            findings.append(f"toom takes {_span(pairs)} ntt's time")
        lines.append(f"{family}: {'; '.join(findings)}")
    return lines


def _either(names: Iterable[str]) -> str:
    return "|".join(dict.fromkeys(names))


def _span(pairs: list[Pair]) -> str:
    ratios = [pair.ratio.value for pair in pairs]
    return "-".join(dict.fromkeys(map(three_digits, (min(ratios), max(ratios))))) + "x"
