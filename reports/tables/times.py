"""The columns in which a table gives a row's time."""

from kemrank.reports.series import Entry
from kemrank.reports.tables.styles import figure
from kemrank.reports.tables.table import Column, Line

FIGURE = Column("figure", figure)
MEDIAN = Column("median", figure, only="csv")
"""Never printed beside a ratio or a rank, which follow from the figure."""
FIELDS = {"median": MEDIAN, "figure": FIGURE}
INTERVAL = {
    "figure_low": Column("figure low", figure, only="csv"),
    "figure_high": Column("figure high", figure, only="csv"),
}


def of(entry: Entry) -> Line:
    return {MEDIAN: (entry.median or entry.figure).value, FIGURE: entry.figure.value}


def comes_last(column: Column) -> bool:
    """In CSV these follow all the others, whose places outside tools rely on."""
    return column.label in {each.label for each in (FIGURE, *INTERVAL.values())}
