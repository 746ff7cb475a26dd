"""GitHub-flavoured Markdown."""

import re
from collections import Counter
from collections.abc import Sequence

from markupsafe import Markup

from kemrank.reports.render import one_line, templating
from kemrank.reports.render.notebook import Notebook
from kemrank.reports.tables import document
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


def _anchors(sections: Sequence[Section]) -> dict[int, Markup]:
    """For each section and table, by its id, the anchor that GitHub gives its heading."""
    anchors, seen = {}, Counter[str]()
    for section in sections:
        headings = [(table, table.heading) for _, table in section.tables]
        for part, text in [(section, section.title), *headings]:
            slug = re.sub(r"[^\w\- ]", "", one_line(text).strip().lower()).replace(" ", "-")
            anchors[id(part)] = Markup(f"#{slug}-{seen[slug]}" if seen[slug] else f"#{slug}")
            seen[slug] += 1
    return anchors


def render(sections: Sequence[Section]) -> str:
    opening, body = document.split(sections)
    anchors = _anchors(sections)
    return _TEMPLATES.get_template("report.md.jinja").render(
        opening=opening,
        sections=body,
        notebook=Notebook(sections),
        anchor=lambda part: anchors[id(part)],
    )
