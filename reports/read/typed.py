"""Reads figures from CSV, such as those typed from a paper. They all count as published."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import TypeVar, get_args

import numpy as np

from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.reports import files, sets
from kemrank.reports.read import numerals, sheet
from kemrank.reports.read.sheet import Record, key
from kemrank.reports.results import Kind, Unit
from kemrank.reports.series import FIGURE_RANGE, Entry, Problem, Scheme, Series, group
from kemrank.reports.stats import Estimate

SIZE_LIMIT = 16 * files.MIB

Value = TypeVar("Value")


def _spellings(words: Mapping[Value, str]) -> dict[str, Value]:
    return {key(word): value for value, line in words.items() for word in line.split()}


REQUIRED = ("platform", "scheme", "backend", "operation", "unit", "median")
RUN_COLUMNS = ("platform", "machine", "build", "counter", "origin", "coins", "source", "run")
COLUMNS = {
    name: name for name in (*REQUIRED, *RUN_COLUMNS, "multiplier", "level", "kind", "warnings")
} | _spellings({"scheme": "set parameter-set", "level": "security-level nist-level"})
COLUMNS |= {"units": "unit", "note": "note", "notes": "note"}
OPERATIONS = _spellings(
    {
        "keygen": "keygen k kg keypair key-generation",
        "encaps": "encaps e enc encap encapsulate encapsulation",
        "decaps": "decaps d dec decap decapsulate decapsulation",
    }
)
_UNIT_WORDS: dict[tuple[Unit, float], str] = {
    ("cycles", 1): "cycles cycle cc clock-cycles",
    ("cycles", 1e3): "kc kcc kccs kcycles kilocycles",
    ("cycles", 1e6): "mc mcycles megacycles",
    ("ns", 1): "ns nanoseconds",
    ("ns", 1e3): "us µs microseconds",
    ("ns", 1e6): "ms milliseconds",
    ("modelled-cycles", 1): "modelled-cycles modeled-cycles",
    ("simulated-cycles", 1): "simulated-cycles",
}
UNITS = _spellings(_UNIT_WORDS)
KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
BACKENDS = _spellings({"ref": "ref c reference ref-c c-ref reference-c portable-c baseline clean"})
MULTIPLIERS = _spellings({"toom": "toom toom-cook"})
NO_FIGURE = ("", "-", "–", "—", "n/a", "na", "#n/a")


def parse(text: str, name: str, ntru_levels: sets.NtruLevels) -> list[Series]:
    """A series for each platform, machine, build and unit in the file called `name`."""
    records = sheet.records(text, name, COLUMNS, REQUIRED)
    reader = _Reader(records, ntru_levels)
    comments = []
    for record in records:
        if sum(map(bool, record.cells.values())) <= 1:
            comments.append(str(record.line))
            continue
        try:
            reader.add(record)
        except ValueError as error:
            raise UsageError(f"{name}, line {record.line}: {error}") from None
    found = reader.finish()
    if not any(series.entries for series in found):
        raise UsageError(f"{name}: there are no figures below the header")
    if comments:
        found[0].warnings.append(f"Lines left out as comments: {', '.join(comments[:10])}.")
    return found


class _Reader:
    def __init__(self, records: list[Record], ntru_levels: sets.NtruLevels) -> None:
        self.ntru_levels = ntru_levels
        self.series: dict[tuple[str, ...], Series] = {}
        self.seen: dict[tuple[object, ...], tuple[int, float]] = {}
        self.spellings: dict[str, str] = {}
        self.levels: dict[str, int] = {}
        self.marks = _decimal_marks(records)

    def add(self, record: Record) -> None:
        """Raises ValueError with the line's fault."""
        cells = dict.fromkeys(COLUMNS.values(), "") | record.cells
        for column in REQUIRED:
            if column not in record.cells or (column != "median" and not cells[column]):
                raise ValueError(f"the {column} is missing")
        units = ", ".join(words.split()[0] for words in _UNIT_WORDS.values())
        unit, scale = _choose("unit", cells["unit"], UNITS, units)
        kind = _choose("kind", cells["kind"] or "kem", KINDS, ", ".join(KINDS))
        operation = cells["operation"].lower()
        if kind == "kem":
            operation = _choose("operation", operation, OPERATIONS, "keygen, encaps, decaps")
        name = self._set(cells["scheme"], cells["level"])
        backend = cells["backend"].lower().rstrip(".")
        backend = BACKENDS.get(re.sub(r"[-_.\s]", "", backend), backend)
        multiplier = MULTIPLIERS.get(key(cells["multiplier"]), cells["multiplier"].lower())
        series = self._series(cells, unit)
        label = Id.of(name, backend, multiplier)
        if cells["median"].casefold() in NO_FIGURE:
            reason = f"line {record.line} has no figure"
            series.problems.append(Problem("skipped", label, operation, reason))
            return
        value = _median(cells["median"], self.marks[unit, scale], scale)
        identity = (series, kind, name, backend, multiplier, operation)
        line, earlier = self.seen.setdefault(identity, (record.line, value))
        if earlier != value:
            raise ValueError(
                f"line {line} gives another figure for {label} {operation}; "
                "tell them apart in a multiplier, machine or build column"
            )
        if line == record.line:
            series.entries.append(
                Entry(kind, name, backend, multiplier, operation, Estimate(value), np.empty((0, 0)))
            )

    def finish(self) -> list[Series]:
        for series in self.series.values():
            for name in dict.fromkeys(entry.set for entry in series.entries):
                series.schemes[name] = self._scheme(name)
            for name in dict.fromkeys(entry.set for entry in series.of_kind("kem")):
                if series.schemes[name].level is None:
                    close = get_close_matches(name.lower(), sets.KNOWN, 1, 0.85)
                    hint = f" Did you mean {close[0]}?" if close else ""
                    series.warnings.append(f"{name} has no level, so it is not ranked.{hint}")
        return list(self.series.values())

    def _set(self, spelling: str, level_text: str) -> str:
        known = sets.recognise(spelling)
        name = known or self.spellings.setdefault(spelling.casefold(), spelling)
        if level_text.casefold() in NO_FIGURE:
            return name
        match = re.fullmatch(r"(?:level|l)? ?([0-5])(?:[.,]0+)?", level_text.lower())
        if not match:
            raise ValueError(f"the level {level_text!r} is not a whole number from 0 to 5")
        level = int(match[1])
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

    def _series(self, cells: dict[str, str], unit: Unit) -> Series:
        identity = (unit, *(cells[column].casefold() for column in RUN_COLUMNS))
        if identity not in self.series:
            about = (cells["platform"], cells["machine"], cells["build"])
            new = self.series[identity] = Series(*about, unit, "published", self.ntru_levels)
            new.counter, new.source = cells["counter"], cells["source"]
            if cells["coins"].lower() in ("free", "shake"):
                new.coins = cells["coins"].lower()
            if cells["origin"].lower() not in ("", "published"):
                new.stated_origin = cells["origin"].lower()
                new.remarks.append(f"Read from CSV, which calls these figures {cells['origin']}.")
        series = self.series[identity]
        for texts, text in ((series.remarks, cells["note"]), (series.warnings, cells["warnings"])):
            if text and text not in texts:
                texts.append(text)
        return series


def _decimal_marks(records: list[Record]) -> dict[tuple[Unit, float] | None, set[str]]:
    """For each unit, the decimal marks that its own figures show, or else the file's."""
    anywhere = numerals.decimal_marks(record.cells.get("median", "") for record in records)
    marks = {}
    for unit, rows in group(records, lambda row: UNITS.get(key(row.cells.get("unit", "")))).items():
        texts = [row.cells.get("median", "") for row in rows]
        # No KEM operation takes 37.187 cycles.
        kinds = {key(row.cells.get("kind") or "kem") for row in rows}
        whole = unit == ("cycles", 1) and kinds == {"kem"}
        otherwise = numerals.marks_if_whole(texts) if whole else anywhere
        marks[unit] = numerals.decimal_marks(texts) or otherwise
    return marks


def _median(text: str, marks: set[str], scale: float) -> float:
    try:
        value = numerals.parse(text, marks) * scale
    except ValueError as error:
        raise ValueError(f"the median {text!r:.40} {error}") from None
    if value <= 0:
        raise ValueError(f"the median {text!r} is {'negative' if value else 'zero'}")
    if not FIGURE_RANGE[0] <= value <= FIGURE_RANGE[1]:
        raise ValueError(f"the median {text!r} is not a finite, plausible time")
    return float(f"{value:.15g}")  # So that 154.8 kc equals 154800 cycles.


def _choose(what: str, text: str, spellings: Mapping[str, Value], choices: str) -> Value:
    if key(text) not in spellings:
        raise ValueError(f"unknown {what} {text!r:.40}; choose from {choices}")
    return spellings[key(text)]
