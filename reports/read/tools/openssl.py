"""Reads the KEM table of `openssl speed`."""

import re
from collections.abc import Iterator

from kemrank.reports.read import findings
from kemrank.reports.read.findings import FaultError, Figure, Finding, Setting
from kemrank.reports.results import KEM_OPERATIONS

_HEADER = "keygen encaps decaps keygens/s encaps/s decaps/s"
_TIME = r"(?:\d+\.\d+|inf|-?nan)"
_ROW = re.compile(rf"(.{{1,100}}?){f' ({_TIME})s' * 3}{f' ({_TIME})' * 3}", re.IGNORECASE)
SLOW = 10
"""Under this rate, with its one decimal, the printed time is the more exact."""


def recognises(text: str) -> bool:
    header = r"\s+".join(_HEADER.split())
    return bool(re.search(rf"(?im){header}|^\+F8:\d+:", text))


def read(text: str) -> Iterator[Finding]:
    setting, in_table = Setting("openssl", source="openssl speed"), False
    for place, line in findings.lines(text):
        if line.startswith("Forked child"):
            raise FaultError("-multi adds up the rates of its processes; run without it", place)
        if line.startswith("+F8:"):
            raise FaultError("-mr gives its figures no names; run without it", place)
        if line.startswith("version: "):
            setting = setting._replace(build=line.removeprefix("version: ")[:100])
        elif re.search(r"(?i)[a-z.]/s\b|^type ", line):
            in_table = _HEADER in line.lower()
        elif in_table and (row := _ROW.fullmatch(line)):
            for index, operation in enumerate(KEM_OPERATIONS):
                value = _nanoseconds(float(row[2 + index]), float(row[5 + index]))
                yield Figure(place, setting, row[1], "openssl", operation, "ns", value, True)
        elif in_table and re.search(r" \d+[.,]\d+s( |$)", line) and "Doing" not in line:
            raise FaultError("the line is cut short, or lacks three times and three rates", place)


def _nanoseconds(seconds: float, rate: float) -> float | str:
    value = 1 / rate if rate >= SLOW else seconds
    return 1e9 * value if 0 < value < float("inf") else "openssl timed no operation"
