"""Reads the times of liboqs's speed_kem. Its cycles may come from a timer."""

import re
from collections.abc import Iterator

from kemrank.reports import sets
from kemrank.reports.read import findings, published, words
from kemrank.reports.read.findings import Caveat, Figure, Finding, Setting

_TIME = re.compile(r"Time\s\((\w{1,9})\):\s{0,9}mean", re.IGNORECASE)
_BANNER = re.compile(r"(Target platform|Compiler|OQS version): (.{1,100}?)( \(major.*)?")
_LEVEL = re.compile(r"NIST level: ([1-5])\b")


def recognises(text: str) -> bool:
    return bool(re.search(r"(?i)\|\s{0,40}Time\s\(\w{1,9}\):\s{0,9}mean\s{0,40}\|", text))


def read(text: str) -> Iterator[Finding]:
    banner: dict[str, str] = {}
    header: list[str] = []
    scheme = ""
    figures: list[Figure] = []
    levels: dict[str, int] = {}
    for place, line in findings.lines(text):
        cells = [cell.strip() for cell in line.removeprefix("|").split("|")]
        operation = words.KEM_OPERATIONS.get(words.key(cells[0]))
        if fact := _BANNER.fullmatch(line):
            banner[fact[1]] = fact[2]
        elif level := _LEVEL.search(line):
            levels[scheme] = int(level[1])
        elif line.lower().startswith("error"):
            yield Caveat("speed_kem reported errors", line)
        elif len(cells) > 1 and any(map(_TIME.fullmatch, cells)):
            header, scheme = cells, ""
        elif header and operation:
            with findings.at(place):
                if not scheme:
                    raise ValueError("no line above names the algorithm")
                value = _nanoseconds(cells, header)
            build = (banner.get("OQS version"), banner.get("Compiler"))
            setting = Setting("liboqs", banner.get("Target platform", ""))
            setting = setting._replace(build=", ".join(filter(None, build)), source="speed_kem")
            figures.append(Figure(place, setting, scheme, "liboqs", operation, "ns", value, True))
            published.check_count(len(figures))
        elif len(cells) > 1 and not any(cells[1:]):
            scheme = cells[0]
        elif cells[0] == "fullcycletest":
            yield Caveat("Left out, as --fullcycle times no single operation", scheme)
    yield from findings.only_kems(
        each if sets.recognise(each.scheme) else each._replace(level=levels.get(each.scheme))
        for each in figures
    )


def _nanoseconds(cells: list[str], header: list[str]) -> float:
    if len(cells) != len(header):
        raise ValueError("the line is cut short, or has other columns than the header")
    index, unit = next((i, m[1]) for i, cell in enumerate(header) if (m := _TIME.fullmatch(cell)))
    if not (measure := words.measure(unit)) or measure.unit != "ns":
        raise ValueError(f"unknown unit of time {unit!r}")
    return measure.convert(findings.number(cells[index]))
