"""Turns results into the terminal's summary and the files of a report."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path

from kemrank.errors import UsageError
from kemrank.reports import files
from kemrank.reports.rank import roles
from kemrank.reports.rank.ranking import Standings, rank_all
from kemrank.reports.render import csv, html, latex, markdown, text
from kemrank.reports.render.summary import conclude, summarise
from kemrank.reports.results import Results, Run
from kemrank.reports.series import from_run
from kemrank.reports.tables import document, frame, index

Renderer = Callable[[Sequence[document.Section]], str]

ALL = "all"
FILES = {"results.csv": "csv", "report.md": "md", "report.html": "html"}
RENDERERS: dict[str, Renderer] = {
    "text": text.render,
    "md": markdown.render,
    "html": html.render,
    "csv": csv.render,
    "latex": latex.render,
}
EXCERPTS: dict[str, Renderer] = {
    "latex": latex.fragment,
    "html": partial(html.render, tables_only=True),
}
"""For named tables, where that differs."""
DETAIL = {
    "text": (
        "winners",
        "why",
        "coins",
        "strategies",
        "sizes",
        "memory",
        "shares",
        "machine",
        "figures",
    ),
    "md": ("figures",),
    "latex": ("figures",),
}
"""The tables that each format leaves out unless asked."""


def summary(results: Results, run: Run) -> str:
    """The terminal's text for one finished platform, without a final line break."""
    results = results.model_copy(update={"complete": True})  # Only later platforms are missing.
    earlier = takewhile(lambda other: other is not run, results.runs)
    *before, standings = (Standings(from_run(results, each)) for each in (*earlier, run))
    return summarise(standings, before)


def conclusion(results: Results) -> str:
    """The terminal's table of winners, without a final line break. It may be empty."""
    results = results.model_copy(update={"complete": True})
    return conclude(rank_all([from_run(results, run) for run in results.runs]))


def tables(results: Results, names: Sequence[str]) -> str:
    """The terminal's text for those of the named tables that the results have."""
    runs = rank_all([from_run(results, run) for run in results.runs])
    found = [each for each in document.sections(runs, names) if each.tables]
    return text.render(found) + "\n" if found else ""


def write_reports(results: Results, folder: Path | str) -> None:
    """Writes results.csv, report.md and report.html."""
    runs = rank_all([from_run(results, run) for run in results.runs])
    for name, form in FILES.items():
        files.write(Path(folder) / name, render(runs, form))


def check_table_names(names: Sequence[str]) -> None:
    for name in names:
        if name not in (*index.NAMES, ALL):
            choices = ", ".join((*index.NAMES, ALL))
            raise UsageError(f"unknown table {name!r}; choose from {choices}")


def render(runs: Sequence[Standings], form: str, names: Sequence[str] = ()) -> str:
    """The named tables, or without names the format's usual contents."""
    if not names and form == "csv":
        return csv.write(frame.measurements(runs))
    if not names or ALL in names:
        left_out: tuple[str, ...] = () if names else DETAIL.get(form, ())
        if not names and not any(roles.is_about_roles(run.series) for run in runs):
            left_out += ("roles",)
        wanted = [name for name in index.NAMES if name not in left_out]
        return RENDERERS[form](document.sections(runs, wanted))
    sections = document.sections(runs, list(dict.fromkeys(names)))
    found = {name for section in sections for name, _ in section.tables}
    if missing := [name for name in names if name not in found]:
        if obstacle := index.OBSTACLES.get(missing[0]):
            raise UsageError(f"there is no {missing[0]!r} table: {obstacle(runs)}")
        everything = document.sections(runs, index.NAMES)
        choices = ", ".join(dict.fromkeys(n for each in everything for n, _ in each.tables))
        raise UsageError(f"these results have no {missing[0]!r} table; choose from {choices}")
    return EXCERPTS.get(form, RENDERERS[form])(sections)
