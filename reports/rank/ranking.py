"""Who enters each ranking, and in which place."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from kemrank.reports import stats
from kemrank.reports.rank import frames, rounding
from kemrank.reports.results import (
    KEM_OPERATIONS,
    OTHER_FAMILY,
    PEER_PREFIX,
    PREPARED_OPERATIONS,
    Kind,
)
from kemrank.reports.series import Entry, Series, group
from kemrank.reports.stats import Estimate

REF = "ref"
EXCHANGE = "exchange"
OPERATIONS = (*KEM_OPERATIONS, EXCHANGE)

Tier = Literal["tuned", "ref"]
TIERS: tuple[Tier, ...] = ("tuned", "ref")


class Place(NamedTuple):
    """Rank and ratio are None for a set that is listed but not ranked."""

    entry: Entry
    rank: int | None = None
    ratio: Estimate | None = None


def by_speed(entries: Sequence[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: entry.figure.value)


def rank(series: Series, entries: Sequence[Entry]) -> list[Place]:
    """Each row shares the rank of its group's fastest member, or starts a new group."""
    ordered = by_speed(entries)
    leader, leader_rank = ordered[0], 1
    ratios = {entry: series.ratio(entry, ordered[0]) for entry in ordered}
    ranks, verdicts = [], []
    for position, entry in enumerate(ordered, 1):
        quotient = series.ratio(entry, leader)
        verdicts.append(rounding.Verdict(quotient, ratios[entry].value, ratios[leader].value))
        if not stats.tied(quotient, series.origin):
            leader, leader_rank = entry, position
        ranks.append(leader_rank)
    decimals = rounding.decimals(verdicts, series.origin, zip(ranks, ratios.values(), strict=True))
    return [
        Place(entry, its_rank, rounding.with_decimals(ratios[entry], decimals))
        for entry, its_rank in zip(ordered, ranks, strict=True)
    ]


def place_frame(rankings: Iterable[list[Place]]) -> pd.DataFrame:
    """The frame of their entries, with ranks and ratios."""
    places = [place for ranking in rankings for place in ranking]
    frame = frames.of_entries(place.entry for place in places)
    frame = frames.with_columns(frame, rank=(place.rank for place in places))
    return frames.with_ratios(frame, (place.ratio for place in places))


def fastest(frame: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """The fastest of the entries that agree in these columns."""
    fields = frames.rivals(frame, *keys).values()
    return frames.of_entries(by_speed(rivals)[0] for rivals in fields)


def tier_of(entry: Entry) -> Tier | None:
    """None for a peer, which is no implementation of ours."""
    if entry.backend.startswith(PEER_PREFIX):
        return None
    return "ref" if entry.backend == REF else "tuned"


def level_order(level: int | None) -> tuple[bool, int]:
    """Sorts the unranked last."""
    return (not level, level or 0)


class Standings:
    """All the rankings of one series."""

    def __init__(self, series: Series) -> None:
        self.series = series

    @cached_property
    def frame(self) -> pd.DataFrame:
        return frames.of_entries(self.series.entries)

    def of_kind(self, kind: Kind) -> pd.DataFrame:
        """Without the operations of prepared keys."""
        frame = self.frame
        return frame[(frame["kind"] == kind) & ~frame["operation"].isin(PREPARED_OPERATIONS)]

    @cached_property
    def kems(self) -> pd.DataFrame:
        """Every KEM operation, and the whole exchange of each implementation that has all three."""
        whole = [
            self.exchange(parts)
            for parts in frames.rivals(self.of_kind("kem"), *frames.IMPLEMENTATION).values()
            if len(parts) == len(KEM_OPERATIONS)
        ]
        return frames.of_entries(self.series.of_kind("kem") + whole)

    @cached_property
    def entrants(self) -> pd.DataFrame:
        """For each tier, set and operation, the row that stands for the set."""
        tiered = self._placed(self.kems).dropna(subset="tier")
        chosen = []
        for (tier, name, _), rivals in frames.rivals(tiered, "tier", "set", "operation").items():
            wanted = self.series.schemes[name].submitted_multiplier
            submitted = [e for e in rivals if tier == "ref" and e.multiplier == wanted]
            chosen.append(by_speed(submitted or rivals)[0])
        return self._placed(frames.of_entries(chosen))

    @cached_property
    def rankings(self) -> dict[tuple[Tier, int | None, str], list[Place]]:
        """By tier, level and operation."""
        rankings = {}
        fields = frames.rivals(self.entrants, "tier", "level", "operation")
        for (tier, level, operation), entries in fields.items():
            places = rank(self.series, entries) if level else list(map(Place, entries))
            rankings[tier, level, operation] = places
        order = sorted(rankings, key=lambda key: (level_order(key[1]), OPERATIONS.index(key[2])))
        return {key: rankings[key] for key in order}

    @cached_property
    def places(self) -> pd.DataFrame:
        """The rankings as one frame."""
        return self._placed(place_frame(self.rankings.values()))

    @cached_property
    def tiers(self) -> list[Tier]:
        """Those that have entrants, the headline first."""
        present = set(self.entrants["tier"])
        return [tier for tier in TIERS if tier in present]

    def level(self, name: str) -> int | None:
        scheme = self.series.schemes.get(name)
        return scheme.level if scheme else None

    def ranked(self, tier: Tier, operations: Sequence[str]) -> pd.DataFrame:
        """The places in those rankings, with the sets in order of level, then of total time.

        The total is over the operations that every set of the level has.
        """
        places = self.places
        places = places[(places["tier"] == tier) & places["operation"].isin(operations)]
        order = pd.DataFrame({key: frames.numbers(places, key) for key in ("level", "set")})
        if len(operations) > 1:
            entered = order.groupby(["level", places["operation"]])["set"].transform("size")
            shared = entered == order.groupby("level")["set"].transform("nunique")
            times = places["figure"].astype(float).where(shared, 0)
            order.insert(1, "total", times.groupby(order["set"]).transform("sum"))
        return places.loc[order.sort_values(list(order.columns)).index]

    def _placed(self, frame: pd.DataFrame) -> pd.DataFrame:
        tiers, levels = map(self.tier, frame["entry"]), map(self.level, frame["set"])
        return frames.with_columns(frame, tier=tiers, level=levels)

    def tier(self, entry: Entry) -> Tier | None:
        """A set that a user brought has no implementation of ours, so its peers stand for it."""
        is_other = self.series.schemes[entry.set].family == OTHER_FAMILY
        return tier_of(entry) or ("tuned" if is_other else None)

    def exchange(self, parts: list[Entry]) -> Entry:
        figure, median = Estimate(sum(part.figure.value for part in parts)), None
        if self.series.origin == "measured":
            grids = [part.samples for part in parts]
            figure = stats.with_interval(figure.value, grids)
            median = stats.median(np.sum(stats.overlap(grids), axis=0))
        if not median and any(part.median for part in parts):
            median = Estimate(sum((part.median or part.figure).value for part in parts))
        return replace(
            parts[0],
            operation=EXCHANGE,
            figure=figure,
            samples=np.empty((0, 0)),
            median=median,
            parts=tuple(parts),
            row=None,
            notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
            is_mean=any(part.is_mean for part in parts),
        )


def rank_all(all_series: Sequence[Series]) -> list[Standings]:
    """Numbers the runs of one report, and tags each by what sets it apart."""
    for number, series in enumerate(all_series, 1):
        series.number = number
    for platform, alike in group(all_series, lambda series: series.platform).items():
        traits = [t for t in ("machine", "build") if len({getattr(s, t) for s in alike}) > 1]
        for series in alike:
            series.tag = ", ".join(filter(None, (platform, *(getattr(series, t) for t in traits))))
    return [Standings(series) for series in all_series]
