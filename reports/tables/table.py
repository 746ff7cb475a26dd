"""A table, apart from the format in which it is written."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

from rich.cells import cell_len

from kemrank.errors import CONTROL
from kemrank.reports.series import Series
from kemrank.reports.tables.styles import count, figure, short

Cell = str | int | float | None
Style = Callable[[float], str]


class Column(NamedTuple):
    label: str
    style: Style | None = None
    """How its numbers are shown; None for text."""
    group: str = ""
    """A heading shared with its neighbours."""
    only: Literal["csv", "display"] | None = None

    @property
    def name(self) -> str:
        return f"{self.group} {self.label}".strip()

    def show(self, cell: Cell) -> str:
        if cell is None:
            return ""
        return self.style(cell) if self.style and not isinstance(cell, str) else str(cell)


Line = dict[Column, Cell]

LEVEL = Column("level", count)
SET = Column("set")
BACKEND = Column("back end")
OPERATION = Column("operation")
ID = Column("id")


@dataclass
class Table:
    title: str
    lines: list[Line]
    series: Series | None = None
    """Where its figures come from, unless it spans several."""
    notes: list[str] = field(default_factory=list)
    divide_by: Column | None = None
    """A rule is drawn wherever this column changes."""
    footnotes: dict[str, str] = field(default_factory=dict)
    """By the letter that marks their lines."""

    @property
    def heading(self) -> str:
        """The title, with the unit and origin if the table holds times."""
        if self.series and any(column.style in (figure, short) for column in self.columns):
            return f"{self.title} ({self.series.measure})"
        return self.title

    @cached_property
    def all_columns(self) -> list[Column]:
        return list(dict.fromkeys(column for line in self.lines for column in line))

    @cached_property
    def columns(self) -> list[Column]:
        """Those shown to a reader, which leaves out the empty ones."""
        return [
            column
            for column in self.all_columns
            if column.only != "csv"
            and any(line.get(column) not in (None, "") for line in self.lines)
        ]

    @cached_property
    def cells(self) -> list[list[str]]:
        return [[column.show(line.get(column)) for column in self.columns] for line in self.lines]

    @cached_property
    def widths(self) -> list[int]:
        """The width of each column's longest cell or label."""
        labels = (column.label for column in self.columns)
        return [
            max(1, *(cell_len(CONTROL.sub(" ", text)) for text in set(texts)))
            for texts in zip(labels, *self.cells, strict=True)
        ]

    @cached_property
    def groups(self) -> list[tuple[str, int]]:
        """The upper headings with their spans, or nothing if no column has one."""
        spans = [(name, len(list(run))) for name, run in groupby(c.group for c in self.columns)]
        return spans if any(name for name, _ in spans) else []

    def starts_block(self, index: int) -> bool:
        by = self.divide_by
        return bool(by and index and self.lines[index].get(by) != self.lines[index - 1].get(by))
