"""What stands behind the rankings: the machine, the missing rows and every figure."""

from collections.abc import Iterator

from kemrank.reports.rank.ranking import Standings
from kemrank.reports.tables import pivot, times
from kemrank.reports.tables.styles import figure
from kemrank.reports.tables.table import ID, OPERATION, Column, Line, Table

MEASURED_NOTE = (
    "Low and high are the ends of the figure's 95% interval. Other work raises a median far more "
    "than a figure."
)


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
    has_medians = any(entry.median for entry in standings.series.entries)
    fields = {
        "kind": Column("kind"),
        "id": ID,
        "operation": OPERATION,
        "figure": times.FIGURE,
        **{name: column._replace(only=None) for name, column in times.INTERVAL.items()},
        "median": times.MEDIAN._replace(only=None if has_medians else "csv"),
        "ci_low": Column("low", figure, "95% interval", "csv"),
        "ci_high": Column("high", figure, "95% interval", "csv"),
    }
    series = standings.series
    remarks = [MEASURED_NOTE] if series.origin == "measured" else []
    yield Table("Every figure", pivot.flat(standings.frame, fields), series, remarks)
