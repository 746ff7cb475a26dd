"""Why rows and rankings differ, from the rows' shares of time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kemrank.reports import stats
from kemrank.reports.rank import frames, gaps, pairing, phases
from kemrank.reports.rank.ranking import TIERS, Place, Standings, Tier, by_speed
from kemrank.reports.series import Entry, Series
from kemrank.reports.stats import Estimate
from kemrank.reports.tables.across import short_legend, tag
from kemrank.reports.tables.rankings import TIER_TITLES
from kemrank.reports.tables.styles import figure
from kemrank.reports.tables.table import LEVEL, OPERATION, SET, Column, Line, Table

MOSTLY = Column("mostly")
UNCLEAR = "too close to tell"
GAP_NOTE = (
    "A phase's time is its share of its row's figure. The differences add up to the gap, and a "
    "negative one works against it."
)
SWAP_NOTE = (
    "The cause is the phase that moves the two sets' gap most, as a fraction of their mean time, "
    "and the set in which it moved the more. A phase also weighs more if it sped up less than the "
    "others. A part of the swing over 100% means that other phases pulled the other way."
)
COINS_NOTE = "The runs differ in --coins. Expanding the coins counts as hashing."


class Side(NamedTuple):
    """Rankings whose figures are all of one run."""

    heading: str
    series: Series
    rankings: Mapping[tuple[int | None, str], Sequence[Place]]
    """By level and operation."""


def signed(value: float) -> str:
    return "0" if abs(value) < 0.5 else f"{value:+,.0f}"


def whole_percent(value: float) -> str:
    return f"{value:.0%}"


def _gap(base: Entry, other: Entry, series: Series) -> Line | None:
    if not (gap := gaps.between(base, other, measured=series.origin == "measured")):
        return None
    group = f"longer by ({series.measure})"
    return {
        MOSTLY: phases.TITLES[gap.cause] if gap.cause else UNCLEAR,
        Column("in all", signed, group): other.figure.value - base.figure.value,
        # Every line has every phase, so that the columns keep their order.
        **{Column(phase, signed, group): gap.by_phase.get(phase) for phase in phases.TITLES},
    }


def _side(standings: Standings, tier: Tier, heading: str) -> Side:
    rankings = {key[1:]: places for key, places in standings.rankings.items() if key[0] == tier}
    return Side(heading, standings.series, rankings)


def within_run(standings: Standings) -> Iterator[Table]:
    series = standings.series
    if not _has_shares(series) or not standings.tiers:
        return
    if standings.kems["id"].nunique() == 2:
        yield _two_rows(standings)
    else:
        yield _behind_the_winner(standings)
    if len(standings.tiers) > 1:
        sides = (_side(standings, tier, tier) for tier in reversed(TIERS))
        title = "Why the order changes from reference code to tuned code"
        yield Table(title, swap_lines(*sides), series, [SWAP_NOTE], LEVEL)


def _two_rows(standings: Standings) -> Table:
    """Two implementations are compared whatever their sets, levels and tiers."""
    series, lines = standings.series, list[Line]()
    for (operation,), rivals in frames.rivals(standings.kems, "operation").items():
        faster, *slower = by_speed(rivals)
        if slower and (gap := _gap(faster, slower[0], series)):
            if stats.tied(series.ratio(slower[0], faster), series.origin):
                gap[MOSTLY] = "a tie"
            ids: Line = {Column("slower"): slower[0].id, Column("faster"): faster.id}
            lines.append({OPERATION: operation, **ids, **gap})
    return Table("Why one row is slower than the other", lines, series, [GAP_NOTE, phases.NOTE])


def _behind_the_winner(standings: Standings) -> Table:
    series, tier = standings.series, standings.tiers[0]
    lines: list[Line] = [
        {LEVEL: level, OPERATION: operation, SET: place.entry.set, Column("behind"): best.set} | gap
        for (level, operation), places in _side(standings, tier, tier).rankings.items()
        for best in [places[0].entry]
        for place in places
        if (place.rank or 0) > 1 and (gap := _gap(best, place.entry, series))
    ]
    title = f"Why each set trails its winner: {TIER_TITLES[tier]}"
    return Table(title, lines, series, [GAP_NOTE, phases.NOTE], OPERATION)


def swap_lines(before: Side, after: Side) -> list[Line]:
    """A line for each two sets that change places."""
    measured = "measured" in (before.series.origin, after.series.origin)
    columns = [
        Column(label, figure, f"{side.heading}: the phase ({side.series.measure})")
        for side in (before, after)
        for label in ("old leader's", "new leader's")
    ]
    lines: list[Line] = []
    for (level, operation), places in before.rankings.items():
        for swap in gaps.swaps(places, after.rankings.get((level, operation), [])):
            if not gaps.phase_times([*swap.before, *swap.after]):
                continue
            line: Line = {LEVEL: level, OPERATION: operation}
            line |= {
                Column("old leader"): swap.before[0].set,
                Column("new leader"): swap.before[1].set,
            }
            line[Column("cause")] = UNCLEAR
            if cause := gaps.cause_of(swap, measured=measured):
                weighs = "more" if cause.set == swap.before[0].set else "less"
                line[Column("cause")] = (
                    f"{phases.TITLES[cause.phase]} in {cause.set} weighs {weighs}"
                )
                line[Column("of the swing", whole_percent)] = cause.share
                line |= zip(columns, cause.times, strict=True)
            lines.append(line)
    return lines


def across_runs(runs: Sequence[Standings]) -> Iterator[Table]:
    for tier in TIERS:
        able = [run for run in runs if tier in run.tiers and _has_shares(run.series)]
        for first, *others in pairing.groups(able):
            for other in others:
                yield from _two_runs(first, other, tier)


def _two_runs(first: Standings, other: Standings, tier: Tier) -> Iterator[Table]:
    old, new = (_side(run, tier, f"run {run.series.number}") for run in (first, other))
    ends = " to ".join(f"{side.heading} ({tag(side.series)})" for side in (old, new))
    about = [short_legend(old.series), short_legend(new.series)]
    about += [COINS_NOTE] * (old.series.coins != new.series.coins)
    scope = f"from {ends}: {TIER_TITLES[tier]}"
    swaps = swap_lines(old, new)
    yield Table(f"Why the order changes {scope}", swaps, None, [*about, SWAP_NOTE], LEVEL)
    if _same_core(old.series, new.series):
        remarks = [*about, "Rows that change by under 5% are left out.", GAP_NOTE]
        yield Table(f"Why the times change {scope}", list(_moved(old, new)), None, remarks, LEVEL)


def _same_core(one: Series, other: Series) -> bool:
    return one.measure == other.measure and pairing.core_of(one) == pairing.core_of(other)


def _moved(old: Side, new: Side) -> Iterable[Line]:
    for (level, operation), places in old.rankings.items():
        later = {place.entry.set: place.entry for place in new.rankings.get((level, operation), [])}
        for before, _, _ in places:
            if not (after := later.get(before.set)):
                continue
            ratio = Estimate(after.figure.value / before.figure.value)
            if not stats.tied(ratio, "modelled") and (gap := _gap(before, after, new.series)):
                yield {LEVEL: level, OPERATION: operation, SET: before.set} | gap


def _has_shares(series: Series) -> bool:
    return any(entry.row and entry.row.shares for entry in series.entries)


def obstacle(runs: Sequence[Standings]) -> str:
    if not any(_has_shares(run.series) for run in runs):
        return "it needs shares of time, which only `kemrank run` records, natively and on models"
    return "no two rows with shares of time differ in rank; --only can pick any two"


def obstacle_across(runs: Sequence[Standings]) -> str:
    if sum(_has_shares(run.series) for run in runs) < 2:
        return "it needs two runs with shares of time, as `kemrank run` records them"
    return "no two sets change places, and no time on one core changes by 5%"
