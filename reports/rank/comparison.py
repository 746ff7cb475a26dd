"""Finds the rows that became slower or faster between two sets of runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kemrank.errors import UsageError
from kemrank.reports import stats
from kemrank.reports.series import Entry, Series
from kemrank.reports.stats import Estimate, Grid

FEWEST_PROCESSES = 3
"""With fewer, two intervals are too often disjoint by chance."""
MACHINE_TRAITS = ("cpu", "system", "virtualisation", "governor")
"""Parts of the state that tell two machines of one label apart."""

Verdict = Literal["SLOWER", "faster", "within threshold", "within noise", "too few processes"]


class Change(NamedTuple):
    entry: Entry
    old: float
    new: float
    ratio: Estimate
    """New over old. Its interval spans the quotients of the ends of the rows' own intervals."""
    verdict: Verdict


@dataclass
class Match:
    """One old run against one new."""

    old: Series
    new: Series
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class Comparison:
    threshold: float
    """A fraction."""
    matches: list[Match] = field(default_factory=list)
    vanished: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def verdicts(self) -> Counter[Verdict]:
        return Counter(each.verdict for match in self.matches for each in match.changes)

    @property
    def judged(self) -> bool:
        """Whether any row could have been found slower."""
        return bool(self.verdicts.keys() - {"too few processes"})

    @property
    def regressed(self) -> bool:
        return self.verdicts["SLOWER"] > 0


def compare(old: Sequence[Series], new: Sequence[Series], threshold: float) -> Comparison:
    result = Comparison(threshold)
    pairs = _pair_runs(old, new)
    for before, after in pairs:
        _require_like_figures(before, after)
        result.warnings += _warnings(before, after)
        result.matches.append(_match(before, after, threshold))
        result.vanished += _absent(before, after)
        result.added += _absent(after, before)
    for side, runs, absent in ((0, old, result.vanished), (1, new, result.added)):
        paired = [pair[side] for pair in pairs]
        absent += [f"all of {run.name} ({run.conditions})" for run in runs if run not in paired]
    if not pairs:
        sides = (", ".join(f"{r.platform} in {r.unit}" for r in runs) for runs in (old, new))
        raise UsageError("no platform is in both files: OLD has {}; NEW has {}".format(*sides))
    return result


def _pair_runs(old: Sequence[Series], new: Sequence[Series]) -> list[tuple[Series, Series]]:
    """Pairs the most alike first, so that other builds or machines meet only if left over."""
    if len(old) == len(new) == 1:
        return [(old[0], new[0])]
    pairs: dict[Series, Series] = {}
    for shared in (
        ("platform", "machine", "build", "unit"),
        ("platform", "machine", "unit"),
        ("platform", "build"),
        ("platform",),
    ):
        for before in old:
            for after in new:
                free = before not in pairs and after not in pairs.values()
                if free and all(getattr(before, key) == getattr(after, key) for key in shared):
                    pairs[before] = after
    return [(before, pairs[before]) for before in old if before in pairs]


def _require_like_figures(old: Series, new: Series) -> None:
    for what, before, after in (("units", old.unit, new.unit), ("origins", old.origin, new.origin)):
        if before != after:
            raise UsageError(
                f"cannot compare different {what}: OLD {old.platform} is {before}, "
                f"NEW {new.platform} is {after}"
            )


def _warnings(old: Series, new: Series) -> list[str]:
    differences = (
        ("platforms", old.platform, new.platform),
        ("machines", old.machine, new.machine),
        ("counters", old.counter, new.counter),
        ("--coins options", old.coins, new.coins),
    )
    found = [f"The {what} differ: {a} against {b}." for what, a, b in differences if a != b]
    found += [
        f"The machines differ in {name}: {old.state[name]} against {new.state[name]}."
        for name in MACHINE_TRAITS
        if name in old.state and name in new.state and old.state[name] != new.state[name]
    ]
    for side, series in (("OLD", old), ("NEW", new)):
        found += [f"{side} {series.platform}: {warning}" for warning in series.warnings]
    return found


def _absent(source: Series, other: Series) -> list[str]:
    """The rows of `source` for which `other` has no figure."""
    present = {(entry.kind, entry.id, entry.operation) for entry in other.entries}
    reasons = {(p.id, p.operation): f" ({p.status}: {p.reason})" for p in other.problems}
    return [
        f"{source.platform} {e.id} {e.operation}{reasons.get((e.id, e.operation), '')}"
        for e in source.entries
        if (e.kind, e.id, e.operation) not in present
    ]


def _match(old: Series, new: Series, threshold: float) -> Match:
    match = Match(old, new)
    measured = old.origin == "measured"
    if measured:
        match.notes.append("Old and new are the lower quartile of the processes' fastest rounds.")
    elif old.origin == "modelled" and threshold < stats.MODELLED_TIE:
        match.notes.append("A model repeats exactly, but under 5% its changes may not be real.")
    if (drift := _drift(old, new)) != 1:
        match.notes.append(
            f"The fixed workload's time changed by at least {drift - 1:+z.1%}. "
            "Changes are net of that."
        )
    later = {(entry.kind, entry.id, entry.operation): entry for entry in new.entries}
    for before in old.entries:
        if after := later.get((before.kind, before.id, before.operation)):
            quiet = _quiet(before.samples, after.samples) if measured else None
            was, now = quiet or (before.figure, after.figure)
            ratio = _quotient(now, was).scaled(1 / drift)
            counts = (len(stats.process_medians(entry.samples)) for entry in (before, after))
            few = measured and min(counts) < FEWEST_PROCESSES
            verdict = "too few processes" if few else _judge(ratio, threshold)
            match.changes.append(Change(after, was.value, now.value, ratio, verdict))
    return match


def _quiet(old: Grid, new: Grid) -> tuple[Estimate, Estimate] | None:
    """Over equally many rounds, since the fastest of more would be faster."""
    rounds = min(old.shape[1], new.shape[1])
    was, now = stats.quiet(old[:, :rounds]), stats.quiet(new[:, :rounds])
    return (was, now) if was and now else None


def _drift(old: Series, new: Series) -> float:
    """The least change in the machine's speed that the fixed workload proves, as new over old.

    The workload has noise of its own, which its whole change would pass on to every row.
    A cycle counter ignores the clock rate, and another build changes the workload itself.
    """
    same = (old.machine, old.build) == (new.machine, new.build)
    if old.unit != "ns" or not same or old.control is None or new.control is None:
        return 1
    if not (both := _quiet(old.control, new.control)):
        return 1
    _, low, high = _quotient(both[1], both[0])
    return min(max(low or 1, 1), high or 1)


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
