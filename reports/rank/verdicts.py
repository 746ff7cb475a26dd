"""Judges the change in each row's time between two runs. docs/reports.md gives the rules."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kemrank.reports import calm, stats
from kemrank.reports.series import Entry, Series
from kemrank.reports.stats import Estimate, Grid

FEWEST_PROCESSES = 3
"""With fewer, two intervals are too often disjoint by chance."""
CONFIDENCE = 0.99
"""Higher than a ranking's, since a comparison fails if any one of its many rows does."""
LONG_CALL_NS = 500_000
"""A round holds at most two such calls, so its median does not leave out an interruption."""
DRIFT_DOUBT = 0.25
"""The part of the fixed workload's change by which a row may follow it more closely, or less."""
LARGE_CHANGE = 0.05
DISTURBED = 1.3
"""A factor that neither the clock rate nor a process's addresses explain."""

Verdict = Literal[
    "SLOWER", "faster", "within threshold", "within noise", "too disturbed", "too few processes"
]
UNJUDGED: tuple[Verdict, ...] = ("too disturbed", "too few processes")


class Change(NamedTuple):
    entry: Entry
    old: float
    new: float
    ratio: Estimate
    """New over old, net of the machine's drift. Its interval spans the quotients of the ends of
    the rows' own intervals."""
    verdict: Verdict


@dataclass
class Match:
    """One old run against one new."""

    old: Series
    new: Series
    drift: float = 1
    """The machine's own change in time, as new over old."""
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Why rows were too disturbed to judge."""


def pair(old: Series, new: Series) -> Match:
    """What holds for all of their rows, without any row."""
    return Match(old, new, _drift(old, new), doubts=_disturbances(old, new))


def match(old: Series, new: Series, threshold: float) -> Match:
    found = pair(old, new)
    later = {(entry.kind, entry.id, entry.operation): entry for entry in new.entries}
    for before in old.entries:
        if after := later.get((before.kind, before.id, before.operation)):
            found.changes.append(change(found, before, after, threshold))
    if not found.doubts and any(each.verdict == "too disturbed" for each in found.changes):
        found.doubts.append(f"some rows on {new.platform} were too disturbed to judge")
    if old.origin == "measured":
        found.notes.append("Old and new are the rows' figures, over equally many rounds.")
    elif old.origin == "modelled" and threshold < stats.MODELLED_TIE:
        found.notes.append("A model repeats exactly, but under 5% its changes may not be real.")
    if found.drift != 1:
        found.notes.append(
            f"The fixed workload's time changed by at least {found.drift - 1:+z.1%}. "
            "Intervals and verdicts are net of that."
        )
    return found


def _alike(old: Series, new: Series) -> bool:
    return (old.machine, old.build) == (new.machine, new.build)


def _size(factor: float) -> float:
    return max(factor, 1 / factor)


def _disturbances(old: Series, new: Series) -> list[str]:
    """What spoils every row."""
    return [
        f"the {side} run on {run.platform} was too disturbed to judge"
        for side, run, other in (("OLD", old, new), ("NEW", new, old))
        if run.disturbed or _shown_up(run, other)
    ]


def _shown_up(run: Series, other: Series) -> bool:
    """A run without one calm round takes its least disturbed for calm, until it meets another."""
    if not (both := _workloads(run, other)):
        return False
    if both[0].value <= both[1].value * (1 + calm.LOOSE):
        return False
    # If it is slower in most rounds alike, the clock rate or the build may be the cause.
    in_cycles = run.unit == "cycles" and _alike(run, other)
    return in_cycles or not run.steady


def change(found: Match, before: Entry, after: Entry, threshold: float) -> Change:
    measured = found.old.origin == "measured"
    figures = _figures(before.samples, after.samples) if measured else None
    was, now = figures or (before.figure, after.figure)
    was, now = _trimmed(was, before.samples), _trimmed(now, after.samples)
    ratio = _net(_quotient(now, was), found.drift)
    verdict = _judge(ratio, threshold)
    if measured and min(map(stats.processes, (before.samples, after.samples))) < FEWEST_PROCESSES:
        verdict = "too few processes"
    elif measured and verdict == "within noise":
        large = ratio.value - 1 > max(threshold, LARGE_CHANGE)
        verdict = "too disturbed" if large and _blurred(found, was, before, after) else verdict
    elif measured and verdict != "within threshold":
        run, slower = (found.new, after) if verdict == "SLOWER" else (found.old, before)
        if _size(found.drift) > DISTURBED or _held_up(run, slower):
            verdict = "too disturbed"
    return Change(after, was.value, now.value, ratio, "too disturbed" if found.doubts else verdict)


def _blurred(found: Match, was: Estimate, before: Entry, after: Entry) -> bool:
    """Whether other work may be why a large change is not significant."""
    drifted = _size(found.drift) > 1 + calm.TIGHT
    stretched = (was.high or 0) > was.value * (1 + calm.LOOSE)
    return drifted or stretched or not (calm.steady(before.samples) and calm.steady(after.samples))


def _held_up(run: Series, entry: Entry) -> bool:
    """Whether other work may have raised the row's figure, unseen by the fixed workload."""
    if run.unit == "ns" and entry.figure.value > LONG_CALL_NS and run.crowded:
        return True  # Interruptions last whole ticks of the scheduler, so spoilt rounds can agree.
    # Where the workload was steady, a short call's scatter is its own.
    short = run.unit != "ns" or entry.figure.value <= LONG_CALL_NS
    return not calm.enough(entry.samples, calm.LOOSE if run.steady and short else calm.TIGHT)


def _trimmed(figure: Estimate, samples: Grid) -> Estimate:
    """With an interval that ends at the slowest process that was not disturbed throughout."""
    fastest = stats.fastest_rounds(samples)
    kept = fastest[fastest <= figure.value * DISTURBED]
    if figure.high is None or not FEWEST_PROCESSES <= len(kept) < len(fastest):
        return figure
    return figure._replace(high=max(min(figure.high, float(kept.max())), figure.value))


def _figures(old: Grid, new: Grid) -> tuple[Estimate, Estimate] | None:
    """Over equally many rounds, since the fastest of more would be faster."""
    rounds = min(old.shape[1], new.shape[1])
    was, now = (stats.figure(each[:, :rounds], CONFIDENCE) for each in (old, new))
    return (was, now) if was and now else None


def _workloads(old: Series, new: Series) -> tuple[Estimate, Estimate] | None:
    if old.control is None or new.control is None:
        return None
    return _figures(old.control, new.control)


def _drift(old: Series, new: Series) -> float:
    """The least change in the machine's speed that the fixed workload proves, as new over old.

    The workload has noise of its own, which its whole change would pass on to every row.
    A cycle counter ignores the clock rate, and another build changes the workload itself.
    """
    if old.unit != "ns" or not _alike(old, new) or not (both := _workloads(old, new)):
        return 1
    _, low, high = _quotient(both[1], both[0])
    drift = min(max(low or 1, 1), high or 1)
    # A faster machine puts blame on the rows, so that takes better proof.
    return drift if drift > 1 or (old.steady and new.steady) else 1


def _net(ratio: Estimate, drift: float) -> Estimate:
    value, low, high = ratio.scaled(1 / drift)
    doubt = _size(drift) ** DRIFT_DOUBT
    return Estimate(value, low and low / doubt, high and high * doubt)


def _quotient(top: Estimate, bottom: Estimate) -> Estimate:
    if top.low and top.high and bottom.low and bottom.high:
        return Estimate(top.value / bottom.value, top.low / bottom.high, top.high / bottom.low)
    return Estimate(top.value / bottom.value)


def _judge(ratio: Estimate, threshold: float) -> Verdict:
    """A ratio without an interval is exact."""
    margin = 1 + stats.MEASURED_TIE
    if ratio.low and ratio.high and ratio.low <= margin and ratio.high >= 1 / margin:
        return "within noise"
    if round(abs(ratio.value - 1), 12) <= threshold:
        return "within threshold"
    return "SLOWER" if ratio.value > 1 else "faster"
