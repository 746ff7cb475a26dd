"""The table for choosing a KEM: what each party pays, in time and in bytes."""

from collections.abc import Iterator, Sequence

from kemrank.reports import hybrids
from kemrank.reports.rank import notes, roles
from kemrank.reports.rank.coins import upsets
from kemrank.reports.rank.ranking import Standings
from kemrank.reports.rank.roles import Cost, Role
from kemrank.reports.series import Series, group
from kemrank.reports.tables import answer, coins, footnotes, times
from kemrank.reports.tables.rankings import TIER_TITLES
from kemrank.reports.tables.styles import count, figure, ratio
from kemrank.reports.tables.table import LEVEL, SET, Column, Line, Table

ROLE = Column("role")
BLOCK = Column("ranking", only="csv")
MEANINGS = {
    "client": "A client makes a fresh key and opens the reply: keygen + decaps.",
    "server": "A server answers a key that it has not seen before: encaps.",
    "sender": "A sender encapsulates to a known key: encaps-prepared.",
    "holder": "A holder has a static secret key: decaps-prepared.",
}
NANOSECONDS = 1e9


def table(standings: Standings) -> Iterator[Table]:
    series = standings.series
    by_role = {role: roles.costs(standings, role) for role in roles.of(series)}
    pairs = [(role, cost) for role, costs in by_role.items() for cost in costs]
    if not pairs:
        return
    pairs.sort(key=lambda pair: (pair[1].entry.set != hybrids.X25519, pair[1].level or 6))
    names = {cost.entry.set for _, cost in pairs}
    remarks = [
        " ".join(MEANINGS[role.name] for role in by_role),
        *_changes(pairs),
        *(
            f"Level {level} server: {coins.sentence(series, upset)}"
            for (level, operation), upset in upsets(standings).items()
            if operation == "encaps"
        ),
        *_keys(series, pairs),
        _baseline(series, names),
        _rates(series),
        _standards(names),
        *notes.ranking(series, names),
    ]
    title = "Cost by role" + "".join(f": {TIER_TITLES[tier]}" for tier in standings.tiers[:1])
    yield Table(title, [_line(series, *pair) for pair in pairs], series, remarks, BLOCK)


def obstacle(runs: Sequence[Standings]) -> str:
    return f"it needs encaps, or keygen and decaps; the suite `{roles.SUITE}` has all that it shows"


def _line(series: Series, role: Role, cost: Cost) -> Line:
    entry, info = cost.entry, series.schemes[cost.entry.set].info
    sent, received = role.traffic(info) if info else (None, None)
    rate = NANOSECONDS / entry.figure.value if series.unit == "ns" else None
    multiple = cost.multiple.value if cost.multiple else None
    return {
        LEVEL: cost.level,
        ROLE: role.name,
        SET: entry.set,
        Column("standard"): _standard(entry.set),
        Column("implementation"): entry.implementation,
        Column("operations", only="csv"): " + ".join(cost.operations),
        Column("rank", count): cost.rank,
        Column("main rank", count, only="csv"): cost.main_rank,
        Column("main", count, only="display"): cost.main_rank if _differs(cost) else None,
        **times.of(entry),
        Column("× X25519", ratio, only="display"): multiple,
        Column("x25519 multiple", ratio, only="csv"): multiple,
        Column("per second", figure): rate,
        Column("once", figure): cost.preparing.figure.value if cost.preparing else None,
        Column("sent", count, "bytes"): sent,
        Column("received", count, "bytes"): received,
        BLOCK: f"level {cost.level or 0} {role.name}" if cost.level else None,
        **footnotes.of({entry.set: entry}),
    }


def _differs(cost: Cost) -> bool:
    return cost.main_rank not in (None, cost.rank)


def _changes(pairs: Sequence[tuple[Role, Cost]]) -> list[str]:
    """How the rankings differ from the main one, with each change of first place."""
    compared = [(role, cost) for role, cost in pairs if cost.main_rank]
    if not compared:
        return []
    main = "the main ranking, which is by keygen + encaps + decaps"
    if not any(_differs(cost) for _, cost in compared):
        return [f"Every role ranks the sets as does {main}."]
    said = [f"Where a rank differs from the set's in {main}, `main` gives that one."]
    for level, at_level in group(compared, lambda pair: pair[1].level).items():
        usual = dict.fromkeys(cost.entry.set for _, cost in at_level if cost.main_rank == 1)
        firsts = group((pair for pair in at_level if pair[1].rank == 1), lambda pair: pair[0].name)
        others = [
            f"for a {name}, {' = '.join(winners)}"
            for name, first in firsts.items()
            if set(winners := [cost.entry.set for _, cost in first]) != set(usual)
        ]
        if usual and others:
            lead = f"At level {level}, first in the main ranking is {' = '.join(usual)}"
            said.append(f"{lead}; {'; '.join(others)}.")
    return said


def _keys(series: Series, pairs: Sequence[tuple[Role, Cost]]) -> list[str]:
    if not series.prepared:
        return ["The run timed no prepared keys, so it has no sender or holder."]
    said = ["`once` is the time to prepare the key, which the figure leaves out."]
    plain = dict.fromkeys(
        cost.entry.set for role, cost in pairs if role.preparing and not cost.entry.is_prepared
    )
    return said + [f"Plain calls stand in for prepared ones in {', '.join(plain)}."] * bool(plain)


def _baseline(series: Series, names: set[str]) -> str:
    if hybrids.X25519 in names:
        return (
            "Multiples are of X25519 in the same role. It is not post-quantum, so it has no rank."
        )
    reasons = [each.reason for each in series.problems if each.id.set == hybrids.X25519]
    cause = reasons[0] if reasons else f"the suite `{roles.SUITE}` times it, on native and models"
    return f"There is no X25519 to compare with: {cause.rstrip('.')}."


def _rates(series: Series) -> str:
    if series.unit == "ns":
        return "`per second` is for one core that does nothing else."
    advice = "; `run --counter clock` measures time" * (series.origin == "measured")
    return f"There are no operations per second, since the figures are in {series.unit}{advice}."


def _standard(name: str) -> str | None:
    if name in hybrids.PROTOCOLS:
        return f"used in {hybrids.PROTOCOLS[name]}"
    return "FIPS 203" if answer.is_standard(name) else {hybrids.X25519: "RFC 7748"}.get(name)


def _standards(names: set[str]) -> str:
    absent = "" if any(map(answer.is_standard, names)) else ", and is not ranked here"
    return f"{answer.STANDARD}{absent}. NIST did not standardise our other lattice sets."
