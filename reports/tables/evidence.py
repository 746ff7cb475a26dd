"""What stands behind the rankings: the machine, the missing rows and every figure."""

from collections.abc import Iterator

from kemrank.reports.rank.ranking import Standings
from kemrank.reports.tables.table import OPERATION, Column, Line, Table, figure

ID = Column("id")


def machine(standings: Standings) -> Iterator[Table]:
    series = standings.series
    facts = [*series.facts.items(), *(("Warning", text) for text in series.warnings)]
    lines: list[Line] = [{Column("item"): name, Column("value"): value} for name, value in facts]
    yield Table("Machine and build", lines, series)


def problems(standings: Standings) -> Iterator[Table]:
    columns = (Column("status"), ID, OPERATION, Column("reason"))
    lines: list[Line] = [
        dict(zip(columns, problem, strict=True)) for problem in standings.series.problems
    ]
    yield Table("Failed and skipped rows", lines, standings.series)


def figures(standings: Standings) -> Iterator[Table]:
    lines: list[Line] = [
        {
            Column("kind"): entry.kind,
            ID: entry.id,
            OPERATION: entry.operation,
            Column("median", figure): entry.figure.value,
            Column("low", figure, "95% interval"): entry.figure.low,
            Column("high", figure, "95% interval"): entry.figure.high,
        }
        for entry in standings.series.entries
    ]
    yield Table("Every figure", lines, standings.series)
