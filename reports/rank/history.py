"""Follows each row through many runs, and finds its steps by the verdicts of `compare`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from kemrank.reports.rank import comparison, verdicts
from kemrank.reports.rank.comparison import Key
from kemrank.reports.rank.verdicts import Change
from kemrank.reports.read.archive import Archive, Setting, Stamp
from kemrank.reports.series import Entry, Series

Mark = Literal["", "step", "unconfirmed", "spike", "not judged", "FAILED"]
CHANGED = ("SLOWER", "faster")


class Visit(NamedTuple):
    """One run of a track."""

    stamp: Stamp
    build: str


@dataclass(slots=True)
class Point:
    visit: int
    """Its place among the track's."""
    figure: float | None
    """None if the row failed."""
    mark: Mark = ""
    ratio: float | None = None
    """Of a change: this figure over that of `against`, net of the machine's drift."""
    against: "Point | None" = None


@dataclass
class Track:
    """The runs of one setting."""

    setting: Setting
    measure: str
    visits: list[Visit] = field(default_factory=list)
    rows: dict[Key, list[Point]] = field(default_factory=dict)


@dataclass
class History:
    threshold: float
    tracks: list[Track]


class _Seen(NamedTuple):
    point: Point
    series: Series
    entry: Entry


_Judge = Callable[[_Seen, _Seen], Change]


class _Follower:
    """Of one row. A measured change is a step only once the next run that can be judged agrees."""

    def __init__(self, first: _Seen) -> None:
        self.settled = first
        self.changed: _Seen | None = None
        """A later figure that differs, and awaits confirmation."""
        self.unjudged: _Seen | None = None
        """The last figure, if it could not be judged although its run was calm."""

    def meet(self, new: _Seen, judge: _Judge) -> None:
        change, changed, unjudged = judge(self.settled, new), self.changed, self.unjudged
        point, ratio = new.point, change.ratio.value
        if change.verdict in verdicts.UNJUDGED:
            if new.series.disturbed:
                point.mark = "not judged"
            elif unjudged:  # Twice in a row, so the fault is likelier the settled figure's.
                self._settle(unjudged)
                self.meet(new, judge)
            else:
                point.mark, self.unjudged = "not judged", new
            return
        differs = change.verdict in CHANGED
        if changed and differs and (ratio > 1) == ((changed.point.ratio or 1) > 1):
            changed.point.mark = "step"
            self._settle(changed)
            self.meet(new, judge)
            return
        if changed:
            changed.point.mark = "spike"
        if differs:
            point.mark, point.ratio, point.against = "step", ratio, self.settled.point
        if differs and new.series.origin == "measured":
            point.mark, self.changed, self.unjudged = "unconfirmed", new, None
        else:
            self._settle(new)

    def _settle(self, seen: _Seen) -> None:
        self.settled, self.changed, self.unjudged = seen, None, None


def _visit(track: Track, followers: dict[Key, _Follower], run: Series, threshold: float) -> None:
    @cache
    def pair(old: Series) -> verdicts.Match:
        return verdicts.pair(old, run)

    def judge(old: _Seen, new: _Seen) -> Change:
        return verdicts.change(pair(old.series), old.entry, new.entry, threshold)

    visit = len(track.visits) - 1
    for entry in run.entries:
        key, seen = (entry.id, entry.operation), _Seen(Point(visit, entry.figure.value), run, entry)
        if key in followers:
            followers[key].meet(seen, judge)
        else:
            followers[key] = _Follower(seen)
        track.rows.setdefault(key, []).append(seen.point)
    for key in comparison.failing(run):
        track.rows.setdefault(key, []).append(Point(visit, None, "FAILED"))
    run.entries, run.problems = [], []  # A follower keeps its own entry, and so frees the others.


def follow(archive: Archive, threshold: float) -> History:
    tracks: dict[Setting, Track] = {}
    followers: dict[Setting, dict[Key, _Follower]] = {}
    for stamp, setting, run in archive:
        track = tracks.setdefault(setting, Track(setting, run.measure))
        track.visits.append(Visit(stamp, run.build))
        _visit(track, followers.setdefault(setting, {}), run, threshold)
    return History(threshold, [track for track in tracks.values() if track.rows])
