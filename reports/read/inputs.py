"""Turns the user's files, and the papers' figures, into series."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from kemrank.errors import UsageError
from kemrank.reports import files, patterns
from kemrank.reports.read import choice, encoding, others, store
from kemrank.reports.read.papers import DATA as DATA
from kemrank.reports.read.papers import known
from kemrank.reports.series import Series, from_run
from kemrank.reports.sets import NtruLevels

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read(path: Path, ntru_levels: NtruLevels = "non-local") -> list[Series]:
    """A results file, its folder, or other people's results."""
    if path.is_dir():
        return read(path / "results.json", ntru_levels)
    limit = others.SIZE_LIMIT if path.suffix.lower() == ".csv" else store.SIZE_LIMIT
    return parse(files.read(path, limit), path, ntru_levels)


def parse(data: bytes, path: Path, ntru_levels: NtruLevels = "non-local") -> list[Series]:
    """JSON that no other tool wrote is taken for a results file."""
    text = _text(data, path)
    is_json = text.lstrip().startswith("{")
    reader = others.reader_of(text, is_json=is_json)
    if reader or not (is_json or path.suffix.lower() == ".json"):
        if len(data) > others.SIZE_LIMIT:
            raise files.too_large(path, others.SIZE_LIMIT)
        return others.parse(reader, text, str(path), ntru_levels)
    del text  # It may be large.
    results = store.parse(data, str(path))
    try:
        return [from_run(results, run, ntru_levels) for run in results.runs]
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None


def _text(data: bytes, path: Path) -> str:
    if data.startswith(_WORKBOOKS):
        raise UsageError(f"{path}: this is a workbook or an archive; save the table as CSV")
    try:
        return encoding.decode(data, str(path), windows=path.suffix.lower() != ".json")
    except UnicodeError as error:
        raise UsageError(f"{path}: {error}") from None


def paper(name: str, ntru_levels: NtruLevels = "non-local") -> list[Series]:
    """A paper's headline figures, credited to its authors."""
    credit, found = known()[name], read(DATA / f"{name}.csv", ntru_levels)
    for series in found:
        series.source = credit.source
        series.remarks += credit.notes
    return found


def papers(ntru_levels: NtruLevels) -> list[Series]:
    return [series for name in known() for series in paper(name, ntru_levels)]


def gather(
    paths: Iterable[Path],
    only: Sequence[str] = (),
    ntru_levels: NtruLevels = "non-local",
    published: bool = False,
    runs: Sequence[str] = (),
) -> list[Series]:
    """The runs that match `runs`, or all in the files, with the rows that match `only`."""
    found = [series for path in paths for series in read(path, ntru_levels)]
    if published:
        found += papers(ntru_levels)
    if runs:
        found = choice.select(runs, found, [] if published else papers(ntru_levels))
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
