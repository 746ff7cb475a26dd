"""GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable, Sequence

from kemrank.reports.render import one_line
from kemrank.reports.tables.document import Section
from kemrank.reports.tables.table import Table

_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {mark: f"\\{mark}" for mark in "\\`*_[]|~#$"}
)


def escape(text: str) -> str:
    return one_line(text).strip().translate(_ESCAPES)


def _paragraph(text: str) -> str:
    """Also keeps its start from opening a list or underlining a heading."""
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", escape(text))


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _table(table: Table) -> str:
    header = _row(escape(column.name) for column in table.columns)
    rule = _row("---:" if column.style else "---" for column in table.columns)
    return "\n".join([header, rule, *(_row(map(escape, row)) for row in table.cells)])


def render(sections: Sequence[Section]) -> str:
    blocks = ["# kemrank report"]
    for section in sections:
        blocks += [f"## {escape(section.title)}", *map(_paragraph, section.about)]
        blocks += [f"> **Warning:** {escape(alert)}" for alert in section.alerts]
        for _, table in section.tables:
            blocks += [f"### {escape(table.heading)}", _table(table)]
            blocks += map(_paragraph, table.notes)
    return "\n\n".join(blocks) + "\n"
