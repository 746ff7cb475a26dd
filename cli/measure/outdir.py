"""The folder that a run writes. Results that are already there are never overwritten."""

import shlex
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from types import TracebackType
from typing import Self
from uuid import uuid4

from kemrank import __version__
from kemrank.cli import ui
from kemrank.cli.builds import revision
from kemrank.cli.setup import paths
from kemrank.errors import UsageError
from kemrank.reports.output import write_reports
from kemrank.reports.read import store
from kemrank.reports.results import FORMAT, Results, SetInfo

FILES = ("results.json", "results.csv", "report.html", "report.md")


def _new_folder(stamp: str) -> Path:
    for attempt in count(1):
        folder = Path("results", stamp if attempt == 1 else f"{stamp}-{attempt}")
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        return folder
    raise AssertionError("count() is endless")


def new_results(suite: str, sets: dict[str, SetInfo]) -> Results:
    return Results(
        format=FORMAT,
        version=__version__,
        commit=revision.commit(),
        created=datetime.now(UTC).replace(microsecond=0).isoformat(),
        suite=suite,
        complete=False,
        sets=sets,
        runs=[],
    )


class OutputFolder:
    """On leaving it, for whatever reason, the rows that finished are saved and reported."""

    @staticmethod
    def verify(path: Path | None, *more_files: str) -> None:
        if path is None:
            return
        if path.exists() and not path.is_dir():
            raise UsageError(f"--out {path} is not a folder")
        if held := [name for name in (*FILES, *more_files) if (path / name).exists()]:
            raise UsageError(f"--out {path} already holds {held[0]}; choose a new or empty folder")

    def __init__(self, path: Path | None, suite: str, sets: dict[str, SetInfo]) -> None:
        self.results = new_results(suite, sets)
        self.verify(path)
        now = datetime.fromisoformat(self.results.created)
        self.path = path or _new_folder(now.astimezone().strftime("%Y-%m-%d-%H%M%S"))
        self.path.mkdir(parents=True, exist_ok=True)
        self.file = self.path / FILES[0]
        try:
            self.file.touch(exist_ok=False)
        except FileExistsError:
            raise UsageError(f"another run has just taken --out {self.path}") from None
        try:
            self.save()
        except BaseException:
            self._remove()
            raise

    def save(self) -> None:
        store.save(self.results, self.file)

    def _remove(self) -> None:
        self.file.unlink()
        if not any(self.path.iterdir()):
            self.path.rmdir()

    def _rescue(self) -> str:
        """Saves the results on any other disk that has room, and says where they are."""
        for place in (tempfile.gettempdir, paths.cache):
            with suppress(OSError, UsageError):
                file = Path(place(), f"kemrank-results-{uuid4().hex[:8]}.json")
                store.save(self.results, file)
                return f"the rows that finished are in {file}"
        return "it still holds the rows that were saved before"

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        for run in self.results.runs:
            run.rows = [row for row in run.rows if row.samples or not row.check.passed]
        if error:
            self.results.runs = [run for run in self.results.runs if run.rows]
        if not self.results.runs:
            self._remove()
            return
        try:
            self.save()
        except UsageError as unsaved:
            raise UsageError(f"{unsaved}; {self._rescue()}") from None
        if error:
            ui.note(f"The rows that finished are in {self.file}")
        try:
            write_reports(self.results, self.path)
        except UsageError as unwritten:
            again = shlex.join(["kemrank", "report", str(self.file)])
            raise UsageError(f"{unwritten}; the results are saved, so use `{again}`") from None
