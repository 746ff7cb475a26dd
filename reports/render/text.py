"""Plain text for a terminal."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby

import rich.table
from rich.box import Box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from kemrank.reports.render import one_line
from kemrank.reports.render.notebook import Notebook, Remarks
from kemrank.reports.tables import document
from kemrank.reports.tables.document import Section
from kemrank.reports.tables.table import Table

WIDTH = 100
TEXT_CELL_WIDTH = 72
"""What the columns of long text share."""
LONG_TEXT = 36
GAP = 2
_DASHES = Box("\n".join(["    ", "    ", " -  ", "    ", " -  ", "    ", "    ", "    "]))
"""A rule below the headings and between blocks, and no frame."""
_FILLER = "#"
_UNLIMITED = 1 << 20


def wrap(text: str, width: int = WIDTH, indent: str = "  ") -> list[str]:
    return textwrap.wrap(one_line(text), width, subsequent_indent=indent, break_on_hyphens=False)


def paragraphs(texts: Iterable[str]) -> list[str]:
    return [line for text in texts for line in wrap(text)]


def warnings(alerts: Iterable[str]) -> list[str]:
    return paragraphs(f"Warning: {alert}" for alert in alerts)


def grid(table: Table, *, compact: bool = False) -> list[str]:
    """The table's headings and cells. Compact drops the rules and packs each group closer."""
    cells = [list(map(one_line, line)) for line in table.cells]
    if _long_columns(table) or not cells:
        return _lay_out(table, cells, compact)
    # rich is slow per cell, so where nothing folds it lays out one line, which the rest follow.
    *lines, pattern = _lay_out(table, [[_FILLER * width for width in table.widths]], compact)
    gaps, rule = re.split(f"{_FILLER}+", pattern), [] if compact else lines[-1:]
    for number, line in enumerate(cells):
        pieces = []
        for gap, column, width, cell in zip(gaps, table.columns, table.widths, line, strict=False):
            room = " " * (width - cell_len(cell))
            pieces += [gap, room, cell] if column.style else [gap, cell, room]
        lines += [*(rule if table.starts_block(number) else []), "".join(pieces).rstrip()]
    return lines


def _long_columns(table: Table) -> int:
    """How many fold. Parts that stand side by side must keep their lines level, so none does."""
    return 0 if table.groups else sum(width > LONG_TEXT for width in table.widths)


def _lay_out(table: Table, cells: list[list[str]], compact: bool) -> list[str]:
    # rich has no heading that spans columns, so each group of columns is a table of its own.
    groups = groupby(range(len(table.columns)), lambda index: table.columns[index].group)
    whole = rich.table.Table.grid(padding=(0, GAP, 0, 0))
    whole.add_row(*(_part(table, cells, list(indices), compact) for _, indices in groups))
    console = Console(width=_UNLIMITED, height=1, legacy_windows=False)
    lines = console.render_lines(whole, pad=False)
    return ["".join(segment.text for segment in line).rstrip() for line in lines]


def _part(
    table: Table, cells: list[list[str]], indices: list[int], compact: bool
) -> RenderableType:
    """Some neighbouring columns, under their common heading."""
    name, long = one_line(table.columns[indices[0]].group), _long_columns(table)
    gap = 1 if compact and name else GAP
    part = rich.table.Table(
        box=None if compact else _DASHES,
        padding=(0, gap if compact else gap - 1, 0, 0),  # A box puts one space between columns.
        pad_edge=False,
        show_edge=False,
        min_width=cell_len(f"- {name} -") if name else None,
    )
    for index in indices:
        column, width = table.columns[index], table.widths[index]
        part.add_column(
            Text(one_line(column.label)),
            justify="right" if column.style else "left",
            overflow="fold",
            width=min(width, TEXT_CELL_WIDTH // long) if long and width > LONG_TEXT else width,
        )
    for following, line in enumerate(cells, 1):
        ends_block = following < len(cells) and table.starts_block(following)
        part.add_row(*(Text(line[index]) for index in indices), end_section=ends_block)
    if not table.groups:
        return part
    return Group(Rule(Text(name), characters="-") if name else Text(), part)


def _remarks(remarks: Remarks) -> list[str]:
    texts = [f"[{note.number}] " * bool(note.number) + note.text for note in remarks.notes]
    if remarks.earlier:
        texts.append(f"Also see {' '.join(f'[{note.number}]' for note in remarks.earlier)}.")
    return paragraphs([*texts, remarks.terms])


def _contents(sections: Sequence[Section]) -> list[str]:
    lines = ["Contents, by the names that --table takes"]
    for section in sections:
        names = ", ".join(dict.fromkeys(name for name, _ in section.tables))
        lines += wrap(f"{section.title}: {names or 'warnings'}")
    return lines


def render(sections: Sequence[Section]) -> str:
    blocks, notebook = [], Notebook(sections)
    _, body = document.split(sections)
    for section in sections:
        if title := wrap(section.title):
            about = _remarks(notebook.about(section))
            blocks.append([*title, "=" * max(map(cell_len, title)), *about])
            blocks[-1] += warnings(section.alerts)
        for _, table in section.tables:
            blocks.append([*wrap(table.heading), *grid(table), *_remarks(notebook.under(table))])
        if section.summed_up and any(each.tables for each in body):
            blocks.append(_contents(body))
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"
