"""Reads tables with a column per operation, such as pqm4's. A file may hold several."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kemrank.reports.read import commas, headings, published, records, sheet, words
from kemrank.reports.read.findings import UNNAMED, Caveat, FaultError, Finding
from kemrank.reports.read.headings import Heading
from kemrank.reports.read.records import Record
from kemrank.reports.read.sheet import Header, Row

COLUMNS = records.COLUMNS
STAND_INS = words.spellings(
    {
        "scheme": "algorithm alg kem name parameters parameter-sets schemes variant",
        "backend": "implementation impl library",
        "platform": "cpu processor board device target",
        "level": "security category security-category",
        "note": "comment comments remarks",
    }
)
"""Headings that serve only if the column is not there under its own name."""
MOST_TABLES = 200
_PREFERENCE = ("median", "", "mean")
_EXECUTIONS = re.compile(r" ?\(\d+ executions?\)$")
_AVERAGE = re.compile(r"AVG: ?([^<]+?) ?(<br.*)?")
_WITH_UNIT = re.compile(r"(.{0,40}\d) ?([^\W\d]\D{0,20})")


@dataclass
class _Table:
    header: Header
    title: str
    rows: list[Row] = field(default_factory=list)


def recognises(text: str) -> bool:
    return sheet.find_header(text, _is_header) is not None


def read(text: str) -> Iterator[Finding]:
    first = sheet.find_header(text, _is_header)
    assert first
    tables, comments = _tables(text, first)
    for table in tables:
        comments += _drop_comments(table)
    yield from (Caveat(records.COMMENTS, str(line)) for line in sorted(comments))
    timed: list[tuple[str, Record]] = []
    doubts: list[FaultError] = []
    for table in tables:
        for record in _records(table, doubts):
            timed.append((table.title, record))
            published.check_count(len(timed))
    if not timed:
        raise doubts[0] if doubts else FaultError("no table has a KEM's median or mean times")
    yield from (Caveat("Columns left out", f"{doubt.place}, {doubt}") for doubt in doubts)
    if len({title for title, _ in timed}) > 1:  # They may be of different machines.
        for title, record in timed:
            record.cells.setdefault("machine", title)
    yield from records.figures([record for _, record in timed])


def _headings(titles: list[str]) -> dict[int, Heading]:
    found = {at: each for at, title in enumerate(titles) if (each := headings.parse(title))}
    full = {at: each for at, each in found.items() if not each.is_brief}
    return full or (found if {"encaps", "decaps"} <= {h.operation for h in found.values()} else {})


def _names(titles: list[str]) -> dict[str, int]:
    keys = list(map(words.key, titles))
    found: dict[str, int] = {}
    for known in (COLUMNS, STAND_INS):
        for index, key in enumerate(keys):
            if key in known:
                found.setdefault(known[key], index)
    return found


def _is_header(cells: list[str]) -> bool:
    """It names operations, and either a column of schemes or a first column that may be one."""
    found = _headings(cells)
    return bool(found) and ("scheme" in _names(cells) or (len(found) > 1 and 0 not in found))


def _starts_table(row: Row) -> bool:
    """Also true for the header of a table without operations."""
    cells = row.cells
    if any(cell[:1].isdigit() or cell.startswith("AVG:") for cell in cells[1:]):
        return False
    return "scheme" in _names(cells) or _is_header(cells)


def _tables(text: str, first: Header) -> tuple[list[_Table], list[int]]:
    """The tables, and the lines among their rows that have a single cell."""
    tables: list[_Table] = []
    lone: list[Row] = []
    comments: list[int] = []
    count = 0
    for row in sheet.rows(text, first.delimiter):
        filled = [cell for cell in row.cells if cell]
        if len(filled) == 1 or row.line < first.row.line:
            lone.append(Row(row.line, filled))
            continue
        if not tables or _starts_table(row):
            if len(tables) == MOST_TABLES:
                raise FaultError(f"the file is over the limit of {MOST_TABLES} tables")
            title = " ".join(cell.lstrip("# ") for each in lone[-2:] for cell in each.cells)
            title = title[: published.LONGEST_NAME] or (tables[-1].title if tables else "")
            tables.append(_Table(Header(row, first.delimiter), title))
        else:
            published.check_count(count := count + 1)
            tables[-1].rows.append(row)
            comments += [each.line for each in lone]
        lone = []
    return tables, comments + [each.line for each in lone]


def _drop_comments(table: _Table) -> list[int]:
    """The lines that fill at most one of the columns that are read, a note aside."""
    titles = table.header.row.cells
    if not (operations := _headings(titles)):
        return []
    used = {0, *operations, *(at for name, at in _names(titles).items() if name != "note")}
    dropped = {row.line for row in table.rows if sum(bool(row.get(at)) for at in used) <= 1}
    table.rows = [row for row in table.rows if row.line not in dropped]
    return list(dropped)


def _times(header: Row, doubts: list[FaultError]) -> dict[int, Heading]:
    """For each operation and unit, the column of its median, or else of its mean."""
    found = _headings(header.cells)
    signs = any(re.match("sign|verif", words.key(title)) for title in header.cells)
    if signs and {each.operation for each in found.values()} <= {"keygen"}:
        return {}
    best: dict[tuple[str, object], tuple[int, Heading]] = {}
    timed = [pair for pair in found.items() if pair[1].is_time]
    for index, heading in sorted(timed, key=lambda pair: _PREFERENCE.index(pair[1].statistic)):
        measure = words.measure(heading.unit)
        if heading.unit and not measure:
            doubts.append(
                FaultError(f"{header.cells[index]!r:.60} has no known unit", header.place)
            )
            continue
        other, chosen = best.setdefault((heading.operation, measure), (index, heading))
        if other != index and chosen.statistic == heading.statistic:
            raise FaultError(f"two columns give {heading.operation} in one unit", header.place)
    doubts += [
        FaultError(f"{title!r:.60} is not keygen, encaps or decaps", header.place)
        for index, title in enumerate(header.cells)
        if best and index and index not in found and headings.has_time_unit(title)
    ]
    return dict(sorted(best.values()))


def _records(table: _Table, doubts: list[FaultError]) -> Iterator[Record]:
    """A record for each time. Adds to `doubts` the columns that may be times, but are left out."""
    header = table.header.row
    if not (times := _times(header, doubts)):
        return
    names = _names(header.cells)
    names.setdefault("scheme", 1 if table.header.delimiter == "|" and not header.get(0) else 0)
    for row in table.rows:
        sheet.check_shape(row, table.header)
    commas.refuse_splits(table.header, table.rows, times)
    for row in table.rows:
        shared = {"platform": "table", "backend": UNNAMED}
        shared |= {name: row.get(index) for name, index in names.items()}
        shared["scheme"] = _EXECUTIONS.sub("", shared["scheme"])
        for index, heading in times.items():
            cells = shared | _time(row.get(index), heading, shared)
            if not heading._replace(unit=cells["unit"].casefold()).is_time:
                continue
            if cells["unit"]:
                yield Record(row.place, cells)
            elif cells["median"].casefold() not in records.NO_FIGURE:
                title = header.cells[index]
                cause = f"{title!r:.40} has no unit; write it as in '{title:.40} (cycles)'"
                doubts.append(FaultError(cause, header.place))


def _time(text: str, heading: Heading, shared: dict[str, str]) -> dict[str, str]:
    """The unit may be in the heading, in a column of its own, or after the number."""
    statistic = heading.statistic or shared.get("statistic", "")
    unit = heading.unit or shared.get("unit", "")
    if average := _AVERAGE.fullmatch(text[:200]):
        text, statistic = average[1], "mean"
    if (own := _WITH_UNIT.fullmatch(text)) and (
        not unit or words.measure(own[2]) == words.measure(unit)
    ):
        text, unit = own[1], own[2]
    return {"operation": heading.operation, "median": text, "unit": unit, "statistic": statistic}
