"""GitHub-flavoured Markdown."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from kemrank.reports.render import one_line, templating
from kemrank.reports.tables.document import Section

_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {mark: f"\\{mark}" for mark in "\\`*_[]|~#$"}
)


def escape(text: str) -> str:
    return one_line(text).strip().translate(_ESCAPES)


def _paragraph(text: str) -> Markup:
    """Also keeps its start from opening a list or underlining a heading."""
    return Markup(re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", escape(text)))


_TEMPLATES = templating.escaping(escape)
_TEMPLATES.filters["paragraph"] = _paragraph


def render(sections: Sequence[Section]) -> str:
    return _TEMPLATES.get_template("report.md.jinja").render(sections=sections)
