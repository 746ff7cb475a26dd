"""Catches a number that its own comma has split over two cells, as 118,250 is without quotes.

The row then has a cell too many, which goes unseen if an optional column takes it.
"""

import re
from collections.abc import Collection, Sequence
from statistics import median

from kemrank.reports.read.findings import FaultError
from kemrank.reports.read.sheet import Header, Row
from kemrank.reports.read.words import key, measure

_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}(\.\d+)?")
_DECIMAL = re.compile(r"\d{1,4},\d+")
_NUMBER = re.compile(r"\d{1,30}(\.\d+)?")
_GROUP = re.compile(r"(\d{3}(?:\.\d+)?) ?(\D.*)")
_MARKS = tuple("*†‡§¹²³([±+~?")
_PROSE = re.compile("notes?|comments?|remarks?|warnings")
_STATISTIC = re.compile(
    "cilow|cihigh|low|high|min|max|mean|average|avg|st[a-z]*dev|^sd|iterations|samples|runs|bytes"
)


def refuse_splits(header: Header, rows: Sequence[Row], figures: Collection[int]) -> None:
    """`figures` are the columns of times. The one after them would take the extra cell."""
    spill = max(figures) + 1
    title = header.row.get(spill)
    if header.delimiter != "," or not title:
        return
    pairs = [(row, f"{row.get(at)},{_bare(row.get(at + 1))}") for row in rows for at in figures]
    suspects = [(row, pair) for row, pair in pairs if _NUMBER.fullmatch(_bare(row.get(spill)))]
    if re.search("level|security|category", key(title)):
        suspects = [(row, pair) for row, pair in suspects if len(row.get(spill)) > 1]
    is_prose = bool(_PROSE.fullmatch(key(title)))
    always_filled = not is_prose and all(row.get(spill) for row in rows)
    # Among several figures, commas would add more cells than the one.
    if always_filled and (len(figures) > 1 or _STATISTIC.search(key(title))):
        return
    sure = [
        float(first)
        for _, pair in pairs
        if not _THOUSANDS.fullmatch(pair) and _NUMBER.fullmatch(first := pair.rpartition(",")[0])
    ]
    typical = median(sure) if sure and always_filled else None
    is_ragged = any(len(row.cells) <= spill for row in rows)
    has_points = any("." in row.get(at) for row in rows for at in figures)
    decimals = (is_prose or is_ragged) and not has_points  # A file has one decimal mark.
    for row, pair in suspects:
        whole = pair.partition(",")[0]
        if _THOUSANDS.fullmatch(pair):
            # Joined, it would be about a thousand times as large.
            if typical is not None and int(whole) * 1000**0.5 > typical:
                continue
            joined = pair.replace(",", "")
        elif decimals and _DECIMAL.fullmatch(pair):
            joined = pair.replace(",", ".")
        else:
            continue
        raise FaultError(
            f"{pair} may be one number that its comma has split; write {joined}, or {whole}.0 if "
            f"the {title:.40} is {row.get(spill):.40}",
            row.place,
        )


def _bare(cell: str) -> str:
    """Without the mark or unit that may follow a number's last digits, as in 250* or 250 cycles."""
    group = _GROUP.fullmatch(cell)
    return group[1] if group and (group[2].startswith(_MARKS) or measure(group[2])) else cell
