"""Turns a frame into the lines of a table."""

from collections.abc import Collection, Hashable, Iterable, Mapping

import pandas as pd

from kemrank.reports.rank import frames
from kemrank.reports.series import Entry
from kemrank.reports.tables import footnotes
from kemrank.reports.tables.table import Column, Line

Fields = Mapping[str, Column]
"""How to show some columns of a frame, by their names."""
Spread = dict[tuple[str, Hashable], Column]
"""Likewise by a name and by a value of the column that is pivoted."""


def flat(frame: pd.DataFrame, fields: Fields) -> list[Line]:
    lines = _lines(frame[list(fields)], fields.values())
    return _noted(lines, frame, range(len(lines)), [""] * len(lines))


def under(headings: Iterable[str], fields: Fields) -> Spread:
    """The same fields under each heading."""
    return {
        (name, heading): column._replace(group=heading)
        for heading in headings
        for name, column in fields.items()
    }


def wide(frame: pd.DataFrame, index: Fields, across: str, spread: Spread) -> list[Line]:
    """A line for each distinct `index`, in order of first appearance, pivoted on `across`."""
    if frame.empty:
        return []
    frame = frame.assign(line=frames.numbers(frame, *index))
    left = frame.drop_duplicates("line").set_index("line")[list(index)]
    values = list(dict.fromkeys(name for name, _ in spread))
    right = frame.pivot(index="line", columns=across, values=values).reindex(columns=list(spread))
    lines = _lines(pd.concat([left, right], axis=1), [*index.values(), *spread.values()])
    headings = {value: column.group for (_, value), column in spread.items()}
    return _noted(lines, frame, frame["line"], map(headings.get, frame[across]))


def _noted(
    lines: list[Line], frame: pd.DataFrame, numbers: Iterable[int], headings: Iterable[str | None]
) -> list[Line]:
    """Adds the notes of the frame's entries, given the line of each and its heading, if shown."""
    entries, bases = (frame.get(name, [None] * len(frame)) for name in ("entry", "entry_base"))
    if not footnotes.wanted([*entries, *bases]):
        return lines
    figures: list[dict[str, Entry]] = [{} for _ in lines]
    for number, heading, entry, base in zip(numbers, headings, entries, bases, strict=True):
        if heading is not None and isinstance(entry, Entry):
            figures[number][heading] = entry
        if isinstance(base, Entry):
            figures[number][f"{base.implementation} {base.operation}"] = base
    return [line | footnotes.of(each) for line, each in zip(lines, figures, strict=True)]


def _lines(frame: pd.DataFrame, columns: Collection[Column]) -> list[Line]:
    cells = frame.to_numpy(dtype=object, copy=True)
    cells[pd.isna(cells)] = None
    return [dict(zip(columns, line, strict=True)) for line in cells.tolist()]
