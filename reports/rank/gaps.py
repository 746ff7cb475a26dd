"""Which phase of which set accounts for a gap between two rows, or for a change of order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kemrank.reports.rank import phases
from kemrank.reports.rank.ranking import Place
from kemrank.reports.series import Entry

MEASURED_DOUBT = 0.05
"""Measured shares are good to a few percent of their row, so a smaller gap proves nothing."""

Times = dict[str, float]
"""By phase, in the unit of the row."""
Pair = tuple[Entry, Entry]


class Gap(NamedTuple):
    """How much longer one row takes than another."""

    by_phase: Times
    """These add up to the difference of the two figures."""
    cause: str | None
    """The phase that adds most to it, or None if the shares are too coarse to tell."""


class Swap(NamedTuple):
    """Two sets, in the same order in both pairs. The first leads before, and trails after."""

    before: Pair
    after: Pair


class Cause(NamedTuple):
    """What accounts for a swap."""

    phase: str
    set: str
    """Of the two, the one whose time in that phase moved the more."""
    share: float
    """The phase's part of the swing. It is over 1 if the other phases pulled the other way."""
    times: list[float]
    """In that phase: of the two rows before, and of the two after."""


def phase_times(entries: Sequence[Entry]) -> list[Times] | None:
    """Each row's figure by phase, in the phases that all tell apart. None without shares."""
    splits = {}
    for part in (part for entry in entries for part in entry.parts or (entry,)):
        if not part.row or not part.row.shares:
            return None
        splits[part] = phases.split(part.row.shares)
    named = [p for p in phases.TITLES if p != phases.REST and all(p in s for s in splits.values())]
    found = []
    for entry in entries:
        parts = entry.parts or (entry,)
        times = {p: sum(splits[part][p] * part.figure.value for part in parts) for p in named}
        found.append(times | {phases.REST: entry.figure.value - sum(times.values())})
    return found


def between(base: Entry, other: Entry, *, measured: bool) -> Gap | None:
    """`other` less `base`. Both must be in one unit."""
    if not (times := phase_times([base, other])):
        return None
    by_phase = {phase: times[1][phase] - times[0][phase] for phase in times[0]}
    sign = 1 if other.figure.value >= base.figure.value else -1
    cause = max(by_phase, key=lambda phase: sign * by_phase[phase])
    doubt = MEASURED_DOUBT * measured * max(base.figure.value, other.figure.value)
    return Gap(by_phase, cause if sign * by_phase[cause] > doubt else None)


def swaps(before: Sequence[Place], after: Sequence[Place]) -> Iterator[Swap]:
    """The neighbours and winners of either ranking that the other reverses. No tie counts."""
    old, new = ({p.entry.set: p for p in places if p.rank} for places in (before, after))
    orders = [[name for name in each if name in old and name in new] for each in (old, new)]
    if not orders[0]:
        return
    pairs = [(orders[0][0], orders[1][0]), *pairwise(orders[0])]
    pairs += [(b, a) for a, b in pairwise(orders[1])]
    for a, b in dict.fromkeys(pairs):
        if (old[a].rank or 0) < (old[b].rank or 0) and (new[a].rank or 0) > (new[b].rank or 0):
            yield Swap((old[a].entry, old[b].entry), (new[a].entry, new[b].entry))


def cause_of(swap: Swap, *, measured: bool) -> Cause | None:
    """None without shares, or if they are too coarse to tell.

    Each pair's times count as fractions of its own mean figure, so the units need not agree."""
    if not (times := phase_times([*swap.before, *swap.after])):
        return None
    old, new = ((one.figure.value + other.figure.value) / 2 for one, other in swap)
    # What the first set lost and what the second gained, in each phase.
    lost = {p: times[2][p] / new - times[0][p] / old for p in times[0]}
    gained = {p: times[1][p] / old - times[3][p] / new for p in times[0]}
    swing = {p: lost[p] + gained[p] for p in times[0]}
    phase = max(swing, key=lambda p: swing[p])
    if swing[phase] <= MEASURED_DOUBT * measured:
        return None
    mover = swap.before[gained[phase] > lost[phase]]
    share = swing[phase] / sum(swing.values())
    return Cause(phase, mover.set, share, [each[phase] for each in times])
