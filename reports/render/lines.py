"""What the page knows of a table's lines: the columns that name them, and their levels."""

from itertools import takewhile

from kemrank.ids import Id
from kemrank.reports.tables.table import ID, LEVEL, SET, Table

LONGEST_NAME = 60


def naming_columns(table: Table) -> list[int]:
    """The set or id, then as few of the leading columns as tell the lines apart."""
    columns = table.columns
    leading = list(
        takewhile(
            lambda i: columns[i] == LEVEL or not (columns[i].style or columns[i].group),
            range(len(columns) - 1),
        )
    )
    named = [i for i in leading if columns[i] in (SET, ID)]
    others = [i for i in leading if i not in named and table.widths[i] <= LONGEST_NAME]
    chosen, distinct = list[int](), 0
    for index in named + others:
        more = len({tuple(line[i] for i in (*chosen, index)) for line in table.cells})
        if more > distinct:
            chosen.append(index)
            distinct = more
    return chosen


def levels(table: Table, known: dict[str, int | None]) -> list[int | None]:
    """Each line's own, or that of its set among the `known`, so that a filter can ask for one."""
    found = []
    for line in table.lines:
        level = line.get(LEVEL)
        name = str(line.get(SET) or Id(str(line.get(ID) or "")).set)
        found.append(level if isinstance(level, int) else known.get(name))
    return found
