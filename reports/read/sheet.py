"""Finds the table in a CSV file as people and spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from kemrank.errors import UsageError
from kemrank.reports.formulas import restore

DELIMITERS = ",;\t|"
MOST_TITLE_LINES = 100
_INVISIBLE = re.compile(r"[\u200b\ufeff\xad]|\x1b\[[\d;]*m")
_NARROW = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
"""Full-width forms only: NFKC would also turn a footnote's mark into a digit."""


class Record(NamedTuple):
    line: int
    cells: dict[str, str]
    """By column name."""


def key(text: str) -> str:
    """A word without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text.casefold())


def records(
    text: str, name: str, columns: Mapping[str, str], required: Sequence[str]
) -> list[Record]:
    """The lines below the header. `columns` maps the `key` of each spelling to a column's name."""
    text = unicodedata.normalize("NFC", text).rstrip("\x1a")
    start, delimiter, header = _find_header(text, name, columns, required)
    names = [columns.get(key(cell)) for cell in header]
    for column in filter(None, names):
        if names.count(column) > 1:
            raise UsageError(f"{name}, line {start}: two columns give the {column}")
    found = []
    for line, cells in _split(text, delimiter, name):
        if line <= start or not any(cells) or cells == header:
            continue
        if any(cells[len(header) :]):
            raise UsageError(
                f"{name}, line {line}: more fields than the header has; "
                f"put quotes round a value that holds {delimiter!r}"
            )
        pairs = list(zip(names, header, cells, strict=False))
        if any(cell and not title for _, title, cell in pairs[1:]):
            raise UsageError(f"{name}, line {line}: a value stands in a column without a name")
        found.append(Record(line, {column: cell for column, _, cell in pairs if column}))
    return found


def _split(text: str, delimiter: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """The number of each record's first line, and its tidied cells."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if any(cell.count("\n") > 1 and delimiter in cell for cell in cells):
                raise csv.Error("a quote is not closed")
            yield line, [_tidy(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise UsageError(f"{name}, line {line}: {error}") from None


def _tidy(cell: str) -> str:
    return restore(" ".join(_INVISIBLE.sub("", cell).translate(_NARROW).split()))


def _find_header(
    text: str, name: str, columns: Mapping[str, str], required: Sequence[str]
) -> tuple[int, str, list[str]]:
    """The number, delimiter and cells of the first line that names the most required columns."""
    best: tuple[int, str, list[str]] = (0, "", [])
    missing = list(required)
    lines = list(islice(io.StringIO(text, newline=""), MOST_TITLE_LINES))
    for number, line in enumerate(lines, 1):
        for delimiter in DELIMITERS:
            for _, cells in _split(line[: csv.field_size_limit()], delimiter, name):
                present = {columns.get(key(cell)) for cell in cells}
                if len(lacking := [each for each in required if each not in present]) < len(
                    missing
                ):
                    best, missing = (number, delimiter, cells), lacking
    if len(missing) > len(required) - 2:
        raise UsageError(
            f"{name}: neither a results file nor CSV with the columns {', '.join(required)}"
        )
    if missing:
        raise UsageError(f"{name}, line {best[0]}: the header lacks {', '.join(missing)}")
    return best
