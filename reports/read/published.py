"""Gathers a reader's figures into series. They all count as published."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from kemrank.ids import Id
from kemrank.reports import sets
from kemrank.reports.read.findings import Caveat, FaultError, Figure, Finding, at
from kemrank.reports.series import FIGURE_RANGE, Entry, Problem, Scheme, Series
from kemrank.reports.stats import Estimate

MOST_FIGURES = 10_000
MOST_RUNS = 32
MOST_COLUMNS = 16
"""Of a run's multipliers, and of its products' and kernels' back ends: tables give each its own."""
LONGEST_NAME = 100
LONGEST_LABEL = 300
LONGEST_TEXT = 4000
NAMED_IN_WARNING = 10


def collect(findings: Iterable[Finding], ntru_levels: sets.NtruLevels) -> list[Series]:
    collector = _Collector(ntru_levels)
    caveats: dict[str, dict[str, None]] = defaultdict(dict)
    for finding in findings:
        if isinstance(finding, Caveat):
            caveats[finding.heading][finding.item] = None
        else:
            with at(finding.place):
                collector.add(finding)
    found = collector.finish()
    warnings = [f"{heading}: {_some(items)}." for heading, items in caveats.items()]
    if not any(series.entries for series in found):
        reasons = [problem.reason for series in found for problem in series.problems]
        cause = "".join(f" ({text.rstrip('.')})" for text in (reasons + warnings)[:1])
        raise FaultError(f"there are no figures{cause}")
    found[0].warnings += warnings
    return found


def check_count(figures: int) -> None:
    if figures > MOST_FIGURES:
        raise FaultError(f"the file is over the limit of {MOST_FIGURES:,} figures")


def _some(names: Collection[str]) -> str:
    more = len(names) - NAMED_IN_WARNING
    shown = (name[:LONGEST_NAME] for name in list(names)[:NAMED_IN_WARNING])
    return ", ".join(shown) + (f" and {more:,} more" if more > 0 else "")


class _Collector:
    def __init__(self, ntru_levels: sets.NtruLevels) -> None:
        self.ntru_levels = ntru_levels
        self.count = 0
        self.series: dict[tuple[str, ...], Series] = {}
        self.seen: dict[tuple[object, ...], tuple[str, int]] = {}
        """For each row, its place in the file and its index among the entries."""
        self.columns: dict[tuple[Series, str], set[str]] = defaultdict(set)
        self.spellings: dict[str, str] = {}
        self.levels: dict[str, int] = {}

    def add(self, figure: Figure) -> None:
        """Raises ValueError with the figure's fault."""
        self.count += 1
        check_count(self.count)
        _check_lengths(figure)
        name, series = self._set(figure.scheme, figure.level), self._series(figure)
        row = (figure.kind, name, figure.backend, figure.multiplier, figure.operation)
        if isinstance(figure.value, str):
            reason = "; ".join(filter(None, (figure.value[:LONGEST_TEXT], figure.note)))
            label = Id.of(name, figure.backend, figure.multiplier)
            series.problems.append(Problem("skipped", label, figure.operation, reason))
            return
        self._count_columns(series, figure)
        entry = Entry(
            *row,
            Estimate(_checked(figure.value)),
            np.empty((0, 0)),
            notes=(figure.note,) if figure.note else (),
            is_mean=figure.is_mean,
            median=None if figure.median is None else Estimate(_checked(figure.median)),
        )
        place, index = self.seen.setdefault((series, *row), (figure.place, len(series.entries)))
        if index == len(series.entries):
            series.entries.append(entry)
        elif (earlier := series.entries[index]).figure != entry.figure:
            raise ValueError(
                f"{place} gives another figure for {entry.id} {entry.operation}; keep each run in "
                "a file of its own, or in a table add a multiplier, machine or build column"
            )
        elif entry.notes and entry.notes != earlier.notes:
            note = "; ".join(earlier.notes + entry.notes)
            _check_lengths(figure._replace(note=note))
            series.entries[index] = replace(earlier, notes=(note,))

    def finish(self) -> list[Series]:
        for series in self.series.values():
            for name in dict.fromkeys(entry.set for entry in series.entries):
                series.schemes[name] = self._scheme(name)
            kems = dict.fromkeys(entry.set for entry in series.of_kind("kem"))
            series.warnings += _unranked([n for n in kems if series.schemes[n].level is None])
        return list(self.series.values())

    def _set(self, spelling: str, level: int | None) -> str:
        known = sets.recognise(spelling)
        name = known or self.spellings.setdefault(sets.key(spelling), spelling)
        if level is None:
            return name
        if known:
            claimed = sets.KNOWN[known].level
            if level not in (claimed, sets.level(known, claimed, "non-local")):
                raise ValueError(f"{known} is not at level {level}; leave its level empty")
        elif self.levels.setdefault(name, level) != level:
            raise ValueError(f"an earlier line puts {name} at level {self.levels[name]}")
        return name

    def _scheme(self, name: str) -> Scheme:
        if known := sets.KNOWN.get(name):
            level = sets.level(name, known.level, self.ntru_levels)
            return Scheme(known.family, level, sets.SUBMITTED_MULTIPLIERS[known.family])
        return Scheme("", self.levels.get(name))

    def _series(self, figure: Figure) -> Series:
        setting = figure.setting
        identity = (figure.unit, *map(str.casefold, setting))
        if identity not in self.series:
            if len(self.series) == MOST_RUNS:
                raise ValueError(f"the file is over the limit of {MOST_RUNS} runs")
            about = (setting.platform, setting.machine, setting.build, figure.unit)
            new = self.series[identity] = Series(*about, "published", self.ntru_levels)
            new.counter, new.source = setting.counter, setting.source
            if setting.coins.lower() in ("free", "shake"):
                new.coins = setting.coins.lower()
            if setting.origin.lower() not in ("", "published"):
                new.stated_origin = setting.origin.lower()
                new.remarks.append(f"Read from CSV, which calls these figures {setting.origin}.")
        series = self.series[identity]
        if figure.warning and figure.warning not in series.warnings:
            series.warnings.append(figure.warning)
            if sum(map(len, series.warnings)) > LONGEST_TEXT:
                raise ValueError(f"a run's warnings are over the limit of {LONGEST_TEXT} letters")
        return series

    def _count_columns(self, series: Series, figure: Figure) -> None:
        names = {"multipliers": figure.multiplier}
        if figure.kind != "kem":
            names["back ends with products or kernels"] = figure.backend
        for what, name in names.items():
            self.columns[series, what].add(name)
            if len(self.columns[series, what] - {""}) > MOST_COLUMNS:
                raise ValueError(f"a run is over the limit of {MOST_COLUMNS} {what}")


def _check_lengths(figure: Figure) -> None:
    names = (figure.scheme, figure.backend, figure.multiplier, figure.operation)
    labels = (figure.setting.platform, figure.setting.machine, figure.setting.build)
    rest = (*figure.setting, figure.note)
    for texts, limit in ((names, LONGEST_NAME), (labels, LONGEST_LABEL), (rest, LONGEST_TEXT)):
        if len(longest := max(texts, key=len)) > limit:
            raise ValueError(f"{longest[:30]!r}... is over the limit of {limit} letters")


def _checked(value: float) -> float:
    if value <= 0:
        raise ValueError(f"the figure is {'negative' if value else 'zero'}")
    if not FIGURE_RANGE[0] <= value <= FIGURE_RANGE[1]:
        raise ValueError("the figure is not a finite, plausible time")
    return float(f"{value:.15g}")  # So that 154.8 kc equals 154800 cycles.


def _unranked(names: list[str]) -> list[str]:
    """Warnings for the sets without a level. A few get one each, in case they are slips."""
    if len(names) > 3:
        return [f"{_some(names)} have no level, so they are not ranked."]
    return [
        f"{name} has no level, so it is not ranked."
        + "".join(
            f" Did you mean {n}?" for n in get_close_matches(name.lower(), sets.KNOWN, 1, 0.85)
        )
        for name in names
    ]
