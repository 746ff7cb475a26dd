"""Turns the user's files, and the papers' figures, into series."""

import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path

from kemrank.errors import UsageError
from kemrank.reports import files, patterns, store, typed
from kemrank.reports.series import Series, from_run
from kemrank.reports.sets import NtruLevels

DATA = Path(__file__).with_name("data")


def read(path: Path, ntru_levels: NtruLevels = "non-local") -> list[Series]:
    """A results file or CSV, told apart by the suffix or else by the first character."""
    suffix = path.suffix.lower()
    if path.is_dir():
        return read(path / "results.json", ntru_levels)
    data = files.read(path, typed.SIZE_LIMIT if suffix == ".csv" else store.SIZE_LIMIT)
    if suffix == ".json" or data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        results = store.parse(data, str(path))
        try:
            return [from_run(results, run, ntru_levels) for run in results.runs]
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from None
    if len(data) > typed.SIZE_LIMIT:
        raise files.too_large(path, typed.SIZE_LIMIT)
    return typed.parse(data, str(path), ntru_levels)


def papers(ntru_levels: NtruLevels) -> list[Series]:
    """The papers' headline figures, each credited to its authors."""
    found = []
    for name, paper in tomllib.loads((DATA / "papers.toml").read_text("utf-8")).items():
        for series in read(DATA / f"{name}.csv", ntru_levels):
            series.source = f"{paper['authors']}, {paper['title']}"
            series.remarks += paper["notes"]
            found.append(series)
    return found


def gather(
    paths: Iterable[Path],
    only: Sequence[str] = (),
    ntru_levels: NtruLevels = "non-local",
    published: bool = False,
) -> list[Series]:
    """Every run in the files, with only the rows that match the patterns."""
    found = [series for path in paths for series in read(path, ntru_levels)]
    if published:
        found += papers(ntru_levels)
    if only:
        ids = [entry.id for series in found for entry in series.entries]
        ids += [problem.id for series in found for problem in series.problems]
        families = {name: each.family for series in found for name, each in series.schemes.items()}
        kept = set(patterns.select(only, ids, families))
        for series in found:
            series.entries = [entry for entry in series.entries if entry.id in kept]
            series.problems = [problem for problem in series.problems if problem.id in kept]
        found = [series for series in found if series.entries or series.problems]
    return found
