"""Many results files in order. It holds one in memory at a time, so it reads each twice."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.reports import files, patterns
from kemrank.reports.read import store
from kemrank.reports.results import Results, Run, listed
from kemrank.reports.series import Series, from_run

MOST_FILES = 10_000
MOST_POINTS = 1_000_000
"""The rows of all files together."""


class Stamp(NamedTuple):
    """One file."""

    path: Path
    commit: str
    created: datetime


class Setting(NamedTuple):
    """What runs must share for their figures to stand in one chart."""

    platform: str
    machine: str
    cpu: str
    """A hosted runner's label covers several."""
    unit: str
    origin: str
    coins: str
    without: str
    """The optional features that were switched off."""
    build: str = ""
    """Only where a file has several for the rest. Otherwise a new compiler is a step."""


def _setting(run: Run) -> Setting:
    cpu, off = run.state.get("cpu", ""), listed(run.features, "off")
    return Setting(run.platform, run.machine, cpu, run.unit, run.origin, run.coins, off)


def _created(results: Results, path: Path) -> datetime:
    try:
        time = datetime.fromisoformat(results.created)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise UsageError(f"{path}: created: {results.created!r:.40} is no ISO 8601 time") from None


class Archive:
    def __init__(self, paths: Sequence[Path], only: Sequence[str], *, keep_order: bool) -> None:
        if len(paths) > MOST_FILES:
            raise UsageError(f"a history is over the limit of {MOST_FILES:,} files")
        self.stamps: list[Stamp] = []
        self.warnings: list[str] = []
        self._with_builds: set[Setting] = set()
        self._rows: dict[Id, int] = {}
        self._families: dict[str, str] = {}
        self._unfinished: list[Path] = []
        seen: dict[bytes, Path] = {}
        for path in map(store.file_of, paths):
            if path.exists() and not path.is_file():
                raise UsageError(f"{path}: a history reads each file twice, so it takes no pipe")
            if path.suffix.lower() == ".csv":
                raise UsageError(f"{path}: CSV has no commit or date; give the run's results.json")
            data = files.read(path, store.SIZE_LIMIT)
            if (digest := hashlib.sha256(data).digest()) in seen:
                self.warnings.append(f"{path} is the same as {seen[digest]}, so it counts once")
                continue
            seen[digest] = path
            self._note(store.parse(data, str(path)), path)
        if cut := self._unfinished:
            which = f"{cut[0]}" + f" and {len(cut) - 1} more" * (len(cut) > 1)
            self.warnings.append(f"rows may be missing from {which}, whose run was interrupted")
        if not self._rows:
            raise UsageError("the results hold no row, so there is no history")
        self._kept = set(patterns.select(only, self._rows, self._families))
        if sum(self._rows[name] for name in self._kept) > MOST_POINTS:
            raise UsageError(f"a history is over the limit of {MOST_POINTS:,} rows; use --only")
        if not keep_order:
            self.stamps.sort(key=lambda stamp: stamp.created)

    def _note(self, results: Results, path: Path) -> None:
        self.stamps.append(Stamp(path, results.commit, _created(results, path)))
        self._families |= {name: info.family for name, info in results.sets.items()}
        settings = list(map(_setting, results.runs))
        self._with_builds |= {each for each in settings if settings.count(each) > 1}
        for row in (row for run in results.runs for row in run.rows):
            self._rows[row.id] = self._rows.get(row.id, 0) + 1
        if not results.complete:
            self._unfinished.append(path)

    def __iter__(self) -> Iterator[tuple[Stamp, Setting, Series]]:
        for stamp in self.stamps:
            results = store.load(stamp.path)
            for run in results.runs:
                setting = _setting(run)
                if setting in self._with_builds:
                    setting = setting._replace(build=run.build.name)
                run.rows = [row for row in run.rows if row.id in self._kept]
                run.skipped = [row for row in run.skipped if row.id in self._kept]
                try:
                    yield stamp, setting, from_run(results, run)
                except UsageError as error:
                    raise UsageError(f"{stamp.path}: {error}") from None
