"""Selects runs by the patterns of --run."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from kemrank.errors import UsageError
from kemrank.reports.read import papers
from kemrank.reports.series import Series

MOST_LISTED = 20


def select(
    patterns: Iterable[str], runs: Sequence[Series], spare: Sequence[Series]
) -> list[Series]:
    """The runs that match, in the order of the patterns.

    A pattern is a run's number, or words that its description has, shell-style and in any letter
    case. The `spare` runs are papers', and match only a pattern that names an author.
    """
    chosen: list[Series] = []
    for pattern in patterns:
        if not (found := _match(pattern.strip(), runs, spare)):
            names = [f"{n} ({papers.credited(run, run.name)})" for n, run in enumerate(runs, 1)]
            choices = ", ".join([*names[:MOST_LISTED], *papers.known()])
            raise UsageError(f"--run {pattern!r} matches no run or paper; choose from {choices}")
        chosen += found
    return list(dict.fromkeys(chosen))


def _match(pattern: str, runs: Sequence[Series], spare: Sequence[Series]) -> list[Series]:
    if re.fullmatch("[0-9]{1,3}", pattern):
        return [run for number, run in enumerate(runs, 1) if number == int(pattern)]
    # ssh:pi is not ssh:pi-old.
    if ":" in pattern and (exact := [run for run in runs if run.platform == pattern]):
        return exact
    if not (globs := _words(pattern)):
        return []
    naming = [glob for glob in globs if glob.strip("*?") and glob != "and"]
    named = [run for run in spare if any(_has(_authors(run), glob) for glob in naming)]
    return [run for run in (*runs, *named) if all(_has(_about(run), glob) for glob in globs)]


def _authors(run: Series) -> str:
    paper = papers.of(run)
    return f"{paper.key} {paper.authors} {paper.credit}" if paper else run.source


def _about(run: Series) -> str:
    return " ".join((run.name, run.build, run.origin, run.state.get("cpu", ""), _authors(run)))


def _has(text: str, glob: str) -> bool:
    return any(fnmatchcase(word, glob) for word in _words(text))


def _words(text: str) -> list[str]:
    return re.findall(r"(?:[^\W_]|[*?])+", text.casefold())
