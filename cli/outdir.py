"""The folder that a run writes. Results that are already there are never overwritten."""

from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from types import TracebackType
from typing import Self

from kemrank import __version__
from kemrank.cli import revision, ui
from kemrank.errors import UsageError
from kemrank.reports import store
from kemrank.reports.output import write_reports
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


class OutputFolder:
    """On leaving it, for whatever reason, the rows that finished are saved and reported."""

    @staticmethod
    def verify(path: Path | None) -> None:
        if path is None:
            return
        if path.exists() and not path.is_dir():
            raise UsageError(f"--out {path} is not a folder")
        if held := [name for name in FILES if (path / name).exists()]:
            raise UsageError(f"--out {path} already holds {held[0]}; choose a new or empty folder")

    def __init__(self, path: Path | None, suite: str, sets: dict[str, SetInfo]) -> None:
        now = datetime.now(UTC).replace(microsecond=0)
        self.results = Results(
            format=FORMAT,
            version=__version__,
            commit=revision.commit(),
            created=now.isoformat(),
            suite=suite,
            complete=False,
            sets=sets,
            runs=[],
        )
        self.verify(path)
        self.path = path or _new_folder(now.astimezone().strftime("%Y-%m-%d-%H%M%S"))
        self.path.mkdir(parents=True, exist_ok=True)
        self.file = self.path / FILES[0]
        self.file.touch(exist_ok=False)  # of two runs that race for the folder, one fails here
        self.save()

    def save(self) -> None:
        store.save(self.results, self.file)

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
            self.file.unlink()
            if not any(self.path.iterdir()):
                self.path.rmdir()
            return
        self.save()
        if error:
            ui.note(f"The rows that finished are in {self.file}")
        write_reports(self.results, self.path)
