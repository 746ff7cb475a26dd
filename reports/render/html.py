"""One page that holds its own styles, scripts and data."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from markupsafe import Markup

from kemrank.errors import UsageError
from kemrank.reports.rank import notes
from kemrank.reports.rank.ranking import EXCHANGE, Standings
from kemrank.reports.render import charts, one_line, templating
from kemrank.reports.series import Entry
from kemrank.reports.tables import footnotes, rankings, styles
from kemrank.reports.tables.document import Section

OPEN_TABLES = ("ranking", "recipes", "coprocessor", "area", "problems", "machine", "changes")
"""Those that start unfolded in a full report."""


def _plain(value: Any) -> Any:
    """With each text on one line, down to the labels in a chart's data."""
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return one_line(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_TEMPLATES = templating.environment(autoescape=True, finalize=_plain)
_TEMPLATES.filters["plain"] = _plain
_TEMPLATES.filters["remarks"] = lambda entries: footnotes.texts({e.set: e for e in entries})
_TEMPLATES.filters["figure"] = styles.figure
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render(sections: Sequence[Section], *, tables_only: bool = False) -> str:
    runs = {} if tables_only else {i: s.standings for i, s in enumerate(sections) if s.standings}
    drawn = {index: charts.charts(run) for index, run in runs.items()}
    return _page(sections, runs, drawn, None if tables_only else OPEN_TABLES)


def with_charts(section: Section, drawn: list[charts.Chart]) -> str:
    """A page of one section that is no run."""
    return _page([section], {}, {0: drawn}, None)


def _page(
    sections: Sequence[Section],
    runs: dict[int, Standings],
    drawn: dict[int, list[charts.Chart]],
    open_tables: Sequence[str] | None,
) -> str:
    return _TEMPLATES.get_template("report.html.jinja").render(
        sections=sections,
        answers={index: _answer(run) for index, run in runs.items() if run.tiers},
        charts=drawn,
        caveats={
            index: notes.ranking(run.series, set(run.kems["set"]))
            for index, run in runs.items()
            if run.tiers
        },
        open_tables=open_tables,
        style=_asset(templating.FOLDER / "report.css"),
        script=_asset(templating.FOLDER / "report.js"),
        plotly=_asset(_plotly()) if any(drawn.values()) else "",
    )


def _answer(standings: Standings) -> tuple[str, dict[int, dict[str, list[Entry]]]]:
    """The headline tier's title, and its winners with the whole exchange first."""
    winners: dict[int, dict[str, list[Entry]]] = {}
    found = rankings.winners(standings)
    for level, operation in sorted(found, key=lambda key: (key[0], key[1] != EXCHANGE)):
        winners.setdefault(level, {})[operation] = found[level, operation]
    return rankings.TIER_TITLES[standings.tiers[0]], winners


def _plotly() -> Path:
    """The script in Plotly's package, found without the cost of importing it."""
    spec = find_spec("plotly")
    if spec is None or spec.origin is None:
        raise UsageError("HTML reports need the Python package plotly; install it with pip")
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"


def _asset(path: Path) -> Markup:
    return Markup(path.read_text("utf-8"))
