"""A report's contents: a section of tables for each run, and one across the runs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kemrank.reports.rank import notes
from kemrank.reports.rank.ranking import Standings
from kemrank.reports.read import papers
from kemrank.reports.tables import footnotes, index


class Section(NamedTuple):
    title: str
    about: list[str]
    alerts: list[str]
    tables: index.Named
    standings: Standings | None = None


def section(standings: Standings, names: Iterable[str], *, numbered: bool = False) -> Section:
    series = standings.series
    title = f"Run {series.number}: " * numbered + papers.credited(series, series.name)
    if series.build and series.tag.endswith(f", {series.build}"):
        title += f", {series.build}"
    credit = [f"From {series.source}."] if series.source else []
    about = [series.conditions, *credit, *series.remarks]
    return Section(title, about, notes.alerts(series), index.of_run(standings, names), standings)


def sections(runs: Sequence[Standings], names: Sequence[str]) -> list[Section]:
    """A run that has none of the named tables appears only if it has something to warn of."""
    found = [section(run, names, numbered=len(runs) > 1) for run in runs]
    found.append(Section("Across runs", [], [], index.across_runs(runs, names)))
    for each in found:
        for _, table in each.tables:
            footnotes.add(table)
    return [each for each in found if each.tables or each.alerts]
