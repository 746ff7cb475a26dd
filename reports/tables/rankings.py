"""The rankings of whole KEM operations."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from kemrank.reports.rank import notes
from kemrank.reports.rank.ranking import (
    EXCHANGE,
    OPERATIONS,
    Place,
    Standings,
    Tier,
    by_speed,
    rank,
    tier_of,
)
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.series import Entry, Series, group
from kemrank.reports.tables.table import (
    LEVEL,
    OPERATION,
    SET,
    Column,
    Line,
    Table,
    count,
    figure,
    percent,
    ratio,
)

TIER = Column("tier", only="csv")
TIER_TITLES: dict[Tier, str] = {"tuned": "fastest tuned code", "ref": "reference code"}
EXCHANGE_NOTE = "An exchange is keygen + encaps + decaps, all by one implementation."
PARTIAL_NOTE = "A set that lacks one of the three is left out."


def usual(names: Mapping[str, str]) -> str:
    return Counter(names.values()).most_common(1)[0][0]


def which(names: Mapping[str, str]) -> str:
    """One name for several operations, with its exceptions: "ntt, keygen toom"."""
    main = usual(names)
    prefix = main[: main.find("/") + 1]
    others = (f"{op} {name.removeprefix(prefix)}" for op, name in names.items() if name != main)
    return ", ".join([main, *others])


def coin_bytes(series: Series, name: str) -> str | None:
    info = series.schemes[name].info
    return f"{info.keygen_coin_bytes}/{info.encaps_coin_bytes}" if info else None


def place_cells(place: Place | None, heading: str) -> Line:
    median = place and place.entry.figure
    relative = place and place.ratio
    return {
        Column("implementation", None, heading, "csv"): place and place.entry.implementation,
        Column("rank", count, heading): place and place.rank,
        Column("median", figure, heading): median and median.value,
        Column("±", percent, heading, "display"): median and median.spread,
        Column("ci low", figure, heading, "csv"): median and median.low,
        Column("ci high", figure, heading, "csv"): median and median.high,
        Column("ratio", ratio, heading): relative and relative.value,
    }


def per_operation(standings: Standings) -> Iterator[Table]:
    yield from _rankings(standings, "Ranking", KEM_OPERATIONS, [])


def exchange(standings: Standings) -> Iterator[Table]:
    extra = [f"{EXCHANGE_NOTE} {PARTIAL_NOTE}"]
    yield from _rankings(standings, "Ranking by whole exchange", [EXCHANGE], extra)


def _rankings(
    standings: Standings, title: str, operations: Sequence[str], extra: list[str]
) -> Iterator[Table]:
    series = standings.series
    for tier in standings.tiers:
        places = standings.places(tier, operations)
        lines = []
        for name, row in places.items():
            info = series.schemes[name].info
            used = {operation: place.entry.implementation for operation, place in row.items()}
            line: Line = {
                TIER: tier,
                LEVEL: standings.level(name),
                SET: name,
                Column("implementation", only="display"): which(used),
                Column("coin bytes", count, only="display"): coin_bytes(series, name),
                Column("keygen coin bytes", only="csv"): info.keygen_coin_bytes if info else None,
                Column("encaps coin bytes", only="csv"): info.encaps_coin_bytes if info else None,
            }
            for operation in operations:
                line |= place_cells(row.get(operation), operation)
            lines.append(line)
        ratios = "A ratio is to the fastest of its level."
        if series.origin == "measured":
            ratios += " ± is the longer side of the median's 95% interval."
        remarks = [*extra, ratios, *notes.ranking(series, places)]
        remarks += notes.drift(standings, tier, operations)
        yield Table(f"{title}: {TIER_TITLES[tier]}", lines, series, remarks, LEVEL)


def peers(standings: Standings) -> Iterator[Table]:
    series = standings.series
    foreign = (entry for entry in series.of_kind("kem") if tier_of(entry) is None)
    lines: list[Line] = []
    for (name, operation), rivals in group(foreign, lambda e: (e.set, e.operation)).items():
        ours = [
            entry
            for entry in series.of_kind("kem")
            if (entry.set, entry.operation) == (name, operation) and tier_of(entry)
        ]
        fastest = by_speed(series, ours)[:1] if ours else []
        lines += [
            {SET: name, OPERATION: operation, Column("id"): place.entry.id} | place_cells(place, "")
            for place in rank(series, fastest + rivals)
        ]
    remarks = [notes.TIE_RULES[series.origin], *notes.peers(series)]
    yield Table("Peers against our fastest", lines, series, remarks, SET)


def winners(standings: Standings) -> dict[int, dict[str, list[Entry]]]:
    """By level and operation, the rows of the headline tier that share first place."""
    found: dict[int, dict[str, list[Entry]]] = {}
    for (tier, level, operation), places in standings.rankings.items():
        if level and tier == standings.tiers[0]:
            found.setdefault(level, {})[operation] = [p.entry for p in places if p.rank == 1]
    return found


def winner_table(standings: Standings) -> Iterator[Table]:
    lines: list[Line] = [
        {
            LEVEL: level,
            OPERATION: operation,
            Column("fastest"): " = ".join(entry.id for entry in best[operation]),
            Column("median", figure): best[operation][0].figure.value,
        }
        for level, best in winners(standings).items()
        for operation in OPERATIONS
        if operation in best
    ]
    if lines:
        title = f"Winners: {TIER_TITLES[standings.tiers[0]]}"
        names = {entry.set for entry in standings.kems}
        remarks = ["= joins rows that tie.", *notes.ranking(standings.series, names)]
        yield Table(title, lines, standings.series, remarks, LEVEL)
