"""Chooses charts by the words of --chart, for an SVG or PDF file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kemrank.errors import UsageError
from kemrank.reports import hybrids
from kemrank.reports.rank import notes
from kemrank.reports.rank.ranking import Standings
from kemrank.reports.render import charts, sending
from kemrank.reports.render.charts import Chart, Json
from kemrank.reports.tables import across, footnotes

USUAL = "ranking"
NAMES = {
    "Speed-up over ref": "speedup",
    "Shares of time": "shares",
    "Speed against bytes sent": "traffic",
    "Stack and code size": "memory",
    sending.TITLE: "roles",
}
"""By title, those that are not just the title in lower case."""
MOST_DRAWINGS = 32


class Drawing(NamedTuple):
    """One view of a chart of one run, with all that it needs to stand alone."""

    title: str
    run: str
    panels: list[Json]
    legend: dict[str, str]
    notes: list[str]


def choose(
    runs: Sequence[Standings], wishes: Sequence[str], link: sending.Link = sending.USUAL
) -> list[Drawing]:
    """Each wish is NAME or NAME:VIEW, and gives that chart's first matching view in each run."""
    every = [
        (run, chart) for run in runs for chart in charts.charts(run) + sending.chart(run, link)
    ]
    if not every:
        raise UsageError("these results have no chart")
    found = []
    for wish in dict.fromkeys(wishes or [USUAL]):
        name, _, words = (part.strip() for part in wish.casefold().partition(":"))
        if not (named := [(run, chart) for run, chart in every if _name(chart) == name]):
            choices = ", ".join(dict.fromkeys(_name(chart) for _, chart in every))
            raise UsageError(f"these results have no {name!r} chart; choose from {choices}")
        views = [(run, chart, view) for run, chart in named if (view := _view(chart, words))]
        if not views:
            choices = "; ".join(dict.fromkeys(view for _, chart in named for view in chart.views))
            raise UsageError(f"the {name} chart has no view {words!r}; choose from {choices}")
        found += [_drawing(*each) for each in views]
    if len(found) > MOST_DRAWINGS:
        raise UsageError(f"that is over the limit of {MOST_DRAWINGS} charts; choose with --run")
    return found


def _name(chart: Chart) -> str:
    return NAMES.get(chart.title, chart.title.lower())


def _view(chart: Chart, wish: str) -> str | None:
    def words(text: str) -> set[str]:
        return set(re.findall(r"[\w-]+", text.casefold().replace("reference", "ref")))

    return next((view for view in chart.views if words(wish) <= words(view)), None)


def _drawing(run: Standings, chart: Chart, view: str) -> Drawing:
    series, panels = run.series, chart.views[view]
    said = [f"{panel['title']}: {panel['note']}" for panel in panels if "note" in panel]
    if assumed := [f"{v:g} {sending.UNITS[name]}" for name, v in sending.settings(chart).items()]:
        said.append(f"It assumes {' and '.join(assumed)}.")
    if hybrids.NOTE not in chart.caption and any(
        e.set in hybrids.PROTOCOLS for e in series.entries
    ):
        said.append(hybrids.NOTE)
    said += series.remarks
    if footnotes.wanted(series.entries):
        said.append("The source has notes on some figures, which the tables give.")
    said += [f"Warning: {alert}" for alert in notes.alerts(series)]
    about = "; ".join(filter(None, (across.title(series), series.measure, series.build)))
    return Drawing(f"{chart.title}: {view}", about, panels, chart.legend, [chart.caption, *said])
