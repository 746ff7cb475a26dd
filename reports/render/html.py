"""One page that holds its own styles, scripts and data."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from markupsafe import Markup

from kemrank.errors import UsageError
from kemrank.reports.rank.ranking import Standings
from kemrank.reports.render import charts, lines, one_line, sending, templating
from kemrank.reports.render.notebook import Notebook, Remarks
from kemrank.reports.tables import answer, document, footnotes, styles
from kemrank.reports.tables.document import Section

OPEN_TABLES = (
    "nguyen-gaj",
    "roles",
    "ranking",
    "recipes",
    "coprocessor",
    "area",
    "problems",
    "machine",
    "changes",
)
"""Those that start unfolded in a full report."""
SCRIPTS = ("sending.js", "report.js", "tables.js", "navigation.js")


def _plain(value: Any) -> Any:
    """With each text on one line, down to the labels in a chart's data."""
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return one_line(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_TEMPLATES = templating.environment(autoescape=True, finalize=_plain)
_TEMPLATES.filters["plain"] = _plain
_TEMPLATES.filters["remarks"] = lambda entry: footnotes.texts({entry.set: entry})
_TEMPLATES.filters["short"] = styles.short
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render(sections: Sequence[Section], *, tables_only: bool = False) -> str:
    _, body = document.split(sections)
    runs = {} if tables_only else {i: s.standings for i, s in enumerate(body) if s.standings}
    drawn = {index: sending.with_the_others(run) for index, run in runs.items()}
    return _page(sections, drawn, None if tables_only else OPEN_TABLES)


def with_charts(section: Section, drawn: list[charts.Chart]) -> str:
    """A page of one section that is no run."""
    return _page([section], {0: drawn}, None)


def _page(
    sections: Sequence[Section],
    drawn: dict[int, list[charts.Chart]],
    open_tables: Sequence[str] | None,
) -> str:
    opening, body = document.split(sections)
    runs = {section.standings.series: i for i, section in enumerate(body) if section.standings}
    views = _answers(opening.summed_up) if opening and opening.tables else {}
    if opening and views:  # Each view shows its own footnotes, warnings and notes on coins.
        found = [outcome for view in views.values() for outcome in view]
        legend = answer.table(opening.summed_up)
        legend.notes = [answer.standard_note(found), *answer.caveats(found)]
        opening = opening._replace(tables=[(answer.NAME, legend)])
        sections = [opening, *body]
    said = _remarks(sections, open_tables or ())
    return _TEMPLATES.get_template("report.html.jinja").render(
        opening=opening,
        sections=body,
        views=views,
        answer=answer,
        sending=sending,
        parts=runs,
        charts=drawn,
        said=lambda part: said[id(part)],
        naming_columns=lines.naming_columns,
        levels={name: each.level for run in runs for name, each in run.schemes.items()},
        levels_of=lines.levels,
        open_tables=open_tables,
        style=_asset(templating.FOLDER / "report.css"),
        scripts=[_asset(templating.FOLDER / name) for name in SCRIPTS],
        plotly=_asset(_plotly()) if any(drawn.values()) else "",
    )


def _remarks(sections: Sequence[Section], open_tables: Sequence[str]) -> dict[int, Remarks]:
    """By the id of each section and table. A reader meets the unfolded tables first."""
    notebook, said = Notebook(sections), {}
    for section in sections:
        said[id(section)] = notebook.about(section)
        for _, table in sorted(section.tables, key=lambda each: each[0] not in open_tables):
            said[id(table)] = notebook.under(table)
    return said


def _answers(runs: Sequence[Standings]) -> dict[str, list[answer.Outcome]]:
    """The opening table, then the same for each other operation."""
    first = answer.outcomes(runs)
    operations = {outcome.operation for outcome in first}
    views = {operations.pop() if len(operations) == 1 else "overview": first}
    views |= {each: answer.outcomes(runs, each) for each in charts.ORDER if each not in views}
    return {name: found for name, found in views.items() if found}


def _plotly() -> Path:
    """The script in Plotly's package, found without the cost of importing it."""
    spec = find_spec("plotly")
    if spec is None or spec.origin is None:
        raise UsageError("HTML reports need the Python package plotly; install it with pip")
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"


def _asset(path: Path) -> Markup:
    return Markup(path.read_text("utf-8"))
