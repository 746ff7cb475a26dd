"""Back ends and multipliers against each other, within one set."""

from collections.abc import Iterator
from typing import NamedTuple

from kemrank.reports import stats
from kemrank.reports.rank import notes
from kemrank.reports.rank.ranking import EXCHANGE, Place, Standings, by_speed, rank, tier_of
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.series import Entry, Series, group
from kemrank.reports.stats import Estimate
from kemrank.reports.tables.rankings import which
from kemrank.reports.tables.table import BACKEND, OPERATION, SET, Column, Line, Table, figure, ratio


class Pair(NamedTuple):
    top: Entry
    bottom: Entry
    ratio: Estimate


def speedups(standings: Standings) -> list[Pair]:
    """The set's row in the `ref` tier, over each other back end with its fastest multiplier."""
    series = standings.series
    tuned = (entry for entry in series.of_kind("kem") if tier_of(entry) == "tuned")
    pairs = []
    for (name, _, operation), rivals in _by_backend(list(tuned)).items():
        if ref := standings.entrants.get(("ref", name, operation)):
            best = by_speed(series, rivals)[0]
            pairs.append(Pair(ref, best, series.ratio(ref, best)))
    return pairs


def toom_over_ntt(series: Series) -> list[Pair]:
    pairs = []
    for rivals in _by_backend(series.of_kind("kem")).values():
        named = {entry.multiplier: entry for entry in rivals}
        if (toom := named.get("toom")) and (ntt := named.get("ntt")):
            pairs.append(Pair(toom, ntt, series.ratio(toom, ntt)))
    return pairs


def contests(series: Series, entries: list[Entry]) -> dict[tuple[str, str, str], list[Place]]:
    """By set, back end and operation, the ranking of the multipliers."""
    named = [entry for entry in entries if entry.multiplier]
    return {key: rank(series, rivals) for key, rivals in _by_backend(named).items()}


def speedup(standings: Standings) -> Iterator[Table]:
    lines = []
    for (name, backend), pairs in _by_line(speedups(standings)).items():
        refs = {operation: pair.top.multiplier for operation, pair in pairs.items()}
        tuned = {operation: pair.bottom.multiplier for operation, pair in pairs.items()}
        line: Line = {
            SET: name,
            BACKEND: backend,
            Column("ref", group="multiplier"): which(refs),
            Column("tuned", group="multiplier"): which(tuned),
        }
        for operation in KEM_OPERATIONS:
            line |= _pair_cells(pairs.get(operation), operation, "ref", "tuned", "speed-up")
        lines.append(line)
    note = "Speed-up is ref's time over the tuned back end's, with its fastest multiplier."
    yield Table("Speed-up over ref", lines, standings.series, [note, *_pairing(standings.series)])


def ntt_against_toom(standings: Standings) -> Iterator[Table]:
    series = standings.series
    lines = []
    for (name, backend), pairs in _by_line(toom_over_ntt(series)).items():
        line: Line = {SET: name, BACKEND: backend}
        for operation in KEM_OPERATIONS:
            pair = pairs.get(operation)
            line |= _pair_cells(pair, operation, "toom", "ntt", "toom/ntt")
            line[Column("faster", group=operation)] = pair and _faster(series, pair)
        lines.append(line)
    rules = [notes.TIE_RULES[series.origin], *_pairing(series)]
    yield Table("NTT against Toom-Cook", lines, series, rules)


def _pairing(series: Series) -> list[str]:
    return [notes.PAIRING] if series.origin == "measured" else []


def in_schemes(standings: Standings) -> Iterator[Table]:
    entries = [entry for entry in standings.kems if entry.operation != EXCHANGE]
    rivalries = {k: v for k, v in contests(standings.series, entries).items() if len(v) > 1}
    yield _contest_table("KEM operations by multiplier", standings.series, rivalries)


def in_products(standings: Standings) -> Iterator[Table]:
    series = standings.series
    yield _contest_table(
        "Products by multiplier", series, contests(series, series.of_kind("multiplier"))
    )


def _contest_table(
    title: str, series: Series, rankings: dict[tuple[str, str, str], list[Place]]
) -> Table:
    lines = []
    for (name, backend, operation), places in rankings.items():
        best = " = ".join(place.entry.multiplier for place in places if place.rank == 1)
        line: Line = {SET: name, BACKEND: backend, OPERATION: operation, Column("fastest"): best}
        for entry, _, relative in places:
            line[Column("median", figure, entry.multiplier)] = entry.figure.value
            line[Column("ratio", ratio, entry.multiplier)] = relative and relative.value
        lines.append(line)
    remarks = ["A ratio is to the fastest of its line.", notes.TIE_RULES[series.origin]]
    return Table(title, lines, series, remarks, SET)


def _by_backend(entries: list[Entry]) -> dict[tuple[str, str, str], list[Entry]]:
    return group(entries, lambda entry: (entry.set, entry.backend, entry.operation))


def _by_line(pairs: list[Pair]) -> dict[tuple[str, str], dict[str, Pair]]:
    lines = group(pairs, lambda pair: (pair.bottom.set, pair.bottom.backend))
    return {key: {pair.top.operation: pair for pair in line} for key, line in lines.items()}


def _pair_cells(pair: Pair | None, heading: str, top: str, bottom: str, quotient: str) -> Line:
    return {
        Column(top, figure, heading): pair and pair.top.figure.value,
        Column(bottom, figure, heading): pair and pair.bottom.figure.value,
        Column(quotient, ratio, heading): pair and pair.ratio.value,
        Column("ci low", ratio, heading, "csv"): pair and pair.ratio.low,
        Column("ci high", ratio, heading, "csv"): pair and pair.ratio.high,
    }


def _faster(series: Series, pair: Pair) -> str:
    if stats.tied(pair.ratio, series.origin):
        return "tie"
    return (pair.bottom if pair.ratio.value > 1 else pair.top).multiplier
