"""Turns a frame into the lines of a table."""

from collections.abc import Collection, Hashable, Iterable, Mapping

import pandas as pd

from kemrank.reports.rank import frames
from kemrank.reports.tables.table import Column, Line

Fields = Mapping[str, Column]
"""How to show some columns of a frame, by their names."""
Spread = dict[tuple[str, Hashable], Column]
"""Likewise by a name and by a value of the column that is pivoted."""


def flat(frame: pd.DataFrame, fields: Fields) -> list[Line]:
    return _lines(frame[list(fields)], fields.values())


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
    return _lines(pd.concat([left, right], axis=1), [*index.values(), *spread.values()])


def _lines(frame: pd.DataFrame, columns: Collection[Column]) -> list[Line]:
    cells = frame.to_numpy(dtype=object, copy=True)
    cells[pd.isna(cells)] = None
    return [dict(zip(columns, line, strict=True)) for line in cells.tolist()]
