"""Reads CSV with a figure on each line, such as those typed from a paper."""

from collections.abc import Iterator

from kemrank.reports.read import commas, published, records, sheet, words
from kemrank.reports.read.findings import Caveat, FaultError, Finding
from kemrank.reports.read.records import Record

REQUIRED = ("platform", "scheme", "backend", "operation", "unit", "median")
COLUMNS = records.COLUMNS | {name: name for name in ("operation", "kind", "median")}
STAND_INS = {"implementation": "backend", **dict.fromkeys(words.MEANS, "median")}
"""Headings that serve only if the column is not there under its own name."""


def recognises(text: str) -> bool:
    header = _header(text)
    return header is not None and not _lacking(header.row.cells)


def near_miss(text: str) -> FaultError | None:
    """What is wrong with a header that has some of the columns."""
    header = _header(text)
    if header is None or len(lacking := _lacking(header.row.cells)) > len(REQUIRED) - 2:
        return None
    return FaultError(f"the header lacks {', '.join(lacking)}", header.row.place)


def read(text: str) -> Iterator[Finding]:
    header = _header(text)
    assert header
    titles, names = header.row.cells, _names(header.row.cells)
    for column in filter(None, names):
        if names.count(column) > 1:
            raise FaultError(f"two columns give the {column}", header.row.place)
    median = names.index("median")
    shared = {"statistic": "mean"} if words.key(titles[median]) in words.MEANS else {}
    rows, found = [], []
    for row in sheet.rows(text, header.delimiter):
        if row.line <= header.row.line or row.cells == titles:
            continue
        sheet.check_shape(row, header)
        cells = {name: cell for name, cell in zip(names, row.cells, strict=False) if name}
        if sum(map(bool, cells.values())) <= 1:
            yield Caveat(records.COMMENTS, str(row.line))
            continue
        rows.append(row)
        found.append(Record(row.place, shared | cells))
        published.check_count(len(found))
    commas.refuse_splits(header, rows, [median])
    yield from records.figures(found)


def _header(text: str) -> sheet.Header | None:
    return sheet.find_header(text, lambda cells: len(REQUIRED) - len(_lacking(cells)))


def _names(titles: list[str]) -> list[str | None]:
    keys = list(map(words.key, titles))
    stand_ins = {word: name for word, name in STAND_INS.items() if name not in keys}
    if {"figure", "cilow"} <= set(keys):  # Our own results.csv; elsewhere it may name a chart.
        stand_ins["figure"] = "figure"
    return [COLUMNS.get(each) or stand_ins.get(each) for each in keys]


def _lacking(titles: list[str]) -> list[str]:
    present = set(_names(titles))
    return [name for name in REQUIRED if name not in present]
