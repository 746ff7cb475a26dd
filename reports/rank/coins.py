"""Whether a winner depends on who pays for the coins.

A run times its operations with free coins, or with `--coins shake`, and each row's expansion of its
coins apart. So the ranking under the other rule follows by adding or subtracting.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from kemrank.reports import stats
from kemrank.reports.rank.ranking import REF, Place, Standings, Tier, by_speed, tier_of
from kemrank.reports.series import Entry, group

OTHER_RULE = {"free": "With the coins expanded from a seed", "shake": "With free coins"}
"""By a run's `coins`: how a sentence about the other rule starts."""


class Upset(NamedTuple):
    """A first place under the other rule. The entries have their figures under that rule."""

    winners: list[Entry]
    """Those that then share first place, the fastest first."""
    losers: list[Entry]
    """The run's own winners that are no longer among them. Empty if they only gain company."""


def time_of(entry: Entry) -> float | None:
    """What expanding its coins takes, or None if that was not timed."""
    if entry.parts:
        times = [time for part in entry.parts if (time := time_of(part)) is not None]
        return sum(times) if len(times) == len(entry.parts) else None
    if entry.operation == "decaps":
        return 0
    return entry.row.coin_time if entry.row else None


def under_other_rule(standings: Standings, entry: Entry) -> Entry | None:
    """None if the time of its coins is unknown."""
    sign = {"free": 1, "shake": -1}.get(standings.series.coins)
    if not sign or (time := time_of(entry)) is None or entry.figure.value + sign * time <= 0:
        return None
    parts = [moved for part in entry.parts if (moved := under_other_rule(standings, part))]
    if len(parts) < len(entry.parts):
        return None
    value, low, high = (each and each + sign * time for each in entry.figure)
    figure = stats.Estimate(value or 0, low, high)
    samples = entry.samples + sign * time
    return replace(entry, figure=figure, samples=samples, median=None, parts=tuple(parts))


def upsets(standings: Standings, tier: Tier | None = None) -> dict[tuple[int, str], Upset]:
    """By level and operation, the first places that differ under the other rule for coins.

    The tier is the headline one unless named. A ranking is left out if a row that could decide it
    has no time for its coins, as with peers, other tools' figures and older files.
    """
    if not standings.tiers or not any(map(_is_timed, standings.series.entries)):
        return {}
    tier = tier or standings.tiers[0]
    tuned = [entry for entry in standings.kems["entry"] if tier_of(entry) == "tuned"]
    variants = group(tuned, lambda entry: (entry.set, entry.operation))
    found = {}
    for (its_tier, level, operation), places in standings.rankings.items():
        if its_tier != tier or not level or operation == "decaps":
            continue
        # Back ends differ in their Keccak, so another of a set's may become its fastest.
        fields = [
            [entry] if entry.backend == REF else variants.get((entry.set, operation), [entry])
            for entry, _, _ in places
        ]
        before = {place.entry.set for place in places if place.rank == 1}
        if upset := _upset(standings, fields, before):
            found[level, operation] = upset
    return found


def upset_among(standings: Standings, places: Sequence[Place]) -> Upset | None:
    """The same for any one ranking of the run's rows."""
    before = {place.entry.set for place in places if place.rank == 1}
    return _upset(standings, [[place.entry] for place in places], before)


def _is_timed(entry: Entry) -> bool:
    return bool(entry.row and entry.row.coin_time)


def _upset(standings: Standings, fields: Sequence[list[Entry]], before: set[str]) -> Upset | None:
    """`fields` has the rows of each set."""
    series = standings.series
    entrants, untimed = [], []
    for rows in fields:
        moved = {entry: under_other_rule(standings, entry) for entry in rows}
        entrants += by_speed([each for each in moved.values() if each])[:1]
        untimed += [entry for entry, each in moved.items() if not each]
    if not entrants:
        return None
    fastest, *others = by_speed(entrants)

    def level_with_fastest(entry: Entry) -> bool:
        return stats.tied(series.ratio(entry, fastest), series.origin)

    # Paying for coins only slows a row, so one that is behind already cannot matter.
    for entry in untimed:
        is_behind = entry.figure.value > fastest.figure.value and not level_with_fastest(entry)
        if series.coins != "free" or entry.set in before or not is_behind:
            return None
    winners = [fastest]
    while others and level_with_fastest(others[0]):
        winners.append(others.pop(0))
    if {entry.set for entry in winners} == before:
        return None
    return Upset(winners, [entry for entry in others if entry.set in before])
