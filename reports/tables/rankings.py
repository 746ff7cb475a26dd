"""The rankings of whole KEM operations."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from kemrank.reports import hybrids
from kemrank.reports.rank import frames, notes
from kemrank.reports.rank.coins import upsets
from kemrank.reports.rank.ranking import (
    EXCHANGE,
    Standings,
    Tier,
    by_speed,
    place_frame,
    rank,
    tier_of,
)
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.series import Entry, Series
from kemrank.reports.tables import coins, footnotes, pivot, times
from kemrank.reports.tables.styles import count, figure, percent, ratio
from kemrank.reports.tables.table import ID, LEVEL, OPERATION, SET, Column, Line, Table

TIER = Column("tier", only="csv")
TIER_TITLES: dict[Tier, str] = {"tuned": "fastest tuned code", "ref": "reference code"}
EXCHANGE_NOTE = "An exchange is keygen + encaps + decaps, all by one implementation."
PARTIAL_NOTE = "A set that lacks keygen, encaps or decaps is left out."
TIE_NOTE = "Sets joined by = cannot be told apart."
PLACE = {
    "implementation": Column("implementation", only="csv"),
    "rank": Column("rank", count),
    **times.FIELDS,
    "spread": Column("±", percent, only="display"),
    "ci_low": Column("ci low", figure, only="csv"),
    "ci_high": Column("ci high", figure, only="csv"),
    "ratio": Column("ratio", ratio),
    **times.INTERVAL,
}


def usual(names: Iterable[str]) -> str:
    return Counter(names).most_common(1)[0][0]


def which(frame: pd.DataFrame, column: str, *keys: str) -> "pd.Series[str]":
    """For each group, one name for its operations, with the exceptions: "ntt, keygen toom"."""

    def describe(entries: list[Entry]) -> str:
        names = {entry.operation: getattr(entry, column) for entry in entries}
        main = usual(names.values())
        prefix = main[: main.find("/") + 1]
        others = (f"{op} {name.removeprefix(prefix)}" for op, name in names.items() if name != main)
        return ", ".join([main, *others])

    names = dict(enumerate(map(describe, frames.rivals(frame, *keys).values())))
    return frames.numbers(frame, *keys).map(names)


def coin_bytes(series: Series, name: str) -> str | None:
    info = series.schemes[name].info
    return f"{info.keygen_coin_bytes}/{info.encaps_coin_bytes}" if info else None


def per_operation(standings: Standings) -> Iterator[Table]:
    yield from _rankings(standings, "Ranking", KEM_OPERATIONS, [])


def exchange(standings: Standings) -> Iterator[Table]:
    extra = [EXCHANGE_NOTE, PARTIAL_NOTE]
    yield from _rankings(standings, "Ranking by whole exchange", [EXCHANGE], extra)


def _rankings(
    standings: Standings, title: str, operations: Sequence[str], extra: list[str]
) -> Iterator[Table]:
    series = standings.series
    for tier in standings.tiers:
        places = standings.ranked(tier, operations)
        infos = [series.schemes[name].info for name in places["set"]]
        places = frames.with_columns(
            places,
            used=which(places, "implementation", "set"),
            coins=[coin_bytes(series, name) for name in places["set"]],
            keygen_coins=[info.keygen_coin_bytes if info else None for info in infos],
            encaps_coins=[info.encaps_coin_bytes if info else None for info in infos],
        )
        index = {
            "tier": TIER,
            "level": LEVEL,
            "set": SET,
            "used": Column("implementation", only="display"),
            "coins": Column("coin bytes", count, only="display"),
            "keygen_coins": Column("keygen coin bytes", only="csv"),
            "encaps_coins": Column("encaps coin bytes", only="csv"),
        }
        lines = pivot.wide(places, index, "operation", pivot.under(operations, PLACE))
        ratios = ["A ratio is to the fastest of its level."]
        if series.origin == "measured":
            ratios.append("± is the longer side of the figure's 95% interval.")
        unseated = [
            f"Level {level} {operation}: {coins.sentence(series, upset)}"
            for (level, operation), upset in upsets(standings, tier).items()
            if operation in operations
        ]
        strays = notes.not_as_submitted(series, places["entry"]) if tier == "ref" else []
        remarks = [*strays, *unseated, *extra, *ratios, *notes.ranking(series, set(places["set"]))]
        yield Table(f"{title}: {TIER_TITLES[tier]}", lines, series, remarks, LEVEL)


def raced(standings: Standings) -> pd.DataFrame:
    """The KEM rows, prepared ones too, without X25519, which is a peer that we do not race."""
    frame, schemes = standings.frame, standings.series.schemes
    kems = frame[frame["kind"] == "kem"]
    return kems.loc[[schemes[name].family != hybrids.X25519 for name in kems["set"]]]


def peers(standings: Standings) -> Iterator[Table]:
    series, kems = standings.series, raced(standings)
    foreign = kems["entry"].map(tier_of).isna()
    if not foreign.any():
        return
    ours = frames.rivals(kems[~foreign], "set", "operation")
    places = place_frame(
        rank(series, (by_speed(ours[key])[:1] if key in ours else []) + rivals)
        for key, rivals in frames.rivals(kems[foreign], "set", "operation").items()
    )
    lines = pivot.flat(places, {"set": SET, "operation": OPERATION, "id": ID, **PLACE})
    remarks = [notes.TIE_RULES[series.origin], *notes.peers(series)]
    yield Table("Peers against our fastest", lines, series, remarks, SET)


def winners(standings: Standings) -> dict[tuple[int, str], list[Entry]]:
    """By level and operation, the rows of the headline tier that share first place."""
    places = standings.places
    first = places[places["tier"].isin(standings.tiers[:1]) & (places["rank"] == 1)]
    return frames.rivals(first, "level", "operation")


def winner_table(standings: Standings) -> Iterator[Table]:
    unseated = {
        key: " = ".join(entry.set for entry in upset.winners)
        for key, upset in upsets(standings).items()
    }
    otherwise = Column(f"fastest with {coins.other_heading(standings.series)}")
    lines: list[Line] = [
        {
            LEVEL: level,
            OPERATION: operation,
            Column("fastest"): " = ".join(entry.id for entry in best),
            **times.of(best[0]),
            **({otherwise: unseated.get((level, operation))} if unseated else {}),
            **footnotes.of({entry.set: entry for entry in best}),
        }
        for (level, operation), best in winners(standings).items()
    ]
    if lines:
        title = f"Winners: {TIER_TITLES[standings.tiers[0]]}"
        names = set(standings.kems["set"])
        remarks = [TIE_NOTE, *notes.ranking(standings.series, names)]
        yield Table(title, lines, standings.series, remarks, LEVEL)
