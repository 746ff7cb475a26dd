"""Turns the cells of a table into figures."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kemrank.reports import sets
from kemrank.reports.read import numerals, words
from kemrank.reports.read.findings import Figure, Setting, at
from kemrank.reports.read.words import Measure
from kemrank.reports.results import Kind
from kemrank.reports.series import group

COLUMNS = words.spellings(
    {
        **{name: name for name in (*Setting._fields, "backend", "multiplier", "warnings")},
        "scheme": "scheme set parameter-set",
        "level": "level security-level nist-level",
        "unit": "unit units",
        "note": "note notes",
        "statistic": "statistic",
    }
)
"""The columns that describe a figure, by the `key` of each spelling."""
NO_FIGURE = ("", "-", "–", "—", "n/a", "na", "#n/a")
COMMENTS = "Lines left out as comments"


class Record(NamedTuple):
    place: str
    cells: dict[str, str]
    """By the names in COLUMNS, with `operation`, `kind`, `median` and `figure`, if given."""

    def get(self, column: str) -> str:
        return self.cells.get(column, "")


class _Timing(NamedTuple):
    record: Record
    measure: Measure
    kind: Kind
    operation: str


def figures(records: Sequence[Record]) -> Iterator[Figure]:
    timings = list(map(_timing, records))
    marks = _decimal_marks(timings)
    for timing in timings:
        with at(timing.record.place):
            figure = _figure(timing, marks[timing.measure])
        yield figure


def _timing(record: Record) -> _Timing:
    with at(record.place):
        for column in ("platform", "backend", "operation", "unit"):
            if not record.get(column):
                raise ValueError(f"the {column} is missing")
        if not (measure := words.measure(record.get("unit"))):
            raise ValueError(
                f"unknown unit {record.get('unit')!r:.40}; choose from {words.UNIT_CHOICES}"
            )
        kind, operation = words.operation(
            record.get("operation"), record.get("kind"), record.get("scheme")
        )
    return _Timing(record, measure, kind, operation)


def _figure(timing: _Timing, marks: set[str]) -> Figure:
    record, measure, kind, operation = timing
    scheme = record.get("scheme")
    if kind == "keccak" and sets.key(scheme) in ("", words.KECCAK):
        scheme = words.KECCAK
    if not sets.key(scheme):
        raise ValueError("the scheme is missing")
    if "median" not in record.cells:
        raise ValueError("the median is missing")
    is_mean = words.key(record.get("statistic")) in words.MEANS
    value: float | str = f"{record.place} has no figure"
    if (text := record.get("median")).casefold() not in NO_FIGURE:
        try:
            value = measure.convert(numerals.parse(text, marks))
        except ValueError as error:
            raise ValueError(
                f"the {'mean' if is_mean else 'median'} {text!r:.40} {error}"
            ) from None
    median = None
    if (text := record.get("figure")) and not isinstance(value, str):
        try:
            median, value = value, measure.convert(numerals.parse(text, marks))
        except ValueError as error:
            raise ValueError(f"the figure {text!r:.40} {error}") from None
    return Figure(
        record.place,
        Setting(*map(record.get, Setting._fields)),
        scheme,
        words.backend(record.get("backend")),
        operation,
        measure.unit,
        value,
        is_mean=is_mean or measure.is_rate,
        kind=kind,
        multiplier=words.multiplier(record.get("multiplier")),
        level=_level(record.get("level")),
        note=record.get("note"),
        warning=record.get("warnings"),
        median=median,
    )


def _level(text: str) -> int | None:
    if text.casefold() in NO_FIGURE:
        return None
    if match := re.fullmatch(r"(?:level|l)? ?([0-5])(?:[.,]0+)?", text.lower()):
        return int(match[1])
    raise ValueError(f"the level {text!r:.40} is not a whole number from 0 to 5")


def _decimal_marks(timings: list[_Timing]) -> dict[Measure, set[str]]:
    """For each unit, the decimal marks that its own figures show, or else the file's."""
    by_measure = group(timings, lambda timing: timing.measure)
    texts = {each: [t.record.get("median") for t in alike] for each, alike in by_measure.items()}
    shown = {each: numerals.decimal_marks(texts[each]) for each in by_measure}
    anywhere = set().union(*shown.values())
    marks = {}
    for each, alike in by_measure.items():
        # No KEM operation takes 37.187 cycles.
        whole = each == Measure("cycles") and all(timing.kind == "kem" for timing in alike)
        marks[each] = shown[each] or (numerals.marks_if_whole(texts[each]) if whole else anywhere)
    return marks
