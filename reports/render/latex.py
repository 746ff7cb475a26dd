"""LaTeX tables that need only the booktabs package."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from kemrank.reports.render import bibtex, captions, templating
from kemrank.reports.render.captions import Caption
from kemrank.reports.render.latex_letters import escape
from kemrank.reports.tables.document import Section
from kemrank.reports.tables.table import Table

LINES_PER_FLOAT = 40
LONG_TEXT = 36


def _cells(texts: Iterable[str]) -> Markup:
    return Markup(" & ".join(map(escape, texts)))


_TEMPLATES = templating.escaping(
    escape,
    # Jinja2's usual braces would clash with LaTeX's.
    block_start_string="<%",
    block_end_string="%>",
    variable_start_string="<<",
    variable_end_string=">>",
    comment_start_string="<#",
    comment_end_string="#>",
)
_TEMPLATES.filters |= {"cells": _cells, "sentence": lambda text: text.rstrip(".") + "."}


class _Layout(NamedTuple):
    size: str
    """Of the font."""
    columns: str
    """The argument of `tabular`."""
    lines_per_float: int


def _layout(table: Table) -> _Layout:
    long = sum(width > LONG_TEXT for width in table.widths)
    paragraph = f"p{{{0.6 / max(long, 1):.2f}\\linewidth}}"
    columns = "".join(
        paragraph if width > LONG_TEXT else "r" if column.style else "l"
        for column, width in zip(table.columns, table.widths, strict=True)
    )
    total = sum(min(width, LONG_TEXT) + 1 for width in table.widths)
    size = "small" if total <= 75 else "scriptsize" if total <= 125 else "tiny"
    return _Layout(size, columns, LINES_PER_FLOAT // (3 if long else 1))


def _floats(sections: Sequence[Section]) -> Iterator[tuple[Caption, Table, _Layout, range]]:
    """Each table, cut into ranges of lines that fit on a page."""
    tables = (table for section in sections for _, table in section.tables)
    for caption, table in zip(captions.of(sections), tables, strict=True):
        layout, lines = _layout(table), range(len(table.lines))
        for start in lines[:: layout.lines_per_float]:
            yield caption, table, layout, lines[start : start + layout.lines_per_float]


def fragment(sections: Sequence[Section]) -> str:
    """Tables for a paper to \\input."""
    return _TEMPLATES.get_template("tables.tex.jinja").render(floats=_floats(sections))


def render(sections: Sequence[Section]) -> str:
    """A whole document. It holds its bibliography too, in case it is saved alone."""
    template = _TEMPLATES.get_template("report.tex.jinja")
    return template.render(floats=_floats(sections), entries=Markup(bibtex.render()))
