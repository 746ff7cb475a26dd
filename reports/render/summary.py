"""The screenful that `run` prints when a platform finishes."""

from collections.abc import Hashable, Sequence
from itertools import cycle
from string import ascii_lowercase

import pandas as pd

from kemrank.manifest.ring import names_a_ring
from kemrank.reports.rank import frames, notes
from kemrank.reports.rank.coins import OTHER_RULE, upsets
from kemrank.reports.rank.ranking import Standings, fastest, tier_of
from kemrank.reports.render import text
from kemrank.reports.results import KEM_OPERATIONS, PREPARED_OPERATIONS
from kemrank.reports.series import Series
from kemrank.reports.tables import answer, index, pivot, prepared, rankings, strategies
from kemrank.reports.tables.styles import count, short, three_digits
from kemrank.reports.tables.table import SET, Column, Table

PART_TABLES = ("multipliers", "kernels", "keccak")
TIES = {"measured": "Rows tie within 1% or noise.", "modelled": "Modelled rows tie under 5%."}


def conclude(runs: Sequence[Standings]) -> str:
    """The fastest set of each platform and level. It is empty if none is ranked."""
    table = answer.table(runs, brief=True)
    if not table.lines:
        return ""
    remarks = text.wrap(" ".join(table.notes), indent="")
    return "\n".join([f"== {table.title}", *text.grid(table, compact=True), *remarks])


def _time(series: Series) -> Column:
    """Headed by its unit. The line above the tables says if the cycles are not real."""
    return Column(series.unit.rpartition("-")[2], short)


def summarise(standings: Standings, earlier: Sequence[Standings] = ()) -> str:
    """Leaves out the notes that the summaries of the `earlier` runs have just given."""
    said = {note for run in earlier if run.tiers for note in _legend(run)}
    series = standings.series
    lines = text.wrap(f"== {series.name}: {series.conditions}")
    if standings.tiers:
        lines += _ranking(standings, said) + text.paragraphs(_family_lines(standings))
        if others := [name for name, _ in index.of_run(standings, PART_TABLES)]:
            lines += text.wrap(f"The report also has tables of {', '.join(others)}.")
    elif not all(
        names_a_ring(entry.set) for entry in series.entries
    ):  # `recipes` has all of those.
        for _, table in index.of_run(standings, PART_TABLES):
            lines += ["", table.title, *text.grid(table, compact=True)]
    for _, table in index.of_run(standings, ["recipes", "coprocessor"]):
        lines += ["", *text.grid(table, compact=True), *text.paragraphs(table.notes)]
    for table in prepared.costs(standings, brief=True):
        lines += ["", *text.grid(table, compact=True), *text.paragraphs(table.notes)]
    lines += _peers(standings)
    if not series.entries:
        lines.append("No row has a figure.")
    if alerts := notes.alerts(series):
        lines += text.warnings([" ".join(alerts)])
    return "\n".join(lines)


def _legend(standings: Standings) -> list[str]:
    series = standings.series
    names = set(standings.ranked(standings.tiers[0], KEM_OPERATIONS)["set"])
    return [
        "# is the rank within level L.",
        TIES.get(series.origin, "Only equal figures tie."),
        *notes.levels(series, names),
        *notes.unequal_work(series, names),
    ]


def _ranking(standings: Standings, said: set[str]) -> list[str]:
    series, tier = standings.series, standings.tiers[0]
    places = standings.ranked(tier, KEM_OPERATIONS)
    shown, names = set(places["set"]), places["implementation"]
    main = names.groupby(places["set"]).transform(rankings.usual)
    exceptions = names.where(names != main)
    marks = dict(zip(exceptions.dropna().unique(), cycle(ascii_lowercase)))
    opens_level = places["set"].isin(places.drop_duplicates("level")["set"])
    unseated = {key: each for key, each in upsets(standings).items() if key[1] in KEM_OPERATIONS}
    keys = zip(places["level"], places["operation"], places["rank"], strict=True)
    stars = [answer.COIN_MARK * (rank == 1 and (level, op) in unseated) for level, op, rank in keys]
    places = frames.with_columns(
        places,
        level=places["level"].where(opens_level, None),
        main=main,
        mark=[marks.get(name, "") + star for name, star in zip(exceptions, stars, strict=True)],
        coins=[rankings.coin_bytes(series, name) for name in places["set"]],
    )
    left = {
        "level": Column("L", count),
        "set": SET,
        "main": Column("code"),
        "coins": Column("coins", count),
    }
    fields = {
        "rank": Column("#", count),
        "figure": _time(series),
        "ratio": Column("ratio", three_digits),
        "mark": Column(""),
    }
    lines = pivot.wide(places, left, "operation", pivot.under(KEM_OPERATIONS, fields))
    remarks = [f"{mark}: {name}." for name, mark in marks.items()]
    if unseated:
        others = "; ".join(
            f"level {level} {operation}, {' = '.join(entry.set for entry in upset.winners)}"
            for (level, operation), upset in unseated.items()
        )
        rule = OTHER_RULE[series.coins]
        remarks.append(f"{answer.COIN_MARK}: {rule}, first place changes: {others}.")
    remarks += [note for note in _legend(standings) if note not in said]
    if missing := [name for name in standings.entrants["set"].unique() if name not in shown]:
        remarks.append(f"Only in the report's ref ranking: {', '.join(missing)}.")
    return text.grid(Table("", lines), compact=True) + text.wrap(" ".join(remarks), indent="")


def _peers(standings: Standings) -> list[str]:
    series, kems = standings.series, rankings.raced(standings)
    foreign = kems["entry"].map(tier_of).isna()
    if not foreign.any():
        return []
    keys = ["set", "operation"]
    pairs = frames.against(series, kems[foreign], fastest(kems[~foreign], *keys), keys)
    left = {"set": SET, "backend": Column("peer"), "multiplier": Column("multiplier", only="csv")}
    fields = {"figure": _time(series), "ratio": Column("ours", three_digits)}
    grids: list[str] = []
    for operations in (KEM_OPERATIONS, PREPARED_OPERATIONS):
        part = pairs[pairs["operation"].isin(operations)]
        if lines := pivot.wide(part, left, "operation", pivot.under(operations, fields)):
            grids += ["", *text.grid(Table("", lines), compact=True)]
    legend = "`ours` is our fastest time over the peer's."
    remarks = text.paragraphs([legend, *notes.peers(series)])
    return [*grids, *remarks]


def _duels(standings: Standings, ranked: pd.DataFrame) -> pd.DataFrame:
    """Those of the ranked back end. Where that has none, another of its tier stands in."""
    pairs = strategies.toom_over_ntt(standings)
    pairs = pairs[pairs["entry"].map(tier_of) == standings.tiers[0]]
    pairs = pairs.merge(ranked, how="left", indicator=True)
    pairs = pairs.assign(stands_in=pairs["_merge"] != "both").sort_values("stands_in")
    return pairs.drop_duplicates(["set", "operation"]).sort_index()


def _family_lines(standings: Standings) -> list[str]:
    """For each family, the range of its speed-ups and of Toom-Cook over the NTT."""
    schemes, entrants = standings.series.schemes, standings.entrants
    ranked = entrants.loc[entrants["tier"] == standings.tiers[0], strategies.CONTEST]

    def by_family(pairs: pd.DataFrame) -> dict[Hashable, pd.DataFrame]:
        return dict(iter(pairs.groupby(pairs["set"].map(lambda s: schemes[s].family), sort=False)))

    gains = by_family(strategies.speedups(standings).merge(ranked))
    duels = by_family(_duels(standings, ranked))
    lines = []
    for family in gains | duels:
        findings = []
        if (pairs := gains.get(family)) is not None:
            names = ("backend", "multiplier", "multiplier_base")
            backends, tuned, ref = ("|".join(pairs[name].unique()) for name in names)
            findings.append(f"{backends}/{tuned} is {_span(pairs)} as fast as ref/{ref}")
        if (pairs := duels.get(family)) is not None:
            where = f" on {'|'.join(pairs['backend'].unique())}" * bool(pairs["stands_in"].any())
            findings.append(f"toom takes {_span(pairs)} ntt's time{where}")
        lines.append(f"{family}: {'; '.join(findings)}")
    return lines


def _span(pairs: pd.DataFrame) -> str:
    ends = (pairs["ratio"].min(), pairs["ratio"].max())
    return "-".join(dict.fromkeys(map(three_digits, ends))) + "x"
