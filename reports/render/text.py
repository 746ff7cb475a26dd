"""Plain text for a terminal."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

import rich.table
from rich.box import Box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from kemrank.reports.render import one_line
from kemrank.reports.tables import footnotes
from kemrank.reports.tables.document import Section
from kemrank.reports.tables.table import Table

WIDTH = 100
TEXT_CELL_WIDTH = 72
"""What the columns of long text share."""
LONG_TEXT = 36
GAP = 2
_DASHES = Box("\n".join(["    ", "    ", " -  ", "    ", " -  ", "    ", "    ", "    "]))
"""A rule below the headings and between blocks, and no frame."""
_UNLIMITED = 1 << 20


def wrap(text: str, width: int = WIDTH, indent: str = "  ") -> list[str]:
    return textwrap.wrap(one_line(text), width, subsequent_indent=indent, break_on_hyphens=False)


def paragraphs(texts: Iterable[str]) -> list[str]:
    return [line for text in texts for line in wrap(text)]


def warnings(alerts: Iterable[str]) -> list[str]:
    return paragraphs(f"Warning: {alert}" for alert in alerts)


def grid(table: Table, *, compact: bool = False) -> list[str]:
    """The table's headings and cells. Compact drops the rules and packs each group closer."""
    # rich has no heading that spans columns, so each group of columns is a table of its own.
    groups = groupby(range(len(table.columns)), lambda index: table.columns[index].group)
    parts = [_part(table, one_line(name), list(indices), compact) for name, indices in groups]
    whole = rich.table.Table.grid(padding=(0, GAP, 0, 0))
    whole.add_row(*parts)
    console = Console(width=_UNLIMITED, height=1, legacy_windows=False)
    lines = console.render_lines(whole, pad=False)
    return ["".join(segment.text for segment in line).rstrip() for line in lines]


def _part(table: Table, name: str, indices: list[int], compact: bool) -> RenderableType:
    """Some neighbouring columns, under their common heading."""
    gap = 1 if compact and name else GAP
    part = rich.table.Table(
        box=None if compact else _DASHES,
        padding=(0, gap if compact else gap - 1, 0, 0),  # A box puts one space between columns.
        pad_edge=False,
        show_edge=False,
        min_width=cell_len(f"- {name} -") if name else None,
    )
    # Parts that stand side by side must keep their lines level, so they fold nothing.
    long = 0 if table.groups else sum(width > LONG_TEXT for width in table.widths)
    columns = [[one_line(line[index]) for line in table.cells] for index in indices]
    for index, cells in zip(indices, columns, strict=True):
        label = one_line(table.columns[index].label)
        width = max(map(cell_len, [label, *cells]))
        part.add_column(
            Text(label),
            justify="right" if table.columns[index].style else "left",
            overflow="fold",
            width=min(width, TEXT_CELL_WIDTH // long) if long and width > LONG_TEXT else width,
        )
    # rich is slow per cell, so lines that cannot fold share one row with the rest of their block.
    starts = [n for n in range(len(table.cells)) if long or not n or table.starts_block(n)]
    for start, end in pairwise([*starts, len(table.cells)]):
        texts = (Text("\n".join(cells[start:end])) for cells in columns)
        part.add_row(*texts, end_section=end < len(table.cells) and table.starts_block(end))
    if not table.groups:
        return part
    return Group(Rule(Text(name), characters="-") if name else Text(), part)


def render(sections: Sequence[Section]) -> str:
    blocks = []
    for section in sections:
        title = wrap(section.title)
        rule = "=" * max(map(cell_len, title), default=0)
        blocks.append([*title, rule, *paragraphs(section.about), *warnings(section.alerts)])
        for _, table in section.tables:
            below = paragraphs(footnotes.under(table))
            blocks.append([*wrap(table.heading), *grid(table), *below])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"
