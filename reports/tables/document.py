"""A report's contents: the answer, a section of tables for each run, and one across the runs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kemrank.reports import nguyen_gaj
from kemrank.reports.rank import notes
from kemrank.reports.rank.ranking import Standings
from kemrank.reports.tables import across, answer, footnotes, index


class Section(NamedTuple):
    title: str
    about: list[str]
    alerts: list[str]
    tables: index.Named
    standings: Standings | None = None
    summed_up: Sequence[Standings] = ()
    """The runs, if this is the section that a report opens with."""


def section(standings: Standings, names: Iterable[str], *, numbered: bool = False) -> Section:
    series = standings.series
    title = f"Run {series.number}: " * numbered + across.title(series)
    credit = [f"From {series.source}."] if series.source else []
    about = [series.conditions, *credit, *series.remarks]
    return Section(title, about, notes.alerts(series), index.of_run(standings, names), standings)


def sections(runs: Sequence[Standings], names: Sequence[str]) -> list[Section]:
    """A run that has none of the named tables appears only if it has something to warn of."""
    found = [section(run, names, numbered=len(runs) > 1) for run in runs]
    spanning = index.across_runs(runs, names)
    talk = [each for each in spanning if each[0] == nguyen_gaj.NAME]
    others = [each for each in spanning if each[0] != nguyen_gaj.NAME]
    found.insert(0, Section("Nguyen and Gaj's talk, repeated", [], [], talk))
    found.append(Section("Across runs", [], [], others))
    if answer.NAME in names:
        table = answer.table(runs)
        found.insert(0, Section("", [], [], [(answer.NAME, table)] * bool(table.lines), None, runs))
    for each in found:
        for _, table in each.tables:
            footnotes.add(table)
    return [each for each in found if each.tables or each.alerts or each.summed_up]


def split(found: Sequence[Section]) -> tuple[Section | None, Sequence[Section]]:
    """The opening section, if there is one, and the others."""
    return (found[0], found[1:]) if found and found[0].summed_up else (None, found)
