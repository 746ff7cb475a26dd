"""Finds the rows that broke, or became slower or faster, between two sets of runs."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal

from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.reports.rank import verdicts
from kemrank.reports.rank.verdicts import Match, Verdict
from kemrank.reports.results import BROKE_WHEN_TIMED, listed
from kemrank.reports.series import Series

MACHINE_TRAITS = ("cpu", "system", "virtualisation", "governor")
"""Parts of the state that tell two machines of one label apart."""

Key = tuple[Id, str]
"""A row's id and operation."""
Outcome = Literal["pass", "regression", "no verdict", "nothing compared"]


@dataclass
class Comparison:
    threshold: float
    """A fraction."""
    commits: tuple[str, str] = ("", "")
    """Of OLD and NEW, if their files say."""
    matches: list[Match] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    """The rows that fail in NEW, and did not in OLD."""
    still_broken: list[str] = field(default_factory=list)
    vanished: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    rows: int = 0
    """How many were timed, or failed, in either file."""
    unfinished: list[str] = field(default_factory=list)
    """The sides that were interrupted."""
    doubts: list[str] = field(default_factory=list)
    """What else stands in the way of a pass."""
    warnings: list[str] = field(default_factory=list)

    @property
    def verdicts(self) -> Counter[Verdict]:
        return Counter(each.verdict for match in self.matches for each in match.changes)

    @property
    def compared(self) -> int:
        """How many rows could have been found slower."""
        return sum(n for verdict, n in self.verdicts.items() if verdict not in verdicts.UNJUDGED)

    @property
    def outcome(self) -> Outcome:
        """A failed check is certain, however the timing went."""
        if self.broken or (self.verdicts["SLOWER"] and not self.unfinished):
            return "regression"
        if self.unfinished or self.doubts:
            return "no verdict"
        return "pass" if self.compared else "nothing compared"


def compare(old: Sequence[Series], new: Sequence[Series], threshold: float) -> Comparison:
    result = Comparison(threshold, (old[0].commit if old else "", new[0].commit if new else ""))
    for side, runs in (("OLD", old), ("NEW", new)):
        _require_samples(side, runs)
        result.unfinished += [side] * any(not run.complete for run in runs)
    if not (pairs := pair_runs(old, new)):
        sides = (", ".join(f"{r.platform} in {r.unit}" for r in runs) for runs in (old, new))
        raise UsageError("no platform is in both files: OLD has {}; NEW has {}".format(*sides))
    for before, after in pairs:
        _require_like_figures(before, after)
        result.warnings += _warnings(before, after)
        result.matches.append(match := verdicts.match(before, after, threshold))
        failed, failing_now = failing(before), failing(after)
        result.broken += _broken(after, failing_now.keys() - failed.keys())
        result.still_broken += _broken(after, failed)
        result.vanished += _absent(before, after, "", besides=failing_now)
        result.added += _absent(after, before, "in OLD, ")
        result.rows += len(_rows(before) | _rows(after))
        result.doubts += match.doubts + _unexplained(before, after)
    for index, runs, absent in ((0, old, result.vanished), (1, new, result.added)):
        paired = [pair[index] for pair in pairs]
        for run in (run for run in runs if run not in paired):
            absent.append(f"all of {run.name} ({run.conditions})")
            result.rows += len(_rows(run))
            result.broken += _broken(run, failing(run)) if index else []
    if result.compared and result.verdicts["too few processes"]:
        result.doubts.append("some rows were timed in too few processes")
    return result


def _require_samples(side: str, runs: Sequence[Series]) -> None:
    if any(run.stated_origin == "measured" for run in runs):
        raise UsageError(
            f"{side} is a table of measured times without their samples, so noise cannot be told "
            "from a change; compare the results.json of each run instead"
        )


def pair_runs(old: Sequence[Series], new: Sequence[Series]) -> list[tuple[Series, Series]]:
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
    was, now = (listed(each.features, "on") or "none" for each in (old, new))
    if old.features and new.features and was != now:
        found.append(f"The optional features in use differ: {was} against {now}.")
    found += [
        f"The machines differ in {name}: {old.state[name]} against {new.state[name]}."
        for name in MACHINE_TRAITS
        if name in old.state and name in new.state and old.state[name] != new.state[name]
    ]
    for what, before, after in (
        ("recipes", old.recipes, new.recipes),
        ("Keccak lanes", old.lanes, new.lanes),
    ):
        if ids := [name for name in before if after.get(name, before[name]) != before[name]]:
            where = ids[0] + f" and {len(ids) - 1} more" * (len(ids) > 1)
            found.append(f"The {what} differ in {where}: {before[ids[0]]} against {after[ids[0]]}.")
    means = {(entry.id, entry.operation): entry.is_mean for entry in old.entries}
    if any(means.get((e.id, e.operation), e.is_mean) != e.is_mean for e in new.entries):
        found.append("Some figures are means in one file and medians in the other.")
    for side, series in (("OLD", old), ("NEW", new)):
        found += [f"{side} {series.platform}: {warning}" for warning in series.warnings]
    return found


def failing(series: Series) -> dict[Key, str]:
    """The rows that failed their check or broke when timed, with the reasons."""
    return {
        (each.id, each.operation): each.reason
        for each in series.problems
        if each.status == "failed" or each.reason.startswith(BROKE_WHEN_TIMED)
    }


def _rows(series: Series) -> set[Key]:
    return {(entry.id, entry.operation) for entry in series.entries} | set(failing(series))


def _broken(new: Series, among: Collection[Key]) -> list[str]:
    return [
        f"{new.platform} {' '.join(key)}: {reason}"
        for key, reason in failing(new).items()
        if key in among
    ]


def _absent(source: Series, other: Series, where: str, besides: Collection[Key] = ()) -> list[str]:
    """The rows of `source` for which `other` has no figure. `where` starts each reason."""
    present = {(entry.kind, entry.id, entry.operation) for entry in other.entries}
    reasons = {(p.id, p.operation): f" ({where}{p.status}: {p.reason})" for p in other.problems}
    return [
        f"{source.platform} {e.id} {e.operation}{reasons.get((e.id, e.operation), '')}"
        for e in source.entries
        if (e.kind, e.id, e.operation) not in present and (e.id, e.operation) not in besides
    ]


def _unexplained(old: Series, new: Series) -> list[str]:
    """A doubt, if rows vanished that may have been selected."""
    lost = {(entry.id, entry.operation) for entry in old.entries} - _rows(new)
    if new.stated_origin and lost:
        return ["NEW lacks rows, and only its results.json tells whether they failed"]
    if new.origin != "published" and lost & {(p.id, p.operation) for p in new.problems}:
        return [f"NEW {new.platform} skipped rows that OLD has"]
    return []
