"""Who enters each ranking, and in which place."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from kemrank.reports import stats
from kemrank.reports.results import KEM_OPERATIONS, OTHER_FAMILY, PEER_PREFIX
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


def by_speed(series: Series, entries: Sequence[Entry]) -> list[Entry]:
    """Fastest first, by paired ratio, which drift disturbs less than it does the medians."""
    base = min(entries, key=lambda entry: entry.figure.value)
    return sorted(entries, key=lambda entry: series.ratio(entry, base).value)


def rank(series: Series, entries: Sequence[Entry]) -> list[Place]:
    """Each row shares the rank of its group's fastest member, or starts a new group."""
    ordered = by_speed(series, entries)
    leader, leader_rank = ordered[0], 1
    places = []
    for position, entry in enumerate(ordered, 1):
        if not stats.tied(series.ratio(entry, leader), series.origin):
            leader, leader_rank = entry, position
        places.append(Place(entry, leader_rank, series.ratio(entry, ordered[0])))
    return places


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
    def kems(self) -> list[Entry]:
        """Every KEM operation, and the whole exchange of each implementation that has all three."""
        entries = self.series.of_kind("kem")
        whole = [
            self._exchange(parts)
            for parts in group(entries, lambda entry: entry.id).values()
            if len(parts) == len(KEM_OPERATIONS)
        ]
        return entries + whole

    @cached_property
    def entrants(self) -> dict[tuple[Tier, str, str], Entry]:
        """By tier, set and operation, the row that stands for the set."""
        chosen = {}
        for (tier, name, operation), rivals in group(
            self.kems, lambda entry: (self._tier(entry), entry.set, entry.operation)
        ).items():
            if tier is None:
                continue
            wanted = self.series.schemes[name].submitted_multiplier
            submitted = [e for e in rivals if tier == "ref" and e.multiplier == wanted]
            chosen[tier, name, operation] = by_speed(self.series, submitted or rivals)[0]
        return chosen

    @cached_property
    def rankings(self) -> dict[tuple[Tier, int | None, str], list[Place]]:
        """By tier, level and operation."""
        fields = group(self.entrants, lambda key: (key[0], self.level(key[1]), key[2]))
        rankings = {}
        for tier, level, operation in sorted(
            fields, key=lambda key: (level_order(key[1]), OPERATIONS.index(key[2]))
        ):
            entries = [self.entrants[key] for key in fields[tier, level, operation]]
            places = rank(self.series, entries) if level else list(map(Place, entries))
            rankings[tier, level, operation] = places
        return rankings

    @cached_property
    def tiers(self) -> list[Tier]:
        """Those that have entrants, the headline first."""
        present = {tier for tier, _, _ in self.entrants}
        return [tier for tier in TIERS if tier in present]

    def level(self, name: str) -> int | None:
        scheme = self.series.schemes.get(name)
        return scheme.level if scheme else None

    def places(self, tier: Tier, operations: Iterable[str]) -> dict[str, dict[str, Place]]:
        """By set and operation. Sets are in order of level, then of their total time."""
        wanted = set(operations)
        places = [
            place
            for (each, _, operation), ranking in self.rankings.items()
            if each == tier and operation in wanted
            for place in ranking
        ]
        result: dict[str, dict[str, Place]] = {}
        for peers in group(places, lambda place: self.level(place.entry.set)).values():
            rows = [
                {place.entry.operation: place for place in row}
                for row in group(peers, lambda place: place.entry.set).values()
            ]
            shared = wanted.intersection(*rows)
            if len(wanted) > 1:
                rows.sort(key=lambda row: sum(row[each].entry.figure.value for each in shared))
            result |= {next(iter(row.values())).entry.set: row for row in rows}
        return result

    def _tier(self, entry: Entry) -> Tier | None:
        """A set that a user brought has no implementation of ours, so its peers stand for it."""
        is_other = self.series.schemes[entry.set].family == OTHER_FAMILY
        return tier_of(entry) or ("tuned" if is_other else None)

    def _exchange(self, parts: list[Entry]) -> Entry:
        figure = None
        if self.series.origin == "measured":
            samples = np.sum(stats.overlap([part.samples for part in parts]), axis=0)
            figure = stats.estimate(samples)
        if figure is None:
            figure = Estimate(sum(part.figure.value for part in parts))
            samples = np.empty((0, 0))
        first = parts[0]
        return Entry("kem", first.set, first.backend, first.multiplier, EXCHANGE, figure, samples)


def rank_all(all_series: Sequence[Series]) -> list[Standings]:
    """Numbers the runs of one report, and tags each by what sets it apart."""
    for number, series in enumerate(all_series, 1):
        series.number = number
    for platform, alike in group(all_series, lambda series: series.platform).items():
        traits = [t for t in ("machine", "build") if len({getattr(s, t) for s in alike}) > 1]
        for series in alike:
            series.tag = ", ".join(filter(None, (platform, *(getattr(series, t) for t in traits))))
    return [Standings(series) for series in all_series]
