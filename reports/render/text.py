"""Plain text for a terminal."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest

from kemrank.reports.render import one_line
from kemrank.reports.tables.document import Section
from kemrank.reports.tables.table import Table

WIDTH = 100
TEXT_CELL_WIDTH = 72
GAP = "  "


def wrap(text: str, width: int = WIDTH, indent: str = "  ") -> list[str]:
    return textwrap.wrap(one_line(text), width, subsequent_indent=indent, break_on_hyphens=False)


def paragraphs(texts: Iterable[str]) -> list[str]:
    return [line for text in texts for line in wrap(text)]


def warnings(alerts: Iterable[str]) -> list[str]:
    return paragraphs(f"Warning: {alert}" for alert in alerts)


def grid(table: Table, *, compact: bool = False) -> list[str]:
    """The table's headings and cells. Compact drops the rules and packs each group closer."""
    columns = table.columns
    texts = [index for index, column in enumerate(columns) if not column.style]
    limit = TEXT_CELL_WIDTH // max(1, sum(_longest(table, index) > 36 for index in texts))
    rows = [[_fold(cell, limit) for cell in row] for row in table.cells]
    labels = [one_line(column.label) for column in columns]
    widths = [
        max(len(label), *(len(part) for row in rows for part in row[index]))
        for index, label in enumerate(labels)
    ]
    gaps = [
        " " if compact and column.group and column.group == before.group else GAP
        for before, column in pairwise(columns)
    ]
    gaps.append("")

    upper, start = "", 0
    for name, span in table.groups:
        end = start + span
        room = sum(widths[start:end]) + sum(map(len, gaps[start : end - 1]))
        widths[start] += max(0, len(name) - room)
        upper += one_line(name).center(room, "-" if name else " ") + gaps[end - 1]
        start = end

    def line(cells: Sequence[str]) -> str:
        return "".join(
            (cell.rjust(width) if column.style else cell.ljust(width)) + gap
            for cell, column, width, gap in zip(cells, columns, widths, gaps, strict=True)
        ).rstrip()

    lines = [upper.rstrip()] if upper else []
    lines.append(line(labels))
    for index, row in enumerate(rows):
        if not compact and (index == 0 or table.starts_block(index)):
            lines.append(line(["-" * width for width in widths]))
        lines += map(line, zip_longest(*row, fillvalue=""))
    return lines


def _longest(table: Table, index: int) -> int:
    return max(len(row[index]) for row in table.cells)


def _fold(cell: str, width: int) -> list[str]:
    return [one_line(cell)] if len(cell) <= width else wrap(cell, width, "") or [""]


def render(sections: Sequence[Section]) -> str:
    blocks = []
    for section in sections:
        title = wrap(section.title)
        rule = "=" * max(map(len, title), default=0)
        blocks.append([*title, rule, *paragraphs(section.about), *warnings(section.alerts)])
        for _, table in section.tables:
            blocks.append([*wrap(table.heading), *grid(table), *paragraphs(table.notes)])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"
