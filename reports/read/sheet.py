"""Finds the table in a CSV or Markdown file as people and spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from kemrank.reports.formulas import restore
from kemrank.reports.read.findings import INVISIBLE, FaultError, check_length

DELIMITERS = ",;\t|"
MOST_TITLE_LINES = 100
LONGEST_HEADER = 4000
MOST_COLUMNS = 200
_NARROW = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
"""Full-width forms only: NFKC would also turn a footnote's mark into a digit."""
_RULE = re.compile(r"[-:=+]*|```\w*")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def place(self) -> str:
        return f"line {self.line}"

    def get(self, index: int | None) -> str:
        return self.cells[index] if index is not None and index < len(self.cells) else ""


class Header(NamedTuple):
    row: Row
    delimiter: str


def find_header(text: str, score: Callable[[list[str]], int]) -> Header | None:
    """Of the first lines, split in every way, the first with the highest score above 0."""
    best, highest = None, 0
    start = io.StringIO(text[: 1 << 20], newline="")
    for number, line in enumerate(islice(start, MOST_TITLE_LINES), 1):
        for delimiter in DELIMITERS:
            for row in _split(line[:LONGEST_HEADER], delimiter):
                if (points := score(row.cells)) > highest:
                    best, highest = Header(Row(number, row.cells), delimiter), points
    return best


def rows(text: str, delimiter: str) -> Iterator[Row]:
    """Those that are neither empty nor a rule or fence of Markdown."""
    check_length(text)
    for row in _split(text.rstrip("\x1a"), delimiter):
        if row.get(MOST_COLUMNS):
            raise FaultError(f"the line is over the limit of {MOST_COLUMNS} columns", row.place)
        if not _RULE.fullmatch("".join(row.cells)):
            yield row


def check_shape(row: Row, header: Header) -> None:
    titles = header.row.cells
    if any(row.cells[len(titles) :]):
        raise FaultError(
            f"more fields than the header has; put quotes round a value that holds "
            f"{header.delimiter!r}",
            row.place,
        )
    if any(cell and not title for title, cell in zip(titles[1:], row.cells[1:], strict=False)):
        raise FaultError("a value stands in a column without a name", row.place)


def _split(text: str, delimiter: str) -> Iterator[Row]:
    """Each record, under the number of its first line."""
    source = io.StringIO(unicodedata.normalize("NFC", text), newline="")
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            spans_lines = reader.line_num > line
            if spans_lines and any(cell.count("\n") > 1 and delimiter in cell for cell in cells):
                raise csv.Error("a quote is not closed")
            # What is past the limit becomes one cell, which is empty if it was all padding.
            cells[MOST_COLUMNS:] = ["".join(cells[MOST_COLUMNS:])] if cells[MOST_COLUMNS:] else []
            yield Row(line, [cell and _tidy(cell, delimiter) for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise FaultError(str(error), f"line {line}") from None


def _tidy(cell: str, delimiter: str) -> str:
    if cell.isascii() and cell.isalnum():
        return cell
    cell = " ".join(INVISIBLE.sub("", cell).translate(_NARROW).split())
    if delimiter == "|":  # Markdown's bold and code
        cell = re.sub(r"^(\*\*|`)(.+)\1$", r"\2", cell)
    return restore(cell)
