"""The tables of `kemrank history`."""

from collections.abc import Sequence

from kemrank.reports.rank.history import History, Point, Track, Visit
from kemrank.reports.tables.styles import change, count, figure
from kemrank.reports.tables.table import ID, OPERATION, Column, Line, Table

BARS = "▁▂▃▄▅▆▇█"
MOST_BARS = 24
LEAST_SPAN = 0.1
"""A chart is at least this part of its lowest figure high, so that noise looks small."""
LISTED = ("step", "unconfirmed", "FAILED")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def date(visit: Visit) -> str:
    return f"{visit.stamp.created:%Y-%m-%d %H:%M}"


def title(track: Track) -> str:
    setting = track.setting
    name = " on ".join(dict.fromkeys(filter(None, (setting.platform, setting.machine))))
    cpu = setting.cpu if setting.cpu != setting.machine else ""
    coins = "--coins shake" if setting.coins == "shake" else ""
    without = setting.without and f"without {setting.without}"
    return f"{name}: {'; '.join(filter(None, (track.measure, cpu, setting.build, coins, without)))}"


def extent(track: Track) -> str:
    first, last = (f"{v.stamp.commit} ({date(v)})" for v in (track.visits[0], track.visits[-1]))
    return f"{counted(len(track.visits), 'run')}, from {first} to {last}."


def finding(point: Point) -> str:
    """Its mark, with the direction of a change."""
    if point.ratio is None:
        return point.mark
    way = "SLOWER" if point.ratio > 1 else "faster"
    return way if point.mark == "step" else f"{way}, {point.mark}"


def summary(history: History) -> str:
    points = [p for track in history.tracks for row in track.rows.values() for p in row if p.mark]
    ratios = [point.ratio for point in points if point.mark == "step" and point.ratio]
    slower = sum(ratio > 1 for ratio in ratios)
    steps = f"{counted(len(ratios), 'step')} over {history.threshold * 100:g}%"
    sentences = [
        f"{steps}: {slower:,} slower, {len(ratios) - slower:,} faster" if ratios else steps
    ]
    meanings = {
        "unconfirmed": "changed, and no later run could confirm it",
        "spike": "changed for one run only, which is no step",
        "not judged": "had too few processes, or too much noise, to be judged",
        "FAILED": "failed its check, or broke when timed",
    }
    for mark, meaning in meanings.items():
        if number := sum(point.mark == mark for point in points):
            sentences.append(f"In {counted(number, 'case')} a row {meaning}")
    return ". ".join(sentences) + "."


def scale(figures: Sequence[float]) -> tuple[float, float]:
    """The bottom and the top of a chart."""
    low, high = min(figures), max(figures)
    room = max(low * LEAST_SPAN - (high - low), 0) / 2
    return low - room, high + room


def _bars(figures: Sequence[float]) -> str:
    """Where there are too many, a bar is the middle figure of several runs."""
    number, (low, high) = min(len(figures), MOST_BARS), scale(figures)
    edges = [len(figures) * index // number for index in range(number + 1)]
    parts = (sorted(figures[edges[index] : edges[index + 1]]) for index in range(number))
    heights = ((part[len(part) // 2] - low) / (high - low) for part in parts)
    return "".join(BARS[min(int(height * len(BARS)), len(BARS) - 1)] for height in heights)


def _news(points: Sequence[Point]) -> list[Point]:
    """A row that goes on failing is listed once."""
    marks = ["", *(point.mark for point in points)]
    return [
        point
        for point, before in zip(points, marks, strict=False)
        if point.mark in LISTED and not point.mark == before == "FAILED"
    ]


def steps(track: Track) -> Table:
    lines: list[Line] = []
    found = [(point, key) for key, points in track.rows.items() for point in _news(points)]
    for point, (name, operation) in sorted(found, key=lambda each: each[0].visit):
        visit, old = track.visits[point.visit], point.against
        before = track.visits[old.visit] if old else visit
        lines.append(
            {
                Column("commit"): visit.stamp.commit,
                Column("date (UTC)"): date(visit),
                ID: name,
                OPERATION: operation,
                Column("old", figure): old.figure if old else None,
                Column("new", figure): point.figure,
                Column("change", change): point.ratio and point.ratio - 1,
                Column("verdict"): finding(point),
                Column("against"): before.stamp.commit if old else "",
                Column("new build"): visit.build if visit.build != before.build else "",
            }
        )
    return Table("Steps", lines)


def rows(track: Track) -> Table:
    lines: list[Line] = []
    for (name, operation), points in track.rows.items():
        figures = [point.figure for point in points if point.figure]
        last = points[-1].figure
        lines.append(
            {
                ID: name,
                OPERATION: operation,
                Column("first", figure): figures[0] if figures else None,
                Column("last", figure): last or "FAILED",
                Column("change", change): last and last / figures[0] - 1,
                Column("steps", count): sum(point.mark == "step" for point in points),
                Column("runs"): _bars(figures) if figures else "",
            }
        )
    return Table("Rows", lines)
