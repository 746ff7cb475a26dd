"""What stands behind the rankings: the machine, the missing rows and every figure."""

from collections.abc import Iterator

from kemrank.reports.rank.ranking import Standings
from kemrank.reports.tables import pivot
from kemrank.reports.tables.styles import figure
from kemrank.reports.tables.table import ID, OPERATION, Column, Line, Table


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
    fields = {
        "kind": Column("kind"),
        "id": ID,
        "operation": OPERATION,
        "median": Column("median", figure),
        "low": Column("low", figure, "95% interval"),
        "high": Column("high", figure, "95% interval"),
    }
    yield Table("Every figure", pivot.flat(standings.frame, fields), standings.series)
