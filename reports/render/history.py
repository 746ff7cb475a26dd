"""A history as text, Markdown, CSV, or a page of charts."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import pandas as pd

from kemrank.reports.rank.history import History, Point, Track
from kemrank.reports.render import csv, markdown, templating, text
from kemrank.reports.tables import history as tables
from kemrank.reports.tables.styles import change, figure

CSV_COLUMNS = (
    *("commit", "created", "platform", "machine", "cpu", "build", "unit", "origin", "coins"),
    *("id", "operation", "figure", "mark", "ratio", "against", "file"),
)
_CSV_LINES = 10_000
"""At a time, since pandas takes many times their size."""
LEFT, RIGHT, TOP, BOTTOM = 62, 350, 12, 112
"""The edges of a chart's plot."""


def _text(history: History) -> str:
    blocks = [text.wrap(tables.summary(history), indent="")]
    for track in history.tracks:
        blocks.append(text.paragraphs([f"== {tables.title(track)}", tables.extent(track)]))
        both = (tables.steps(track), tables.rows(track))
        blocks += [[table.title, *text.grid(table)] for table in both if table.lines]
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _records(history: History) -> Iterator[tuple[object, ...]]:
    for track in history.tracks:
        platform, machine, cpu, unit, origin, coins, *_ = track.setting
        for key, points in track.rows.items():
            for point in points:
                stamp, build = track.visits[point.visit]
                against = point.against and track.visits[point.against.visit].stamp.commit
                yield (
                    *(stamp.commit, stamp.created.isoformat(), platform, machine, cpu, build),
                    *(unit, origin, coins, *key, point.figure, point.mark, point.ratio, against),
                    str(stamp.path),
                )


def _csv(history: History) -> str:
    records, parts = _records(history), [",".join(CSV_COLUMNS) + "\n"]
    while some := list(islice(records, _CSV_LINES)):
        frame = pd.DataFrame(some, columns=CSV_COLUMNS, dtype=object)
        parts.append(csv.write(frame).partition("\n")[2])
    return "".join(parts)


class _Dot(NamedTuple):
    x: float
    y: float
    style: str
    label: str


class _Chart(NamedTuple):
    name: str
    line: str
    dots: list[_Dot]
    levels: list[tuple[float, str]]
    """The height and the text of its lowest and highest figure."""
    last: str


def _places(track: Track, by_date: bool) -> list[float]:
    """Of each run, from left to right."""
    times = [v.stamp.created.timestamp() if by_date else n for n, v in enumerate(track.visits)]
    span = times[-1] - times[0]
    parts = ((time - times[0]) / span if span else 0.5 for time in times)
    return [round(LEFT + part * (RIGHT - LEFT), 1) for part in parts]


def _chart(name: str, points: Sequence[Point], track: Track, places: Sequence[float]) -> _Chart:
    figures = [point.figure for point in points if point.figure]
    low, high = tables.scale(figures or [1])

    def height(value: float | None) -> float:
        return round(BOTTOM - (value - low) / (high - low) * (BOTTOM - TOP), 1) if value else TOP

    def dot(point: Point) -> _Dot:
        visit = track.visits[point.visit]
        words = (point.figure and figure(point.figure), point.ratio and change(point.ratio - 1))
        said = ", ".join(map(str, filter(None, (*words, tables.finding(point)))))
        way = "" if point.ratio is None else " slower" if point.ratio > 1 else " faster"
        style = point.mark.lower().replace(" ", "-") + way
        label = f"{visit.stamp.commit}, {tables.date(visit)}: {said}"
        return _Dot(places[point.visit], height(point.figure), style, label)

    return _Chart(
        name,
        " ".join(f"{places[p.visit]:g},{height(p.figure):g}" for p in points if p.figure),
        [dot(point) for point in points if point.mark or point is points[-1]],
        [(height(value), figure(value)) for value in (low, high) if figures],
        figure(points[-1].figure) if points[-1].figure else "FAILED",
    )


def _html(history: History, by_date: bool) -> str:
    def charts(track: Track) -> Iterator[_Chart]:
        """Those with a step or a failure come first."""
        places = _places(track, by_date)
        calm = {key: all(p.mark not in tables.LISTED for p in ps) for key, ps in track.rows.items()}
        for key in sorted(calm, key=calm.__getitem__):
            yield _chart(" ".join(key), track.rows[key], track, places)

    def ends(track: Track) -> list[str]:
        both = (track.visits[0], track.visits[-1])
        return [tables.date(visit) if by_date else visit.stamp.commit[:20] for visit in both]

    page = templating.environment(autoescape=True).get_template("history.html.jinja")
    edges = {"left": LEFT, "right": RIGHT, "bottom": BOTTOM}
    return page.render(edges, history=history, tables=tables, charts=charts, ends=ends) + "\n"


def render(history: History, form: str, *, by_date: bool) -> str:
    if form == "md":
        template = templating.escaping(markdown.escape).get_template("history.md.jinja")
        return template.render(history=history, tables=tables)
    if form == "html":
        return _html(history, by_date)
    return _csv(history) if form == "csv" else _text(history)
