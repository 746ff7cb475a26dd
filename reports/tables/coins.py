"""What the coins cost, and the winners that they decide."""

from collections.abc import Iterator

from kemrank.reports.rank import coins, notes
from kemrank.reports.rank.coins import Upset
from kemrank.reports.rank.ranking import Standings, rank
from kemrank.reports.series import Entry, Series
from kemrank.reports.tables.styles import count, figure
from kemrank.reports.tables.table import LEVEL, OPERATION, SET, Column, Line, Table

HEADINGS = {"free": "free coins", "shake": "coins from a seed"}
METHOD = (
    "Expanding is SHAKE256 from a 32-byte seed, timed apart from the operation. The figures with "
    "{} are sums or differences of the two; --coins {} times them whole."
)


def other_heading(series: Series) -> str:
    return HEADINGS["free" if series.coins == "shake" else "shake"]


def sentence(series: Series, upset: Upset) -> str:
    """Says who wins under the other rule, with the figures."""

    def named(entries: list[Entry]) -> str:
        return " and ".join(f"{entry.set} ({figure(entry.figure.value)})" for entry in entries)

    verb = "tie for first" if len(upset.winners) > 1 else "wins"
    behind = f", ahead of {named(upset.losers)}" if upset.losers else ""
    start = coins.OTHER_RULE[series.coins]
    return f"{start}, {named(upset.winners)} {verb}{behind}, in {series.unit}."


def both_rules(standings: Standings) -> Iterator[Table]:
    """The rankings of the headline tier in which every row has a time for its coins."""
    series, lines = standings.series, list[Line]()
    other = "shake" if series.coins == "free" else "free"
    for (tier, level, operation), places in standings.rankings.items():
        if tier != standings.tiers[0] or not level or operation not in ("keygen", "encaps"):
            continue
        moved = [each for place in places if (each := coins.under_other_rule(standings, place[0]))]
        if len(moved) < len(places):
            continue
        others = {place.entry.set: place for place in rank(series, moved)}
        for place in places:
            line: Line = {LEVEL: level, OPERATION: operation, SET: place.entry.set}
            line[Column("expanding", figure)] = coins.time_of(place.entry)
            for rule, shown in ((series.coins, place), (other, others[place.entry.set])):
                line[Column("rank", count, HEADINGS[rule])] = shown.rank
                line[Column("figure", figure, HEADINGS[rule])] = shown.entry.figure.value
            lines.append(line)
    remarks = [METHOD.format(HEADINGS[other], other), notes.TIE_RULES[series.origin]]
    yield Table("Rankings with and without the cost of coins", lines, series, remarks, OPERATION)
